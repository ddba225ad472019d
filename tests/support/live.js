// Drives the live view as a user does, and reads back what it shows.
import assert from "node:assert/strict";
import { assertClose, button, choose, openPage } from "./index.js";

const COLUMNS = ["attention", "switch", "cause"];

/** The page, once its first chat is scored. */
export async function openLive(t, options) {
  const page = await openPage(t, options);
  await page.locator("[data-turn='1'] [data-column]").first().waitFor();
  return page;
}

export const messageBox = (page) => page.getByLabel("Customer message");
export const row = (page, turn) => page.locator(`[data-turn='${turn}']`);

/** Waits until the transcript has exactly this many scored turns. */
export async function untilTurns(page, turns) {
  if (turns) await row(page, turns).waitFor({ state: "attached", timeout: 120_000 });
  await row(page, turns + 1).waitFor({ state: "detached" });
}

/** Starts a new chat and sends each message. */
export async function typeChat(page, messages) {
  await button(page, "New chat").click();
  for (const message of messages) {
    await messageBox(page).fill(message);
    await messageBox(page).press("Enter");
  }
  await untilTurns(page, messages.length);
}

/** Chooses a file with the button that has this label. */
export const openFile = (page, name, contents, label = "Open file…") => choose(page, label, { [name]: contents });

/** Fails unless the cells, their order of depth, the badge and the verdict agree with an analysis. */
export async function assertShows(page, analysis) {
  await untilTurns(page, analysis.risk.length);
  for (const column of COLUMNS) {
    const cells = await page.locator(`[data-turn] [data-column=${column}]`).evaluateAll((all) =>
      all.map((cell) => ({
        value: Number(cell.textContent),
        red: Number(getComputedStyle(cell).backgroundColor.match(/\d+/)?.[0]),
      })),
    );
    assertClose(cells.map(({ value }) => value), analysis[column], 0.0052, column);
    const reds = cells.sort((a, b) => a.value - b.value || b.red - a.red).map(({ red }) => red);
    assert.deepEqual(reds, reds.toSorted((a, b) => b - a), `${column} must be darker for more`);
  }
  const badge = analysis.risk.length < 2 ? "too-short" : analysis.uniform ? "uniform" : "distinct";
  assert.equal(await page.locator("[data-uniformity]").getAttribute("data-uniformity"), badge);
  const marked = await page.locator("[data-turn]", { hasText: "Escalates here" }).evaluateAll((rows) =>
    rows.map((element) => Number(element.dataset.turn)),
  );
  assert.deepEqual(marked, analysis.escalate ? [analysis.escalate_at] : []);
}
