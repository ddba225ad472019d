// A browser's cache may hold files of one build while the server has another's.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, readFileSync, renameSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { CALM, hostPage } from "./support/hosts.js";
import { chatOf, newPage, repoPath, scratch, startServer } from "./support/index.js";

const [SCRIPT, WASM] = ["turnlight-wasm.js", "turnlight-wasm_bg.wasm"];
const NEW = repoPath("dist");

/**
 * Another build, made from the wasm that cargo built last. wasm-bindgen is given another name for
 * it, which changes what the wasm imports, so neither of its files links with the other build's.
 */
const OLD = (() => {
  const compiled = ["web", "debug"].map((profile) => repoPath("target/wasm32-unknown-unknown", profile, "turnlight-wasm.wasm"));
  const [latest] = compiled.filter(existsSync).sort((a, b) => statSync(b).mtimeMs - statSync(a).mtimeMs);
  const folder = scratch();
  cpSync(NEW, folder, { recursive: true });
  execFileSync("wasm-bindgen", ["--target=web", "--no-typescript", "--out-name=old", `--out-dir=${folder}`, latest]);
  renameSync(join(folder, "old.js"), join(folder, SCRIPT));
  renameSync(join(folder, "old_bg.wasm"), join(folder, WASM));
  execFileSync("sh", [repoPath("scripts/stamp.sh"), folder]);
  // Its engine.js offers less than the new one, too.
  const engine = readFileSync(join(folder, "engine.js"), "utf8");
  writeFileSync(join(folder, "lesser-engine.js"), engine.replaceAll("startEngine", "formerName"));
  return folder;
})();

/** A page whose cache holds `stale` files from before a deploy, on a server that now has the new build. */
async function afterDeploy(t, stale) {
  const files = { "host.html": hostPage("<turnlight-chat></turnlight-chat>", '<script type="module" src="./element.js"></script>'), "blank.html": hostPage("") };
  for (const [name, source] of Object.entries(stale)) files[name] = readFileSync(join(OLD, source));
  const { url } = await startServer(t, { cached: true, files });
  const page = await newPage(t);
  await page.goto(`${url}blank.html`);
  await page.evaluate((names) => Promise.all(names.map(async (name) => void (await (await fetch(name)).arrayBuffer()))), Object.keys(stale));
  for (const name of Object.keys(stale)) delete files[name];
  return { page, url };
}

const MIXES = {
  script: { [SCRIPT]: SCRIPT },
  wasm: { [WASM]: WASM },
  "script and wasm": { [SCRIPT]: SCRIPT, [WASM]: WASM },
  "HTML and script": { "index.html": "index.html", [SCRIPT]: SCRIPT },
  "engine.js": { "engine.js": "lesser-engine.js" },
};

for (const [name, stale] of Object.entries(MIXES)) {
  test(`the page starts by itself with the cached ${name} of another build`, async (t) => {
    const { page, url } = await afterDeploy(t, stale);
    await page.goto(`${url}index.html`);
    await page.locator("[data-uniformity]").waitFor();
  });
}

test("the element mends a cached wasm by itself, and a cached script by one reload", async (t) => {
  const send = (page) => page.evaluate((chat) => document.querySelector("turnlight-chat").setTranscript(chat), chatOf(CALM));
  for (const stale of [WASM, SCRIPT]) {
    const { page, url } = await afterDeploy(t, { [stale]: stale });
    await page.goto(`${url}host.html`);
    if (stale === SCRIPT) {
      await assert.rejects(send(page), /another build.*reload the page/);
      await page.reload();
    }
    await send(page);
    await page.locator("[data-turn]").first().waitFor();
  }
});

for (const name of [SCRIPT, WASM]) {
  test(`a server with another build's ${name} gets a message, and no endless reloading`, async (t) => {
    const { url, requests } = await startServer(t, { files: { [name]: readFileSync(join(OLD, name)) } });
    const page = await newPage(t);
    await page.goto(url, { waitUntil: "commit" });
    await page.getByRole("alert").filter({ hasText: "build" }).waitFor();
    assert.equal(requests.filter((path) => path === "/").length, 2);
  });
}
