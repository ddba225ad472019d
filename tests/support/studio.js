// A rater's moves in the studio, and studies whose every weight the test knows.
import { readFileSync } from "node:fs";
import { chatOf, jsonLines, repoPath, turnlight } from "./cli.js";
import { button, choose } from "./controls.js";

const FIXTURE = JSON.parse(readFileSync(repoPath("crates/ratings/tests/fixtures/study-v1.json"), "utf8"));

/** A study of chats, given as lists of texts. `switch` shades the first turn, and `latest` the last. */
export function studyOf(chats, fields = {}) {
  const shown = chats.map((texts, index) => {
    const only = (turn) => texts.map((_, other) => Number(other === turn));
    return { ...chatOf(texts, `00${index}`), weights: { switch: only(0), latest: only(texts.length - 1) } };
  });
  return { ...FIXTURE, mark_causes: false, chats: shown, ...fields };
}

/** Six items: three chats under two methods. */
export const SMALL = studyOf(["bag", "bill", "seat"].map((topic) => [`my ${topic}`, "hello?", "a person please"]));

export const openStudy = (page, study = SMALL) => choose(page, "Open a study", { "study.json": JSON.stringify(study) });

/** Waits for an item, from 1, or for the closing screen after the last. */
export const atItem = (page, item, items = 6) =>
  page.getByRole("heading", { name: item > items ? "The end" : `Item ${item} of ${items}` }).waitFor();

export async function startAs(page, name) {
  await page.getByLabel("Your name").fill(name);
  await page.keyboard.press("Enter");
  await page.getByRole("heading", { name: "Item 1 of" }).waitFor();
}

/** Presses a key, and waits for the screen that follows. */
export async function press(page, key) {
  const before = await page.locator(".tl-place").textContent();
  await page.keyboard.press(key);
  await page.locator(".tl-place").filter({ hasNotText: before }).waitFor();
}

export async function pressEach(page, keys) {
  for (const key of keys) await press(page, key);
}

/** The text of the file that `act` downloads. */
export async function downloaded(page, act) {
  const [download] = await Promise.all([page.waitForEvent("download"), act()]);
  return readFileSync(await download.path(), "utf8");
}

export const exported = (page, label = "Export ratings") => downloaded(page, () => button(page, label).click());

/** The CLI's results for an export. */
export const resultsOf = (csv) => jsonLines(turnlight(["ratings", "-", "--json"], { input: csv }))[0];

/** Every rating in an export as the CLI reads it, lowest first. */
export const ratingsIn = (csv) =>
  resultsOf(csv)
    .methods.flatMap(({ distribution }) => distribution.flatMap((count, rating) => Array(count).fill(rating)))
    .sort((a, b) => a - b);
