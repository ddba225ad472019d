import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { WEEK, WEEK_BEFORE, chatButtons, openReport, savedBy, selected, showChats } from "./support/explore.js";
import { HOSTILE_TEXTS, asLines, assertAccessible, assertFits, button, chatOf, choose } from "./support/index.js";
import { jsonLines, repoPath, turnlight } from "./support/index.js";

const region = (page, name) => page.getByRole("region", { name });
const listed = async (page) => (await chatButtons(page).allTextContents()).sort();
const search = (page) => page.getByRole("searchbox", { name: "Search the chats" });

test("the first screen is the command's report, and each part leads to its chats", async (t) => {
  const report = JSON.parse(turnlight(["report", "-", "--json"], { input: asLines(WEEK) }));
  const page = await openReport(t, WEEK);
  const names = await region(page, "Topics").getByRole("rowheader").allTextContents();
  assert.deepEqual(names, report.topics.map((topic) => topic.name));

  const links = [
    [button(region(page, "Topics"), names[0]), report.topics[0]],
    [button(page, `Flagged, never handed over: ${report.never_handed_over.chats}`), report.never_handed_over],
    [button(region(page, "Failing replies"), report.replies[0].text), report.replies[0]],
    [region(page, "Reasons").getByRole("button").first(), report.reasons_at_any_turn[0]],
    [button(page, "English"), report.languages[0]],
    [page.getByTitle("2026-03-09: 4 chats"), report.dates[0]],
  ];
  for (const [link, { ids }] of links) {
    await link.click();
    await selected(page, ids.length);
    assert.deepEqual(await listed(page), ids.toSorted());
    await button(page, "Report").click();
  }

  const cwd = mkdtempSync(join(tmpdir(), "turnlight-"));
  t.after(() => rmSync(cwd, { recursive: true }));
  turnlight(["report", "-", "--html", "report.html"], { input: asLines(WEEK), cwd });
  assert.equal(await savedBy(page, "Save the report"), readFileSync(join(cwd, "report.html"), "utf8"));
});

test("compares with an earlier file, or with the days before a date", async (t) => {
  const allFlagged = (page) => region(page, "Changes").locator("tbody tr").first().locator("td").allTextContents();
  const page = await openReport(t, WEEK);
  await choose(page, "Compare with an earlier file", { "before.jsonl": asLines(WEEK_BEFORE) });
  await region(page, "Changes").waitFor();
  const byFile = await allFlagged(page);
  assert.deepEqual(byFile.slice(0, 2), ["0.0", "50.0"]);
  await button(page, "Stop comparing").click();
  await region(page, "Changes").waitFor({ state: "detached" });

  await choose(page, "Open chats", { "both.jsonl": asLines([...WEEK_BEFORE, ...WEEK]) });
  await button(page, "Chats: 12").waitFor();
  await page.getByLabel("Compare before and since").fill("2026-03-09");
  await button(page, "Chats: 8").waitFor();
  assert.deepEqual(await allFlagged(page), byFile);
});

test("a team's threshold and rules flag the chats, until they are taken back", async (t) => {
  const page = await openReport(t, WEEK);
  const threshold = page.getByLabel("Flag from a risk of");
  const enter = (text) => threshold.fill(text).then(() => threshold.press("Enter"));
  await enter("0");
  await button(page, "Flagged by the model: 8").waitFor();
  await enter("50");
  await page.getByRole("alert").getByText("a number from 0 to 1").waitFor();
  await enter("");
  await button(page, "Flagged by the model: 4").waitFor();

  await choose(page, "Open rules", { "bad.json": "[1]" });
  await page.getByRole("alert").getByText("bad.json: the rules must be like").waitFor();
  await choose(page, "Open rules", { "rules.json": JSON.stringify([{ name: "Locked out", phrases: ["forgot"] }]) });
  await button(page, "Flagged by the model or a rule: 5").waitFor();
  await showChats(page);
  await page.getByRole("combobox", { name: "Risk" }).selectOption("Escalates");
  await selected(page, 5);
  await button(page, "Remove the rules").click();
  await selected(page, 4);
});

test("searches as it is typed, and exports what it found", async (t) => {
  const page = await openReport(t, [...WEEK, chatOf(["=1+1 PARCEL"], "007")]);
  await search(page).pressSequentially("Parcel h");
  await selected(page, 1);
  await search(page).fill("parcel");
  await selected(page, 5);
  const ids = await chatButtons(page).allTextContents();
  const lines = jsonLines(await savedBy(page, "Export chat lines"));
  assert.deepEqual(lines.map((chat) => chat.id), ids);
  assert.deepEqual(lines.find((chat) => chat.id === "parcel0").turns, WEEK[4].turns);
  const csv = await savedBy(page, "Export CSV");
  assert.match(csv, /^\ufeffid,date,language,topic,flagged_at,/);
  assert.match(csv, /^'007,.*,'=1\+1 PARCEL,/m);
  assert.match(csv, /^parcel0,/m);
  assert.doesNotMatch(csv, /forgot/);
});

test("a selection outlasts a change of model, and becomes a study whole", async (t) => {
  const page = await openReport(t, [...WEEK, WEEK[0]]);
  await showChats(page);
  await search(page).fill("password");
  await page.getByRole("combobox", { name: "Risk" }).selectOption("Below 0.1");
  await page.getByLabel("Open model").setInputFiles(repoPath("crates/model/tests/fixtures/documents-v1.safetensors"));
  await page.getByText("Explore needs a chat model").waitFor();
  await button(page, "Use the bundled model").click();
  assert.equal(await page.getByRole("combobox", { name: "Risk" }).inputValue(), "Below 0.1");
  await page.getByRole("combobox", { name: "Risk" }).selectOption("Any");
  await selected(page, 5);
  await button(page, "Make a study from these").click();
  await page.getByText("5 chats in your selection").waitFor();
  await button(page, "Make the study").click();
  await page.getByText("5 sampled").waitFor();
});

test("a document model reads a file of records whose first line is damaged", async (t) => {
  const page = await openReport(t, WEEK);
  await button(page, "Live").click();
  await page.getByLabel("Open model").setInputFiles(repoPath("crates/model/tests/fixtures/documents-v1.safetensors"));
  const box = page.getByRole("textbox", { name: "Document" });
  await box.waitFor();
  for (const [number, damaged] of ['{"id": "a", "te', '"label": "x", "text": "Cut."}', "junk"].entries()) {
    const text = `Whole record ${number}.`;
    await choose(page, "Open file", { [`${number}.jsonl`]: `${damaged}\n${asLines([{ id: "b", label: "y", text }])}` });
    await page.getByRole("table", { name: "Sentences" }).getByText(text).waitFor();
    assert.equal(await box.inputValue(), text);
    await page.getByRole("alert").getByText("line 1").waitFor();
  }
});

for (const [colorScheme, width] of /** @type {const} */ ([["light", 1280], ["dark", 320]])) {
  test(`the report is accessible, whatever the text: ${colorScheme}, ${width} px`, async (t) => {
    const chats = [...WEEK, ...HOSTILE_TEXTS.map((text) => chatOf([text], text))];
    const page = await openReport(t, chats, { colorScheme, viewport: { width, height: 800 } });
    await page.getByText("As numbers").click();
    await assertAccessible(page);
    await assertFits(page);
  });
}
