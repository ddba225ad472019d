import assert from "node:assert/strict";
import { test } from "node:test";
import { openPage } from "./support/index.js";

test("the page starts under a strict policy, from a sub-path, with the wrong wasm type", async (t) => {
  const page = await openPage(t, { server: { base: "/tools/turnlight/", wrongMime: true } });
  await page.locator("main").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a folder's address works without its slash", async (t) => {
  const page = await openPage(t, { path: "desk?from=here", server: { base: "/tools/turnlight/" } });
  await page.locator("#inbox button").first().waitFor();
  assert.match(page.url(), /\/tools\/turnlight\/desk\/\?from=here$/);
});
