// What a rater or an organiser has begun is not lost, and is not taken for something else.
import assert from "node:assert/strict";
import { test } from "node:test";
import { asLines, button, chatOf, choose, openPage } from "./support/index.js";
import { SMALL, atItem, exported, openStudy, press, pressEach, ratingsIn, startAs, studyOf } from "./support/studio.js";

const numbered = (turns) => Array.from({ length: turns }, (_, turn) => `message ${turn + 1}`);
const MARKED = studyOf([numbered(14)], { mark_causes: true });
const EXPORT = "rater,chat,method,rating\nAl,000,switch,3\nAl,001,switch,4";

async function rating(t, study = SMALL, options = {}) {
  const page = await openPage(t, { path: "#studio", ...options });
  await openStudy(page, study);
  await startAs(page, "Sam");
  return page;
}

const ticked = (page) => page.locator(".tl-said:has(:checked) .tl-text").allTextContents();
const heading = (page, name) => page.getByRole("heading", { name }).waitFor();
const focused = (page, text) => page.waitForFunction((text) => document.activeElement.matches("h2") && document.activeElement.textContent.includes(text), text);

/** Presses keys with no time between them, however busy the machine is. */
const typeAtOnce = (page, keys) =>
  page.evaluate((keys) => [...keys].forEach((key) => document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }))), keys);

test("ticks and a comment being typed survive a reload, and ticks a look elsewhere", async (t) => {
  const page = await rating(t, MARKED);
  await page.getByLabel("message 3").check();
  await page.keyboard.type("chalf a tho");
  await page.reload();
  await atItem(page, 1, 3);
  assert.deepEqual([await ticked(page), await page.getByLabel("Comment").inputValue()], [["message 3"], "half a tho"]);
  await button(page, "← Study").click();
  await button(page, "Continue as Sam").click();
  await atItem(page, 1, 3);
  assert.deepEqual(await ticked(page), ["message 3"]);
  await press(page, "ArrowRight");
  assert.match(await exported(page), /unshaded,,T3,half a tho,/);
});

test("changed marks are saved, by Next or by leaving", async (t) => {
  const page = await rating(t, MARKED);
  await page.keyboard.press("3");
  await pressEach(page, ["Enter", "b"]);
  await page.keyboard.press("5");
  await press(page, "ArrowRight");
  assert.match(await exported(page), /,T3 T5,/);
  await press(page, "b");
  await page.keyboard.press("3");
  await button(page, "← Study").click();
  assert.match(await exported(page), /,,T5,/);
});

test("Enter never says that no turn caused it, and N does", async (t) => {
  const page = await rating(t, MARKED);
  await page.keyboard.type("cunsure\n\n");
  await page.getByText("No turn is ticked").waitFor();
  assert.match(await exported(page), /unshaded,,,unsure,/);
  await press(page, "n");
  assert.match(await exported(page), /unshaded,,none,unsure,/);
});

test("two digits are one number", async (t) => {
  const page = await rating(t, MARKED);
  await typeAtOnce(page, "12,1,4");
  await page.getByText("Ticked: 1, 4, 12").waitFor();
  await press(page, "Enter");
  await typeAtOnce(page, "10");
  await atItem(page, 3, 3);
  await press(page, "1");
  assert.deepEqual(ratingsIn(await exported(page)), [1, 10]);
});

test("Back straight after an answer stays on its item", async (t) => {
  const page = await rating(t, SMALL);
  await press(page, "5");
  for (const answer of "17") await typeAtOnce(page, `${answer}b`);
  await page.getByRole("button", { name: "7", pressed: true }).waitFor();
  await press(page, "3");
  await atItem(page, 3);
  assert.deepEqual(ratingsIn(await exported(page)), [3, 5]);
});

for (const viewport of [{ width: 1100, height: 700 }, { width: 320, height: 640 }]) {
  test(`a long chat opens with its shaded turn in view at ${viewport.width} px`, async (t) => {
    const page = await rating(t, studyOf([numbered(30)]), { viewport });
    for (const key of "55") {
      const [turn, scale] = await Promise.all([".tl-said.tl-shade-5", ".tl-scale"].map((part) => page.locator(part).boundingBox()));
      assert.ok(turn.y >= 0 && turn.y + turn.height <= scale.y, JSON.stringify({ turn, scale }));
      await press(page, key);
    }
  });
}

