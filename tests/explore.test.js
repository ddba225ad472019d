import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { chatButtons, selected, showChats } from "./support/explore.js";
import { HOSTILE_TEXTS, asLines, assertAccessible, assertFits, button, chatOf, choose, jsonLines } from "./support/index.js";
import { openPage, repoPath, scoreWithCli, turnlight } from "./support/index.js";

const WRITTEN = jsonLines(readFileSync(repoPath("data/support-chats.jsonl"), "utf8"));

/** Written chats with some labels wrong or missing and some handoffs, so that any model errs. */
const CHATS = WRITTEN.filter((_, index) => index % 11 === 0).map(({ id, turns, escalate }, index) => ({
  id,
  turns,
  escalate: index % 7 === 0 ? undefined : escalate !== (index % 5 === 0),
  handoff_at: index % 13 === 0 ? 1 : undefined,
}));
const ASKS_LATER = chatOf(["this is ridiculous, you useless idiots", "let me talk to a human"], "asks-later");
const UNCUT = [...CHATS.filter((chat) => !chat.handoff_at), ASKS_LATER];

const openChats = (page, contents, name = "chats.jsonl") => choose(page, "Open chats", { [name]: contents });
const menu = (page, name) => page.getByRole("combobox", { name });

async function explore(t, chats, options = {}) {
  const page = await openPage(t, { path: "#explore", ...options });
  await openChats(page, gzipSync(asLines(chats)), "chats.jsonl.gz");
  await showChats(page);
  await selected(page, chats.length);
  await page.getByRole("region", { name: "Switches" }).waitFor();
  return page;
}

/** The text of each cell in a panel's table. */
const rowsOf = (page, name) =>
  page
    .getByRole("region", { name })
    .locator("tbody tr")
    .evaluateAll((rows) => rows.map((row) => [...row.children].map((cell) => cell.textContent)));

/** Whether `text` is `value` rounded to as many decimals as it has. */
function assertShows(text, value) {
  const decimals = /\.(\d+)/.exec(text)?.[1].length ?? 0;
  assert.ok(Math.abs(parseFloat(text) - value) <= 0.51 * 10 ** -decimals, `${text} is not ${value}`);
}

test("shows the numbers that turnlight eval gives", async (t) => {
  const { chats, unlabelled, live, paper } = JSON.parse(turnlight(["eval", "-", "--json"], { input: asLines(CHATS) }));
  const page = await explore(t, CHATS);

  const totals = {
    Chats: chats,
    Labelled: chats - unlabelled,
    Precision: live.precision.value,
    Recall: live.recall.value,
    F1: live.f1.value,
    AUC: live.auc.value,
    "False-alarm rate": live.false_alarm_rate.value,
  };
  for (const [name, value] of Object.entries(totals)) {
    assertShows(await page.locator(`dt:text-is("${name}") + dd`).innerText(), value);
  }

  const curve = await rowsOf(page, "Uniform at escalation");
  assert.equal(curve.length, 11);
  for (const [threshold, attention, withSwitches] of curve) {
    const point = paper.uniformity.find((point) => point.threshold === Number(threshold));
    assertShows(attention, 100 * point.attention);
    assertShows(withSwitches, 100 * point.with_switches);
  }

  assert.deepEqual(
    (await rowsOf(page, "Switches")).map((row) => row.slice(1).map(Number)),
    Object.values(paper.switches).map((kind) => [kind.turns, kind.at_escalation]),
  );

  const words = await rowsOf(page, "Words in false alarms");
  assert.deepEqual(
    words.map(([word, count]) => [word, Number(count)]),
    paper.false_alarm_words.map((word) => [word.word, word.chats]),
  );
  words.forEach(([, , attention], index) => assertShows(attention, paper.false_alarm_words[index].attention));

  await button(page, words[0][0]).click();
  await selected(page, paper.false_alarm_words[0].chats);
  await button(page, "Clear filters").click();
  await menu(page, "Outcome").selectOption("Wrong");
  await selected(page, live.false_positives + live.false_negatives);
  await menu(page, "Outcome").selectOption("Unlabelled");
  await selected(page, unlabelled);
  await menu(page, "Outcome").selectOption("Any");
  await menu(page, "Risk").selectOption("Escalates");
  await menu(page, "Focus").selectOption("Even");
  await selected(page, Math.round(paper.uniform.attention * paper.escalated));
});

