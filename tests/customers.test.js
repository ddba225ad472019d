// The element keeps customers apart, and loses nothing that they said.
import assert from "node:assert/strict";
import { test } from "node:test";
import { customer, openHost } from "./support/element.js";
import { CALM, FAILING } from "./support/hosts.js";
import { chatOf, shownTurns } from "./support/index.js";

const bot = (text) => ({ role: "bot", text });

test("after a refused switch, nothing of the last chat shows", async (t) => {
  const { chat, call } = await openHost(t);
  const circular = (element) => {
    const transcript = { id: "b" };
    transcript.turns = [transcript];
    return element.setTranscript(transcript);
  };
  for (const refused of [
    () => call("setTranscript", "Ana: hello\nMika: Hi!\nAna: my bag"),
    () => call("setTranscript", chatOf(CALM, "b"), { compleet: true }),
    () => call("setTranscript", chatOf(CALM, "b"), { id: ["b"] }),
    () => chat.evaluate(circular),
  ]) {
    await call("setTranscript", chatOf(FAILING, "a"));
    await assert.rejects(refused());
    await chat.getByRole("alert").waitFor();
    const [shown, note] = await chat.evaluate(({ shadowRoot, note }) => [shadowRoot.textContent, note]);
    assert.doesNotMatch(shown + note, /March|Escalates|chat a\b|No clear cause/);
  }
});

test("a chat without an id is not taken for the last one, and raises its own alert", async (t) => {
  const { chat, call, events } = await openHost(t);
  const turns = (...texts) => texts.map((text, id) => customer(text, id));
  await call("setTranscript", { id: "a", turns: turns("hi", FAILING.at(-1)) });
  await call("setTranscript", { turns: turns("hi", "get me a human now") });
  assert.match(await chat.evaluate((element) => element.note), /^Handoff note\n/);
  assert.deepEqual((await events("escalate")).map(({ id }) => id), ["a", null]);
});

test("a window that only repeats the bot's words deletes nothing", async (t) => {
  const { chat, call } = await openHost(t);
  const sorry = bot("Sorry, I didn't get that.");
  await call("setTranscript", { id: "a", turns: [customer("hi"), bot("How can I help?"), customer("let me talk to a human"), sorry] });
  await call("setTranscript", { id: "a", turns: [customer("ok"), sorry] });
  assert.deepEqual(await shownTurns(chat), ["hi", "let me talk to a human", "ok"]);
  await chat.getByText("The history may be incomplete").waitFor();
});

test("late updates leave the open chat alone, and going back raises no second alert", async (t) => {
  const { chat, call, events } = await openHost(t);
  await call("setTranscript", chatOf(FAILING, "a"));
  await call("setTranscript", { id: "b", turns: CALM.map((text, id) => customer(text, id)) });
  await call("appendTurn", customer("hello?"), { id: "a" });
  await call("deleteTurn", 1, { id: "a" });
  assert.deepEqual(await shownTurns(chat), CALM);
  await call("setTranscript", chatOf(FAILING, "a"));
  assert.equal((await events("escalate")).length, 1);
});

test("after a failed download, the one message that arrives is not called calm", async (t) => {
  const { page, chat, call } = await openHost(t, { allowErrors: [/ERR_FAILED/] });
  await page.route("**/*.wasm", (route) => route.abort());
  await page.reload();
  await assert.rejects(call("setTranscript", chatOf(FAILING)), /engine could not be loaded/);
  await page.unrouteAll();
  await call("appendTurn", customer("ok thanks"));
  await chat.getByText("The history may be incomplete").waitFor();
  assert.equal(await chat.getByText("No clear cause").count(), 0);
});