test("the focus stays on the heading after the last Next", async (t) => {
  const page = await rating(t, studyOf([["my bag"]]));
  await pressEach(page, "55b");
  await button(page, "Next").click();
  await focused(page, "The end");
  await button(page, "Back").click();
  await focused(page, "Item 2");
});

test("no results show while a rater here has items left, and a trial can be deleted", async (t) => {
  const page = await rating(t);
  await pressEach(page, "57ssss");
  assert.equal(await button(page, "Results").count(), 0);
  const other = await page.context().newPage();
  await other.goto(page.url());
  await button(other, "Test fixture").click();
  await button(page, "← Study").click();
  await button(page, "Results").click();
  await page.getByText("has answered 2 of 6").waitFor();
  await choose(page, "Add raters' exports", { "al.csv": EXPORT });
  await page.getByText("Show the results").waitFor();
  assert.equal(await page.getByText("Ratings by method").isVisible(), false);
  await page.getByText("Show the results").click();
  await heading(page, "Raters: 1 · Chats: 2 · Ratings: 2");

  await button(page, "← Study").click();
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete Sam's answers").click();
  await button(page, "Continue as Sam").waitFor({ state: "detached" });
  await focused(page, "Test fixture");
  // The other tab still knew of Sam when it saved.
  await startAs(other, "Kim");
  await page.reload();
  await button(page, "Continue as Kim").waitFor();
  assert.equal(await button(page, "Continue as Sam").count(), 0);
});

test("continuing from an export stops at an item that has only a comment", async (t) => {
  const page = await rating(t);
  await press(page, "5");
  await page.keyboard.type("cnot sure yet\n");
  const csv = await exported(page);
  const elsewhere = await openPage(t, { path: "#studio" });
  await openStudy(elsewhere);
  await choose(elsewhere, "Continue from an export", { "sam.csv": csv });
  await atItem(elsewhere, 2);
  assert.equal(await elsewhere.getByLabel("Comment").inputValue(), "not sure yet");
});

test("the browser's Back and Forward move among the studio's screens", async (t) => {
  const page = await openPage(t);
  await button(page, "Studio").click();
  await openStudy(page);
  await startAs(page, "Sam");
  await button(page, "Live").click();
  await page.reload();
  await button(page, "Studio").click();
  await atItem(page, 1);
  await page.goBack();
  await page.getByLabel("Customer message").waitFor();
  for (const title of ["Item 1", "For the organiser", "Rating studio"]) {
    await page.goBack();
    await heading(page, title);
  }
  await page.goForward();
  await heading(page, "For the organiser");
});

test("exports stay in the results through a reload, until they are removed", async (t) => {
  const page = await openPage(t, { path: "#studio" });
  await button(page, "Merge ratings").click();
  await choose(page, "Add raters' exports", { "al.csv": EXPORT, "bo.csv": "rater,chat,method,rating\nBo,000,switch,11" });
  await page.getByRole("alert").waitFor();
  await choose(page, "Add raters' exports", { "bo.csv": EXPORT.replaceAll("Al", "Bo") });
  await heading(page, "Raters: 2");
  await page.reload();
  await heading(page, "Raters: 2");
  await button(page, "Remove al.csv").click();
  await heading(page, "Raters: 1");
  await focused(page, "Results");
  await page.reload();
  await heading(page, "Raters: 1");
});

test("what is being typed survives a file's arrival, and an error goes with its cause", async (t) => {
  const page = await openPage(t, { path: "#studio" });
  await button(page, "Make a study").click();
  const chats = (count) => ({ "chats.jsonl": asLines(numbered(count).map((id) => chatOf(["hello"], id))) });
  for (const [label, text, count] of [["Name", "Pilot", 2], ["Seed", "42", 3]]) {
    await page.getByLabel(label, { exact: true }).fill(text);
    await choose(page, "Open a file of chats", chats(count));
    await page.getByText(`${count} chats in`).waitFor();
    assert.equal(await page.getByLabel(label, { exact: true }).inputValue(), text);
  }
  await button(page, "Make the study").click();
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Fewest turns").fill("1");
  await page.getByRole("alert").waitFor({ state: "detached" });

  await button(page, "← All studies").click();
  await openStudy(page);
  await choose(page, "Continue from an export", { "al.csv": EXPORT });
  await page.getByRole("alert").waitFor();
  await page.getByLabel("Your name").fill("Sam");
  await page.getByRole("alert").waitFor({ state: "detached" });
});
