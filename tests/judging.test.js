// Every view judges the same turns, marks the handoff, and calls a chat calm only if it read it all.
import assert from "node:assert/strict";
import { test } from "node:test";
import { customer, openHost } from "./support/element.js";
import { CALM, FAILING } from "./support/hosts.js";
import { asLines, assertAccessible, button, chatOf, choose, openPage, shownTurns } from "./support/index.js";
import { messageBox, openFile, openLive, typeChat, untilTurns } from "./support/live.js";

const [ASKS, DEMANDS] = [CALM[0], "this is useless, let me talk to a human"];
const ROLES = { c: "customer", b: "bot", a: "agent" };
const chat = (id, ...lines) => ({ id, turns: lines.map((line) => ({ role: ROLES[line[0]], text: line.slice(2) })) });

const QUEUED = chat("queued", `c ${ASKS}`, "b I'm transferring you to a colleague.", `c ${DEMANDS}`, "b Please hold.");
const RETURNED = chat("returned", `c ${ASKS}`, "b At nine.", "a Anything else?", "c no", "a Goodbye", "b How can I help?", `c ${DEMANDS}`);
const NO_BOT = chat("no-bot", `c ${ASKS}`, "a At nine.", `c ${DEMANDS}`, "a Pardon?");
const CASES = [
  [QUEUED, [ASKS], [/^No cause found before the handoff/, /^Not scored: waiting/]],
  [RETURNED, [ASKS, DEMANDS], [/^Escalates at turn 2/, /^Back with the bot/]],
  [NO_BOT, [ASKS], [/^No cause found before the handoff/, /If the agent is your bot/]],
];

async function assertJudges(view, turns, words) {
  for (const shown of [...words, "Handed to a person"]) await view.getByText(shown).waitFor();
  assert.deepEqual(await shownTurns(view), turns);
  assert.equal(await view.getByText("No clear cause").count(), 0);
}

test("the element judges while the bot has the chat", async (t) => {
  const { page, chat, call } = await openHost(t);
  for (const [transcript, turns, words] of CASES) {
    await call("setTranscript", transcript);
    await assertJudges(chat, turns, words);
  }
  await assertAccessible(page);
});

test("Live judges while the bot has the chat", async (t) => {
  const page = await openLive(t);
  for (const [transcript, turns, words] of CASES) {
    await openFile(page, "chat.json", asLines([transcript]));
    await assertJudges(page, turns, words);
  }
  await assertAccessible(page);
  await openFile(page, "part.json", asLines([{ ...chatOf(CALM), incomplete: true }]));
  await page.getByText("No cause found, but not all").waitFor();
});

test("Explore says which chats were not fully judged", async (t) => {
  const page = await openPage(t, { path: "#explore" });
  await choose(page, "Open chats", { "chats.jsonl": asLines([QUEUED, RETURNED, NO_BOT, chatOf(CALM, "calm")]) });
  await button(page, "Chats and figures").click();
  const rowOf = (id) => page.getByRole("row").filter({ has: button(page, id) }).textContent();
  assert.match(await rowOf("queued"), /handed off.*Not fully judged/);
  assert.match(await rowOf("no-bot"), /Not fully judged/);
  assert.match(await rowOf("returned"), /at turn 2/);
  assert.doesNotMatch(await rowOf("calm"), /handed off|Not fully judged/);
  assert.equal(await page.locator(`dt:text-is("Not fully judged") + dd`).innerText(), "2");
});

/** In the page: does to `node` what a browser's translator does, and counts the texts that it took. */
function translate(node) {
  if (node.translate === false) return 0;
  if (node.nodeType === Node.TEXT_NODE && node.data.trim()) {
    node.replaceWith(Object.assign(document.createElement("font"), { textContent: "übersetzt" }));
    return 1;
  }
  return [...(node.shadowRoot ?? node).childNodes].reduce((sum, child) => sum + translate(child), 0);
}

test("a page translator takes nothing from the page or the element", async (t) => {
  const live = await openLive(t);
  await typeChat(live, CALM);
  assert.equal(await live.locator("body").evaluate(translate), 0);
  await messageBox(live).fill(DEMANDS);
  await messageBox(live).press("Enter");
  await untilTurns(live, 3);

  const { page, chat, call } = await openHost(t, { body: "<p>Inbox</p><turnlight-chat></turnlight-chat>" });
  await call("setTranscript", chatOf(CALM));
  assert.equal(await page.locator("body").evaluate(translate), 1, "the host's own text is its own affair");
  await call("appendTurn", customer(FAILING.at(-1)));
  assert.deepEqual(await shownTurns(chat), [...CALM, FAILING.at(-1)]);
  await chat.getByText(/^Escalates at turn 3/).waitFor();
});
