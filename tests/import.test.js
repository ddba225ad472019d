// The import step, and the worker that reads for it.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { assertAccessible, button, choose, repoPath, shownTurns } from "./support/index.js";
import { messageBox, openFile, openLive, typeChat, untilTurns } from "./support/live.js";

const step = (page) => page.getByRole("region", { name: "Import" });
const menu = (page, name) => step(page).getByRole("combobox", { name, exact: true });
const untilPreviewHas = (page, hasText) => page.getByRole("group", { name: "Preview" }).filter({ hasText }).waitFor();
const readCase = (name) => readFileSync(repoPath(`crates/transcript/tests/cases/${name}`));

/** Sixty interleaved chats, newest first, each with a customer of its own. */
function sixtyChats() {
  const rows = [];
  for (const [step, said] of ["my lamp came broken", "Could you say that another way?", "let me talk to a person"].entries()) {
    for (let chat = 0; chat < 60; chat++) {
      const time = `2025-03-14 0${step}:${String(chat).padStart(2, "0")}`;
      rows.push([`K${chat}`, step === 1 ? "Helper" : `Person ${chat}`, said, time, chat % 2 ? "Yes" : "No"]);
    }
  }
  const byTime = rows.toSorted((a, b) => a[3].slice(14).localeCompare(b[3].slice(14)));
  return ["Fall,Wer,Was,Sent On,Transferred", ...byTime.reverse()].join("\n");
}

test("unusual columns are shown with their values, and only the bot need be named", async (t) => {
  const page = await openLive(t);
  await openFile(page, "cases.csv", sixtyChats());
  await step(page).getByText("60 chats, read as CSV").waitFor();
  const used = await Promise.all(["Chat", "Speaker", "Text", "Reply", "Time", "Label"].map((name) => menu(page, name).inputValue()));
  assert.deepEqual(used, ["Fall", "Wer", "Was", "None", "Sent On", "Transferred"]);
  await step(page).getByText("Person 59 · Helper").first().waitFor();
  assert.equal(await step(page).getByText("a guess").count(), 3);
  await assertAccessible(page);

  await page.getByRole("group", { name: "Which one is the bot?" }).getByRole("button", { name: "Helper" }).click();
  await page.getByText("Which one is the bot?").waitFor({ state: "detached" });
  await page.locator(".tl-import:focus").waitFor();
  await button(page, "Continue").click();
  await page.getByText("of 60").waitFor();
  await untilTurns(page, 2);
  assert.deepEqual(await shownTurns(page), ["my lamp came broken", "let me talk to a person"]);
});

test("a file that opened by itself can be checked and read another way", async (t) => {
  const page = await openLive(t);
  await openFile(page, "log.csv", "chat,role,text,escalated\n1,user,a,no\n1,bot,b,no\n1,user,c,no\n1,operator,d,no\n1,user,e,no");
  await untilTurns(page, 2);
  await button(page, "Check the import…").click();
  await untilPreviewHas(page, "labelled calm");
  await menu(page, "Label").selectOption("A person took over");
  await untilPreviewHas(page, "labelled escalated");
  await menu(page, "operator").selectOption("Bot");
  await untilPreviewHas(page, "labelled calm");
  await menu(page, "operator").press("Escape");
  await step(page).waitFor({ state: "detached" });
  assert.deepEqual(await shownTurns(page), ["a", "c"]);

  await button(page, "Check the import…").click();
  await menu(page, "operator").selectOption("Not a speaker");
  await button(page, "Continue").click();
  await untilTurns(page, 3);
  assert.ok(await button(page, "Check the import…").evaluate((link) => link === document.activeElement));
});

test("a bot called Agent is asked about, and can be made a person", async (t) => {
  const page = await openLive(t);
  await openFile(page, "log.csv", readCase("bot-called-agent.csv"));
  await step(page).getByText('"agent" was taken for the bot').waitFor();
  await menu(page, "agent").selectOption("Human agent");
  await untilPreviewHas(page, "Human agent");
  await button(page, "Continue").click();
  await untilTurns(page, 1);
  assert.deepEqual(await shownTurns(page), ["where is my refund"]);
});

test("a wrong guess at a column can be declined, and rows can be read as exchanges", async (t) => {
  const page = await openLive(t);
  await openFile(page, "topics.csv", "topic,Wer,text\nbags,user,lost bag\nbags,bot,Sorry\nfees,user,a refund");
  await menu(page, "Chat").selectOption("None");
  await step(page).getByText("1 chat, read as CSV").waitFor();
  await menu(page, "Reply").selectOption("topic");
  await untilPreviewHas(page, "6 messages");
  assert.equal(await menu(page, "Speaker").inputValue(), "None");
});

test("pasted text that is refused is kept, to be mended", async (t) => {
  const page = await openLive(t);
  await button(page, "Paste…").click();
  await page.getByLabel("Paste a transcript").fill("where is my lamp\nwhich lamp");
  await button(page, "Score it").click();
  await step(page).getByRole("alert").filter({ hasText: "unknown format" }).waitFor();
  const text = page.getByLabel("Pasted text");
  assert.equal(await text.inputValue(), "where is my lamp\nwhich lamp");
  await assertAccessible(page);
  await text.fill("User: where is my lamp\nBot: which lamp");
  await button(page, "Read it again").click();
  await untilTurns(page, 1);
  assert.deepEqual(await shownTurns(page), ["where is my lamp"]);
});

test("a message with a label in it is pasted as a message", async (t) => {
  const page = await openLive(t);
  await typeChat(page, ["hello"]);
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  for (const text of ["please ring me back\nContact: 07700 900123", "Colour: red\nFit: slim", "Client: Acme\nsee above", "red, small\nblue, large"]) {
    await messageBox(page).fill("");
    await page.evaluate((text) => navigator.clipboard.writeText(text), text);
    await page.keyboard.press("ControlOrMeta+V");
    assert.equal(await messageBox(page).inputValue(), text);
  }
});

test("daily files and workbooks open in Explore and Studio too", async (t) => {
  const page = await openLive(t);
  await button(page, "Explore").click();
  await choose(page, "Open chats…", { "day2.csv": readCase("two-days/day2.csv"), "day1.csv": readCase("two-days/day1.csv") });
  await page.getByRole("heading", { name: "2 files" }).waitFor();
  await page.getByText("1 chat, read as CSV").waitFor();

  await button(page, "Studio").click();
  await button(page, "Make a study").click();
  await choose(page, "Open a file of chats", { "log.xlsx": readCase("messages.xlsx") });
  await page.getByText("1 chat, read as Excel").waitFor();
});

const LARGE = `chat,role,text\n${Array.from({ length: 9_000 }, (_, row) => `${row >> 1},user,message ${row}`).join("\n")}`;

test("a large file is read in a worker, which ends with the reading", async (t) => {
  const page = await openLive(t);
  const ended = new Promise((resolve) => page.once("worker", (worker) => worker.once("close", resolve)));
  await openFile(page, "large.csv", LARGE);
  await page.getByText("of 4500").waitFor();
  await ended;
});

test("a large file still opens where no worker can start", async (t) => {
  const page = await openLive(t);
  await page.context().setOffline(true);
  await openFile(page, "large.csv", LARGE);
  await page.getByText("of 4500").waitFor();
});
