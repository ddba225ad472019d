// The studio, as raters and organisers use it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { HOSTILE_TEXTS, assertAccessible, assertClose, assertFits, button, choose, jsonLines, openPage } from "./support/index.js";
import { repoPath, scratch, turnlight } from "./support/index.js";
import { SMALL, atItem, downloaded, exported, openStudy, press, pressEach, ratingsIn, resultsOf } from "./support/studio.js";
import { startAs, studyOf } from "./support/studio.js";

const studio = (t, options) => openPage(t, { path: "#studio", ...options });
const WRITTEN = readFileSync(repoPath("data/support-chats.jsonl"), "utf8").split("\n").slice(0, 60).join("\n");

/** Tabs to the control with this text or label. */
async function tabTo(page, name) {
  const focused = () => (document.activeElement.labels?.[0] ?? document.activeElement).textContent;
  for (let tabs = 0; (await page.evaluate(focused)) !== name; tabs++) {
    assert.ok(tabs < 20, `the keyboard does not reach ${name}`);
    await page.keyboard.press("Tab");
  }
}

test("the demo's 30 items are rated and exported by keyboard alone, and the CLI merges them", async (t) => {
  const page = await studio(t);
  await page.getByRole("heading", { name: "Rating studio" }).waitFor();
  await tabTo(page, "Try the demo study");
  await page.keyboard.press("Enter");
  await page.getByLabel("Your name").waitFor();
  await tabTo(page, "Your name");
  await page.keyboard.type("Zoë\n");
  await atItem(page, 1, 30);

  const given = Array.from({ length: 30 }, (_, item) => item % 11);
  const texts = [];
  for (const rating of given) {
    assert.doesNotMatch(await page.locator(".tl-studio").innerHTML(), /switch(?! it)|attention|latest|random|data-column/i);
    texts.push(await page.locator(".tl-said .tl-text").last().textContent());
    await press(page, rating === 10 ? "t" : String(rating));
  }
  assert.ok(texts.every((text, item) => !texts.slice(item + 1, item + 4).includes(text)), "a chat came back too soon");
  await atItem(page, 31, 30);
  await tabTo(page, "Export ratings");
  const csv = await downloaded(page, () => page.keyboard.press("Enter"));
  assert.deepEqual(ratingsIn(csv), given.toSorted((a, b) => a - b));
  assert.deepEqual(resultsOf(csv).methods.map(({ ratings }) => ratings), [6, 6, 6, 6, 6]);
  assert.ok(texts.every((text) => !csv.includes(text)), "the export holds chat text");
});

test("each rating goes to the method that was shown, and the page's results are the CLI's", async (t) => {
  const page = await studio(t);
  await openStudy(page);
  await startAs(page, "Sam");
  for (let item = 0; item < 6; item++) {
    await press(page, (await page.locator(".tl-said.tl-shade-5").textContent()).includes("my ") ? "8" : "2");
  }
  const own = await exported(page);
  assert.deepEqual(resultsOf(own).methods.map(({ method, mean }) => [method, mean]), [["switch", 8], ["latest", 2]]);

  await button(page, "← Study").click();
  await page.getByLabel("Your name").fill("sAM ");
  await page.keyboard.press("Enter");
  await button(page, "I am someone else").click();
  await atItem(page, 1);
  await pressEach(page, "193475");
  const both = own + (await exported(page));
  await button(page, "Results").click();
  await choose(page, "Add raters' exports", { "own.csv": own });
  await page.getByRole("heading", { name: "Raters: 1" }).waitFor();
  await page.getByLabel("Include the ratings made in this browser").check();
  await page.getByRole("heading", { name: "Raters: 2" }).waitFor();
  await page.getByText("Paired differences").waitFor();
  const shown = await page.locator(".tl-studio").innerText();
  const { agreement, methods, differences: [{ difference, interval }], raters } = resultsOf(both);
  assert.equal(raters.length, 2);
  const figures = [...methods.map(({ mean }) => mean), difference, interval.low, interval.high];
  const numbers = shown.match(/-?\d+\.\d+/g).map(Number);
  for (const figure of [agreement, ...figures]) assert.ok(numbers.some((number) => Math.abs(number - figure) < 0.0051), `${figure} is not shown`);
  assert.deepEqual(resultsOf(await exported(page, "Download the merged ratings")), resultsOf(both));

  await choose(page, "Add raters' exports", { "bad.csv": "rater,chat,method,rating\nAl,000,switch,11" });
  assert.match(await page.getByRole("alert").textContent(), /bad\.csv, row 2: the rating "11"/);
  assert.equal(await page.locator(".tl-chart").count(), 0);
  await button(page, "Remove bad.csv").click();
  await page.locator(".tl-chart").first().waitFor();
});

