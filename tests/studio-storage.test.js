// Nothing that a rater has answered is lost.
import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import puppeteer from "puppeteer-core";
import { findBrowser } from "./support/browsers.js";
import { assertAccessible, button, choose, newPage, openPage, repoPath, scratch, startServer } from "./support/index.js";
import { atItem, exported, openStudy, press, pressEach, ratingsIn, resultsOf, startAs } from "./support/studio.js";

const OFFLINE = repoPath("dist/turnlight-offline.html");
const fixture = (name) => readFileSync(repoPath("crates/ratings/tests/fixtures", name), "utf8");

async function rating(t, prepare) {
  const { url } = await startServer(t);
  const page = await newPage(t);
  await prepare?.(page);
  await page.goto(`${url}#studio`);
  await openStudy(page);
  await startAs(page, "Sam");
  return page;
}

async function resume(page, url) {
  await page.goto(url);
  await button(page, "Test fixture").click();
  await button(page, "Continue as Sam").click();
  return page;
}

const secondTab = async (page) => resume(await page.context().newPage(), page.url());

/** Writes `records` to the studio's stores, and returns every key and text that they then hold. */
const database = (page, records = {}) =>
  page.evaluate(async (records) => {
    const done = (request) => new Promise((resolve) => (request.onsuccess = () => resolve(request.result)));
    const stores = ["studies", "sheets"];
    const transaction = (await done(indexedDB.open("turnlight-studio"))).transaction(stores, "readwrite");
    for (const [key, text] of Object.entries(records)) transaction.objectStore(stores[Number(key.includes("/"))]).put(text, key);
    return (await Promise.all(stores.map((store) => done(transaction.objectStore(store).getAll())))).flat();
  }, records);

const ADDRESSES = {
  "hosted page": async (t) => (await startServer(t)).url,
  "offline file": () => (assert.ok(existsSync(OFFLINE), "run `make offline`"), pathToFileURL(OFFLINE).href),
};

for (const [name, address] of Object.entries(ADDRESSES)) {
  test(`ratings in the ${name} survive a killed browser`, async (t) => {
    const [url, profile] = [`${await address(t)}#studio`, scratch()];
    const options = { executablePath: await findBrowser("chromium"), args: ["--disable-gpu"] };
    const launch = async () => {
      const context = await chromium.launchPersistentContext(profile, options);
      t.after(() => context.close());
      return context;
    };
    const doomed = await launch();
    const session = await doomed.browser().newBrowserCDPSession();
    const [page] = doomed.pages();
    await page.goto(url);
    await openStudy(page);
    await startAs(page, "Sam");
    const { processInfo } = await session.send("SystemInfo.getProcessInfo");
    await pressEach(page, "37t");
    const closed = doomed.waitForEvent("close");
    // The browser leads its own process group, so none of its helpers lives to finish a write.
    process.kill(-processInfo.find(({ type }) => type === "browser").id, "SIGKILL");
    await closed;

    const revived = await resume((await launch()).pages()[0], url);
    await atItem(revived, 4);
    assert.deepEqual(ratingsIn(await exported(revived)), [3, 7, 10]);
  });
}

test("in Firefox, ratings in the offline file survive a reload", async (t) => {
  const executablePath = await findBrowser("firefox");
  assert.ok(executablePath, "Firefox was not found");
  const browser = await puppeteer.launch({ browser: "firefox", executablePath });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const shows = (text) => page.waitForFunction((text) => document.body.innerText.includes(text), {}, text);
  await page.goto(`${ADDRESSES["offline file"]()}#studio`);
  await page.locator("::-p-text(Try the demo study)").click();
  await (await page.waitForSelector(".tl-start input")).type("Sam");
  await page.keyboard.press("Enter");
  await shows("Item 1 of 30");
  await page.keyboard.press("7");
  await shows("Item 2 of 30");
  await page.reload();
  await shows("1 of 30 answered");
});

test("the next item waits for the commit, and keys pressed meanwhile rate nothing", async (t) => {
  const page = await rating(t);
  await page.evaluate(() => new Promise((holding) => {
    const request = indexedDB.open("turnlight-studio");
    request.onsuccess = () => {
      const store = request.result.transaction("sheets", "readwrite").objectStore("sheets");
      const hold = () => globalThis.released || (store.count().onsuccess = hold);
      holding(void hold());
    };
  }));
  await page.keyboard.type("45");
  await page.getByText("Item 1: rated 4.").waitFor();
  assert.equal(await page.locator(".tl-place").textContent(), "Item 1 of 6");
  await page.evaluate("globalThis.released = true");
  await atItem(page, 2);
  assert.deepEqual(ratingsIn(await exported(page)), [4]);
});