test("sorts, filters and pages", async (t) => {
  const scores = scoreWithCli(UNCUT);
  const peaks = new Map(scores.map((score) => [score.id, Math.max(...score.risk)]));
  const page = await explore(t, UNCUT);
  const assertRisks = async (expected) => {
    const ids = await chatButtons(page).allTextContents();
    assert.equal(ids.length, expected.length);
    ids.forEach((id, row) => assert.ok(Math.abs(peaks.get(id) - expected[row]) < 1e-4, id));
  };

  const highestFirst = [...peaks.values()].sort((a, b) => b - a);
  await assertRisks(highestFirst.slice(0, 20));
  await button(page, "Next").click();
  await assertRisks(highestFirst.slice(20, 40));
  await button(page, "Risk").click();
  await assertRisks(highestFirst.toReversed().slice(0, 20));

  await button(page, "Chat").click();
  await menu(page, "Reason").selectOption("Asked for a person");
  const asked = scores.filter((score) => score.reason === "human").map((score) => score.id);
  await selected(page, asked.length);
  assert.deepEqual(await chatButtons(page).allTextContents(), asked.slice(0, 20));

  await menu(page, "Reason").selectOption("Asked for a person, at any turn");
  const askedAtAll = scores.filter(({ reasons }) => reasons.some(({ reason }) => reason === "human"));
  assert.ok(askedAtAll.length > asked.length);
  await selected(page, askedAtAll.length);

  await menu(page, "Risk").selectOption("Does not escalate");
  await page.getByText("No chat passes these filters").waitFor();
  assert.ok(await button(page, "Make a study from these").isDisabled());
  await button(page, "Clear filters").click();
  await selected(page, UNCUT.length);
  assert.equal(await menu(page, "Reason").inputValue(), "Any");
});

test("opens a chat by keyboard, and comes back to its row", async (t) => {
  const page = await explore(t, UNCUT);
  await button(page, "Next").click();
  const id = await chatButtons(page).nth(3).innerText();
  await chatButtons(page).nth(3).press("Enter");
  const { text } = UNCUT.find((chat) => chat.id === id).turns.find((turn) => turn.role === "customer");
  await page.locator('[data-turn="1"]', { hasText: text }).waitFor();
  await page.getByText(id, { exact: true }).waitFor();
  await button(page, "← All chats").click();
  await page.locator("td button:focus", { hasText: id }).waitFor();
});

test("hands the selection to the studio", async (t) => {
  const escalated = scoreWithCli(UNCUT).filter((score) => score.escalate).length;
  const page = await explore(t, UNCUT);
  await menu(page, "Risk").selectOption("Escalates");
  await button(page, "Make a study from these").click();
  await page.waitForURL(/#studio/);
  await page.getByText(`${escalated} chats`).first().waitFor();
});

test("scores thousands of chats in view of a progress bar, and can be stopped", async (t) => {
  const page = await openPage(t, { path: "#explore" });
  await openChats(page, asLines(WRITTEN));
  await page.getByText(new RegExp(`Scored [1-9]\\d* of ${WRITTEN.length} chats`)).waitFor();
  await button(page, "Close").click();
  await button(page, "Try the demo chats").click();
  const demos = jsonLines(readFileSync(repoPath("www/demo-chats.jsonl"), "utf8"));
  await showChats(page);
  await selected(page, demos.length);
  await openChats(page, asLines(WRITTEN));
  await button(page, `Chats: ${WRITTEN.length}`).click({ timeout: 120_000 });
  await selected(page, WRITTEN.length);
  assert.equal(await chatButtons(page).count(), 20);
});

test("says what is wrong with a file, and keeps what it can read", async (t) => {
  const page = await openPage(t, { path: "#explore" });
  await openChats(page, '{"label": "a", "text": "A document."}');
  await page.getByRole("alert").getByText("Explore is for chats").waitFor();
  await openChats(page, `${asLines(UNCUT.slice(0, 2))}\n{"turns": 3}`);
  await page.getByRole("alert").getByText("line 3").waitFor();
  await showChats(page);
  await selected(page, 2);
});

for (const [colorScheme, width] of /** @type {const} */ ([["light", 1280], ["dark", 320]])) {
  test(`is accessible and shows hostile text as typed: ${colorScheme}, ${width} px`, async (t) => {
    const page = await openPage(t, { path: "#explore", colorScheme, viewport: { width, height: 800 } });
    await button(page, "Try the demo chats").waitFor();
    await assertAccessible(page);

    const hostile = HOSTILE_TEXTS.map((text) => ({ ...chatOf([text], text), escalate: false }));
    await openChats(page, asLines([...hostile, ...CHATS]));
    await showChats(page);
    await page.getByText("As numbers").click();
    await assertAccessible(page);
    await button(page, "Chat").click();
    const shown = await page.locator("td [dir=auto]").allTextContents();
    HOSTILE_TEXTS.forEach((text, row) => assert.equal(shown[row], text.slice(0, 200)));
    await assertFits(page);
  });
}
