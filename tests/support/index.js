// The browser test harness: one Chromium a test file, and a fresh profile and server a test.
//
//   test("opens on a scored chat", async (t) => {
//     const page = await openPage(t, { colorScheme: "dark", viewport: { width: 320, height: 640 } });
//     await page.locator("[data-uniformity]").waitFor();
//     await assertAccessible(page);
//   });
import assert from "node:assert/strict";
import { after } from "node:test";
import axe from "axe-core";
import { chromium } from "playwright-core";
import { findBrowser } from "./browsers.js";
import { repoPath } from "./cli.js";
import { serve } from "./server.js";

export * from "./cli.js";
export * from "./controls.js";
export { STRICT_CSP } from "./server.js";

/** Text that has broken other highlighters. Each must show exactly as typed. */
export const HOSTILE_TEXTS = [
  "👨‍👩‍👧‍👦🏳️‍🌈 refund please",
  "أريد التحدث إلى موظف now",
  "我的行李在哪里？",
  "cafe\u0301 Z\u0351\u036ba\u0300lgo order",
  "<!-- where is my bag",
  "<script>document.title = 'hit'</script><img src=x onerror=alert(1)>",
  `" onmouseover="alert(1)" x='&amp;`,
  "\u001b[31mred\u001b[0m \u001b]0;title\u0007",
  "a".repeat(5000),
];

let launching;
after(async () => (await launching)?.close());

async function launch() {
  const executablePath = await findBrowser("chromium");
  assert.ok(executablePath, "Chromium was not found: put it on PATH or set CHROMIUM");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/** Serves `root` (dist/ by default) until the test ends. See `ServerOptions` in server.js. */
export async function startServer(t, { root = repoPath("dist"), ...options } = {}) {
  const server = await serve(root, options);
  t.after(server.close);
  return server;
}

/**
 * A blank page in a fresh profile. The test fails on any uncaught exception or console error
 * that no pattern in `allowErrors` matches. Other options are Playwright's `newContext` options.
 */
export async function newPage(t, { allowErrors = [], ...options } = {}) {
  const context = await (await (launching ??= launch())).newContext(options);
  const errors = [];
  context.on("weberror", (event) => errors.push(String(event.error().stack ?? event.error())));
  context.on("console", (message) => message.type() === "error" && errors.push(message.text()));
  t.after(async () => {
    await context.close();
    const unexpected = errors.filter((error) => !allowErrors.some((pattern) => pattern.test(error)));
    assert.deepEqual(unexpected, [], "the page logged errors");
  });
  return context.newPage();
}

/** Starts a server with the options in `server`, and opens `path` on it in a `newPage`. */
export async function openPage(t, { path = "", server, ...options } = {}) {
  const { url } = await startServer(t, server);
  const page = await newPage(t, options);
  await page.goto(url + path);
  return page;
}

/** Fails if axe finds anything serious or critical in a page or frame. */
export async function assertAccessible(page) {
  // Evaluated through the debugger, which the content security policy does not govern.
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate("axe.run({ iframes: false, preload: false, resultTypes: ['violations'] })");
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id} at ${node.target}: ${node.failureSummary}`));
  assert.deepEqual(findings, []);
}

/** Like `deepEqual`, but numbers may differ by `tolerance`. */
export function assertClose(actual, expected, tolerance = 1e-4, path = "value") {
  if (typeof actual === "number" && typeof expected === "number") {
    assert.ok(Math.abs(actual - expected) <= tolerance, `${path} is ${actual}, not ${expected}`);
  } else if (actual && expected && typeof expected === "object") {
    assert.deepEqual(Object.keys(actual), Object.keys(expected), `${path} has other keys`);
    for (const key of Object.keys(expected)) assertClose(actual[key], expected[key], tolerance, `${path}.${key}`);
  } else {
    assert.equal(actual, expected, `${path} is ${actual}, not ${expected}`);
  }
}
