// The offline file, opened from file:// in a folder that holds nothing else.
import assert from "node:assert/strict";
import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { findBrowser } from "./support/browsers.js";
import { FAILING } from "./support/hosts.js";
import { assertAccessible, assertClose, chatOf, newPage, repoPath, scoreWithCli, scratch } from "./support/index.js";

const folder = scratch();
copyFileSync(repoPath("dist/turnlight-offline.html"), join(folder, "demo.html"));
const url = pathToFileURL(join(folder, "demo.html")).href;

/** Uses only what Playwright and Puppeteer have in common. */
async function useThePage(page) {
  const requests = [];
  page.on("request", (request) => requests.push(request.url()));
  await page.goto(url);
  await page.waitForSelector("[data-uniformity]");
  const click = (name) =>
    page.$$eval("button", (buttons, name) => buttons.find((button) => button.textContent.trim() === name).click(), name);

  await click("New chat");
  await page.focus("textarea");
  for (const text of FAILING) {
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
  }
  await page.waitForSelector(`[data-turn="${FAILING.length}"] [data-column=attention]`);
  const cells = await page.$$eval("[data-column=attention]", (cells) => cells.map((cell) => Number(cell.textContent)));
  assertClose(cells, scoreWithCli([chatOf(FAILING)])[0].attention, 0.0051);
  assert.equal(await page.$eval("[data-turn]", (row) => getComputedStyle(row).display), "flex", "styles apply");

  const upload = async (selector, path) => {
    const input = await page.waitForSelector(`${selector} input[type=file]`);
    await (input.setInputFiles ?? input.uploadFile).call(input, repoPath(path));
  };
  await upload("main", "crates/transcript/tests/samples/rasa-tracker.json");
  await page.waitForSelector(`[data-turn="5"] [data-column=attention]`);
  // A file this large is read in a worker.
  await page.evaluate(() => {
    const { addEventListener } = Worker.prototype;
    Worker.prototype.addEventListener = function (...listening) {
      addEventListener.call(this, "message", () => (globalThis.workerAnswered = true));
      addEventListener.apply(this, listening);
    };
  });
  await upload("main", "data/support-chats.jsonl");
  await page.waitForSelector(".tl-file input[type=number]");
  assert.ok(await page.evaluate(() => globalThis.workerAnswered));
  await upload(".tl-model", "crates/model/bundled.safetensors");
  await page.waitForSelector(".tl-model button");

  await click("Explore");
  await upload(".tl-explore", "www/demo-chats.jsonl");
  await page.waitForSelector(".tl-report-totals");
  await click("Chats and figures");
  await page.waitForSelector(".tl-explore-findings svg");
  await click("Make a study from these");
  await page.waitForSelector(".tl-studio form .tl-primary:enabled");
  await click("Make the study");
  await page.waitForSelector(".tl-instructions");
  assert.deepEqual(requests.filter((address) => address !== url && !/^(data|blob):/.test(address)), []);
}

test("it works in Chromium with no network", async (t) => {
  const page = await newPage(t, { offline: true });
  await useThePage(page);
  await assertAccessible(page);
});

test("it works in Firefox with no network", async (t) => {
  const executablePath = await findBrowser("firefox");
  assert.ok(executablePath, "Firefox was not found: put it on PATH or set FIREFOX");
  // Playwright drives only its own build of Firefox; Puppeteer speaks WebDriver BiDi to any.
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.on("pageerror", (error) => errors.push(error));
  await useThePage(page);
  assert.deepEqual(errors, []);
});
