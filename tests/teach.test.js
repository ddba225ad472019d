import assert from "node:assert/strict";
import { test } from "node:test";
import { WEEK, openReport, savedBy, selected, showChats } from "./support/explore.js";
import { asLines, assertAccessible, assertFits, button, choose, jsonLines, scoreWithCli, turnlight } from "./support/index.js";

const saved = (page, count) => page.getByText(new RegExp(`^${count} corrections? saved in this browser`)).waitFor();

async function teach(page) {
  await showChats(page);
  await button(page, "Teach the model").click();
}

/** Waits for a place in the queue, and gives the id of its chat. */
const idAt = (page, place) => page.locator(`[aria-label^="Chat ${place} of"]:focus h3 bdi`).innerText();

async function press(page, ...keys) {
  for (const key of keys) await page.keyboard.press(key);
}

test("corrects by keyboard, least certain first, and keeps it across a reload", async (t) => {
  const logOdds = (risk) => Math.log(risk / (1 - risk));
  const threshold = logOdds(JSON.parse(turnlight(["info", "--json"])).thresholds.risk);
  const certainty = (score) => Math.abs(logOdds(Math.max(...score.risk)) - threshold);
  const queue = scoreWithCli(WEEK).sort((a, b) => certainty(a) - certainty(b)).map((score) => score.id);

  const page = await openReport(t, WEEK);
  await teach(page);
  assert.equal(await idAt(page, 1), queue[0]);
  await press(page, "c", "1", "1", "Enter");
  await page.getByText("Tick at least one turn").waitFor();
  await press(page, "2", "1", "w", "Enter");
  assert.equal(await idAt(page, 2), queue[1]);
  await press(page, "c", "Enter");
  await idAt(page, 3);
  await press(page, "s");
  await idAt(page, 4);
  await saved(page, 2);

  await page.reload();
  await saved(page, 2);
  const exported = await savedBy(page, "Export corrections");
  const labels = (id) => {
    const { escalate, escalate_at, reason, causes } = jsonLines(exported).find((chat) => chat.id === id);
    return [escalate, escalate_at, reason, causes];
  };
  assert.deepEqual(labels(queue[0]), [true, 2, "wrong", [1, 2]]);
  assert.deepEqual(labels(queue[1]), [false, undefined, undefined, []]);
  assert.deepEqual(jsonLines(turnlight(["convert", "-"], { input: exported })), jsonLines(exported));

  await choose(page, "Open chats", { "chats.jsonl": asLines(WEEK) });
  await teach(page);
  assert.equal(await idAt(page, 3), queue[2]);
  await press(page, "b");
  await button(page, "Delete this correction").click();
  await saved(page, 1);
  await press(page, "Escape");
  await page.locator("button:focus", { hasText: "Teach the model" }).waitFor();
  await selected(page, WEEK.length);
  page.once("dialog", (dialog) => dialog.accept());
  await button(page, "Delete corrections").click();
  await button(page, "Export corrections").waitFor({ state: "detached" });
  await page.reload();
  await choose(page, "Open chats", { "chats.jsonl": asLines(WEEK) });
  await teach(page);
  assert.equal(await idAt(page, 1), queue[0]);
});

test("says when storage refuses a correction, and still exports it", async (t) => {
  const page = await openReport(t, WEEK, { colorScheme: "dark", viewport: { width: 320, height: 800 } });
  await page.evaluate(() => {
    IDBObjectStore.prototype.put = () => {
      throw new DOMException("", "QuotaExceededError");
    };
  });
  await teach(page);
  const id = await idAt(page, 1);
  await press(page, "e", "Enter");
  await page.getByRole("alert").getByText("Not saved. This browser's storage is full.").waitFor();
  assert.deepEqual(jsonLines(await savedBy(page, "Export corrections")).map((chat) => chat.id), [id]);
  await assertAccessible(page);
  await assertFits(page);
});

test("Back and Forward move among the screens before they leave the view", async (t) => {
  const page = await openReport(t, WEEK);
  const screen = (name) => page.locator(`[aria-label="Screens"] [aria-current]:text-is("${name}")`).waitFor();
  await button(page, "Studio").click();
  await button(page, "Explore").click();
  await teach(page);
  await idAt(page, 1);
  await page.goBack();
  await screen("Chats and figures");
  await page.goBack();
  await screen("Report");
  await page.goForward();
  await page.goForward();
  await idAt(page, 1);
  for (let step = 0; step < 3; step++) await page.goBack();
  await page.locator('[aria-label="Views"] [aria-current]:text-is("Studio")').waitFor();
});