test("causes are marked on the unshaded chat, and export as chats", async (t) => {
  const page = await studio(t);
  await openStudy(page, studyOf([["my bag", "hello?", "a person please"]], { mark_causes: true }));
  await startAs(page, "Sam");
  assert.equal(await page.locator('.tl-studio [class*="tl-shade-"]').count(), 0);
  await page.keyboard.type("1292");
  await page.getByLabel("a person please").check();
  await pressEach(page, ["Enter", "5", "5"]);
  await button(page, "Results").click();
  const [chat] = jsonLines(await exported(page, "Download the majority's causes"));
  assert.deepEqual([chat.causes, chat.escalate, chat.turns.length], [[1, 3], true, 3]);
});

test("a study made in the page is the one that the CLI makes", async (t) => {
  const page = await studio(t);
  await button(page, "Make a study").click();
  await choose(page, "Open a file of chats", { "chats.jsonl": WRITTEN });
  await page.getByLabel("Chats", { exact: true }).fill("4");
  await page.getByLabel("Seed").fill("7");
  await page.getByLabel("Latest turn").uncheck();
  await button(page, "Make the study").click();
  await page.getByText("All other text remains").waitFor();
  const made = JSON.parse(await exported(page, "Download the study"));

  const out = join(scratch(), "study.json");
  const id = await page.locator(".tl-study-facts dd").first().textContent();
  turnlight(["study", "-", "--out", out, "--size", "4", "--seed", "7", "--methods", "switch,attention,cause,random"], { input: WRITTEN });
  assertClose(made, JSON.parse(readFileSync(out, "utf8")));
  assert.equal(made.chats.length, 4);
  const rating = `rater,chat,method,rating,study\nSam,${made.chats[0].id},switch,5,${id}`;
  assert.equal(jsonLines(turnlight(["ratings", "-", "--study", out, "--json"], { input: rating }))[0].study, id);
});

test("a selection in Explore becomes a study", async (t) => {
  const page = await openPage(t, { path: "#explore" });
  await choose(page, /Open.*chats/, { "chats.jsonl": WRITTEN });
  await button(page, "Chats and figures").click();
  await button(page, "Make a study from these").click();
  await page.getByText("60 chats in your selection").waitFor();
  await button(page, "Make the study").click();
  await page.getByText("60 chats read").waitFor();
});

test("large ratings are merged in view of a progress bar, and a later choice wins", async (t) => {
  const page = await studio(t);
  const rows = Array.from({ length: 10_000 }, (_, row) => `a,chat-${Math.floor(row / 5)},method-${row % 5},${row % 11}`);
  const [large, small] = [rows, ["b,chat-0,method-0,3"]].map((rows) => `rater,chat,method,rating\n${rows.join("\n")}`);
  await button(page, "Merge ratings").click();
  const merging = page.waitForFunction(() => document.querySelector("progress"));
  await choose(page, "Add raters' exports", { "large.csv": large });
  await merging;
  await choose(page, "Add raters' exports", { "small.csv": small });
  await page.getByRole("heading", { name: "Raters: 2 · Chats: 2000 · Ratings: 10001" }).waitFor();
});

test("a large study's chats are read thirty at a time", async (t) => {
  const page = await studio(t);
  await openStudy(page, studyOf(Array.from({ length: 40 }, (_, chat) => [`order ${chat}`])));
  const chats = page.getByRole("list", { name: "Chat" });
  for (const [label, count] of [["Read the chats", 30], ["Show more chats", 40]]) {
    await button(page, label).click();
    await chats.nth(count - 1).waitFor();
    assert.equal(await chats.count(), count);
  }
  assert.equal(await button(page, "Show more chats").count(), 0);
});