test("a reload keeps ratings, changes, comments and the place", async (t) => {
  const page = await rating(t);
  await pressEach(page, "12");
  const before = await exported(page);
  await press(page, "ArrowLeft");
  await page.keyboard.type("cseen 3 times\n");
  await pressEach(page, "9s");
  await page.reload();
  await atItem(page, 4);
  await pressEach(page, "bb");
  assert.equal(await page.getByRole("button", { pressed: true }).textContent(), "9");
  assert.equal(await page.getByLabel("Comment").inputValue(), "seen 3 times");
  const after = await exported(page);
  assert.deepEqual([ratingsIn(after + before), ratingsIn(before + after)], [[1, 9], [1, 9]]);
});

test("two tabs add to one sheet, and a stale tab undoes nothing", async (t) => {
  const first = await rating(t);
  await press(first, "1");
  const second = await secondTab(first);
  await atItem(second, 2);
  await pressEach(second, "234b8");
  // The first tab has seen none of that. It comments on item 2, skips it, and changes item 3.
  await first.keyboard.type("cstale\n");
  await pressEach(first, "s6");
  for (const tab of [first, second]) {
    const csv = await exported(tab);
    assert.deepEqual([ratingsIn(csv), resultsOf(csv).raters.length], [[1, 2, 6, 8], 1]);
    assert.match(csv, /,2,,stale,/);
  }
});

test("when storage is full the rater is told, can export, and loses nothing once there is room", async (t) => {
  const { url, origin } = await startServer(t);
  const page = await newPage(t);
  const session = await page.context().newCDPSession(page);
  // Chromium caches the free space that it has seen, so the limit must come first.
  await session.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
  await page.goto(`${url}#studio`);
  await openStudy(page);
  await startAs(page, "Sam");
  await pressEach(page, "58");
  assert.match(await page.getByRole("alert").textContent(), /Not saved.*storage is full/);
  assert.deepEqual(ratingsIn(await exported(page, "Export now (Sam)")), [5, 8]);
  await assertAccessible(page);

  await session.send("Storage.overrideQuotaForOrigin", { origin });
  await button(page, "Try saving again").click();
  await page.getByRole("alert").waitFor({ state: "detached" });
  await page.reload();
  await atItem(page, 3);
});

test("when storage is refused the rater is told, is warned on leaving, and can carry on from the export", async (t) => {
  const page = await rating(t, (page) => page.addInitScript(() => {
    const get = () => { throw new DOMException("denied", "SecurityError"); };
    for (const name of ["indexedDB", "sessionStorage"]) Object.defineProperty(globalThis, name, { get });
  }));
  await pressEach(page, "06");
  await button(page, "Live").click();
  await page.keyboard.press("9");
  await button(page, "Studio").click();
  assert.match(await page.getByRole("alert").textContent(), /Not saved.*refused/);
  const csv = await exported(page, "Export now (Sam)");
  assert.deepEqual(ratingsIn(csv), [0, 6]);

  const dialogs = [];
  page.on("dialog", (dialog) => (dialogs.push(dialog.type()), dialog.accept()));
  await page.reload();
  assert.deepEqual(dialogs, ["beforeunload"]);
  await openStudy(page);
  await choose(page, "Continue from an export", { "sam.csv": csv });
  await atItem(page, 3);
  await pressEach(page, "b7");
  assert.deepEqual(ratingsIn(csv + (await exported(page))), [0, 7]);
});

test("starting to rate asks for persistent storage", async (t) => {
  const page = await rating(t, (page) => page.addInitScript("navigator.storage.persist = async () => (globalThis.asked = true)"));
  assert.equal(await page.evaluate("globalThis.asked"), true);
});

test("deleting a study removes its chats and ratings, and another tab does not bring them back", async (t) => {
  const page = await rating(t);
  await press(page, "4");
  const other = await secondTab(page);
  await atItem(other, 2);
  await button(page, "← Study").click();
  page.once("dialog", (dialog) => dialog.dismiss());
  await button(page, "Delete the study").click();
  assert.equal((await database(page)).length, 2);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete the study").click();
  await page.getByRole("heading", { name: "Rating studio" }).waitFor();

  await press(other, "5");
  assert.match(await other.getByRole("alert").textContent(), /was deleted/);
  assert.deepEqual(ratingsIn(await exported(other)), [4, 5]);
  assert.deepEqual(await database(page), []);
});

test("version 1 records open, and newer ones are named and left alone", async (t) => {
  const page = await openPage(t, { path: "#studio" });
  await page.getByRole("heading", { name: "Rating studio" }).waitFor();
  const { study, rater_id } = JSON.parse(fixture("answers-v1.json"));
  const newer = '{"format": "turnlight-study", "version": 9}';
  await database(page, { [study]: fixture("study-v1.json"), [`${study}/${rater_id}`]: fixture("answers-v1.json"), "study-z": newer });
  await page.reload();
  await page.getByText("a newer Turnlight is needed").waitFor();
  await button(page, "Test fixture").click();
  assert.equal(await exported(page), fixture("ratings-v1.csv"));
  assert.ok((await database(page)).includes(newer));
});
