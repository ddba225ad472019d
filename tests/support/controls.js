// A user's moves that every view has in common.
import assert from "node:assert/strict";

export const button = (page, name) => page.getByRole("button", { name, exact: true });

/** Chooses files, given as `{ name: contents }`, with the button that has this label. */
export function choose(page, label, files) {
  const chosen = Object.entries(files).map(([name, contents]) => ({ name, mimeType: "text/plain", buffer: Buffer.from(contents) }));
  return page.getByLabel(label).setInputFiles(chosen);
}

/** The text of every scored turn that a page, frame or locator shows. */
export const shownTurns = (scope) => scope.locator("[data-turn] .tl-text").allTextContents();

export const assertFits = async (page) =>
  assert.ok(await page.evaluate("document.documentElement.scrollWidth <= innerWidth"), "the page scrolls sideways");

/** Fails unless the texts in `locator` are `texts`, cut into marks only between whole letters. */
export async function assertWholeLetters(locator, texts) {
  const pieces = await locator.evaluateAll((all) => all.map((text) => [...text.childNodes].map((node) => node.textContent)));
  const letters = (text) => [...new Intl.Segmenter().segment(text)].map(({ segment }) => segment);
  assert.deepEqual(pieces.map((parts) => parts.flatMap(letters)), texts.map(letters));
}