test("on a phone the scale stays in reach under a long chat", async (t) => {
  const page = await studio(t, { viewport: { width: 320, height: 640 } });
  await openStudy(page, studyOf([Array(20).fill("where is my bag")]));
  await startAs(page, "Sam");
  const { y, height } = await button(page, "10").boundingBox();
  assert.ok(y + height <= 640);
});

test("a double click or a held key rates one item", async (t) => {
  const page = await studio(t);
  await openStudy(page);
  await startAs(page, "Sam");
  await button(page, "3").click();
  await atItem(page, 2);
  await button(page, "3").dispatchEvent("click", { detail: 2 });
  await page.keyboard.down("5");
  await atItem(page, 3);
  await page.keyboard.down("5");
  await page.keyboard.up("5");
  assert.deepEqual(ratingsIn(await exported(page)), [3, 5]);
});

test("a file that is no study is refused by name", async (t) => {
  const page = await studio(t);
  const whole = JSON.stringify(SMALL);
  const cases = { "not a Turnlight study": "<html>404", "cut short": whole.slice(0, 200), "newer Turnlight": whole.replace('"version":1', '"version":9') };
  for (const [message, text] of Object.entries(cases)) {
    await choose(page, "Open a study", { "s.json": text });
    await page.getByRole("alert").filter({ hasText: message }).waitFor();
  }
});

test("hostile text shows as typed, fits 320 px, and survives the export", async (t) => {
  const page = await studio(t, { viewport: { width: 320, height: 640 } });
  const [name, comment] = ['=HYPERLINK("x")<b>', "@x;-1 <!-- jo@example.com"];
  await openStudy(page, studyOf([HOSTILE_TEXTS], { name: HOSTILE_TEXTS.join(" ") }));
  await page.getByLabel("Your name").waitFor();
  await assertFits(page);
  await startAs(page, name);
  assert.deepEqual(await page.locator('.tl-said [dir="auto"]').allTextContents(), HOSTILE_TEXTS);
  await assertFits(page);
  await page.getByLabel("Comment").fill(comment);
  await button(page, "10").click();
  await atItem(page, 2, 2);
  const csv = await exported(page);
  assert.match(csv, /^"'=HYPERLINK.*,'000,\w+,10,,'@x;'-1 <!-- \[email\],/m);
  assert.equal(resultsOf(csv).raters[0].name, name);
  assert.equal(await page.locator(".tl-studio :is(script, img, b)").count(), 0);
});

for (const [colorScheme, width] of [["light", 1100], ["dark", 320]]) {
  test(`every screen is accessible: ${colorScheme}, ${width} px`, async (t) => {
    const page = await studio(t, { colorScheme, viewport: { width, height: 800 } });
    const check = async (heading) => {
      await page.getByRole("heading", { name: heading }).waitFor();
      await assertAccessible(page);
      await assertFits(page);
    };
    await button(page, "Make a study").click();
    await check("Make a study");
    await button(page, "← All studies").click();
    const study = studyOf([["a", "b", "c", "d", "e", "f"]], { mark_causes: true, methods: ["switch"] });
    study.chats[0].weights.switch = [0, 0.2, 0.4, 0.6, 0.8, 1];
    await openStudy(page, study);
    await startAs(page, "Sam");
    await check("Which turns");
    await pressEach(page, ["n", "7", "b"]);
    await check("How well");
    await press(page, "s");
    await check("The end");
    await button(page, "← Study").click();
    await button(page, "Read the chats").click();
    await check("For the organiser");
    await button(page, "← All studies").click();
    await check("Studies in this browser");
    await button(page, "Merge ratings").click();
    await choose(page, "Add raters' exports", { "r.csv": "rater,chat,method,rating\na,1,x,1\nb,1,x,9\na,1,y,4\na,2,x,2\na,2,y,8" });
    await check("Most disputed chats");
  });
}
