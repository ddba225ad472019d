// What an agent reads and does in the element: the brief, a live chat, a team's settings and corrections.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { customer, openHost } from "./support/element.js";
import { CALM, FAILING, LONG_CHAT } from "./support/hosts.js";
import { assertAccessible, button, chatOf, jsonLines, openPage, repoPath, scratch, turnlight } from "./support/index.js";

const DEMOS = jsonLines(readFileSync(repoPath("www/demo-chats.jsonl"), "utf8"));
const URGENT = chatOf(["I smell gas in the kitchen and my son has collapsed, he is not breathing"], "urgent");
const set = (chat, name, value) => chat.evaluate((element, [name, value]) => element.setAttribute(name, value), [name, value]);
const isInSight = (locator) =>
  locator.evaluate((element) => {
    const { x, y, width, height } = element.getBoundingClientRect();
    return element.contains(element.getRootNode().elementFromPoint(x + width / 2, y + height - 3));
  });

test("at 320 px, each example's verdict and whole brief are in sight, in plain words", async (t) => {
  const { chat, call } = await openHost(t, { viewport: { width: 320, height: 640 } });
  for (const demo of DEMOS) {
    await call("setTranscript", demo);
    const [{ escalate }, { wants, findings }] = await chat.evaluate(({ analysis, brief }) => [analysis, brief]);
    assert.deepEqual([wants.length > 0, findings.length > 0], [true, escalate], demo.id);
    for (const part of await chat.locator(".tl-verdict, .tl-quote").all()) {
      assert.ok((await isInSight(part)) && (await part.boundingBox()).height >= 24, demo.id);
    }
    assert.doesNotMatch(await chat.locator(".tl-desk").innerText(), /α|Attn|Distinct|Too short|\b[0-9a-f]{8}\b/);
  }
  await call("setTranscript", chatOf(FAILING));
  await chat.locator("[data-uniformity]").click();
  await chat.getByText(/α \d/).waitFor();
});

test("urgent does not look like annoyed", async (t) => {
  const { page, chat, call } = await openHost(t);
  const background = () => chat.locator(".tl-verdict").evaluate((verdict) => getComputedStyle(verdict).backgroundColor);
  await call("setTranscript", chatOf(FAILING));
  const annoyed = await background();
  await call("setTranscript", URGENT);
  await chat.getByText(/^Urgent: /).waitFor();
  assert.notEqual(await background(), annoyed);
  await assertAccessible(page);
});

test("it follows the end until the agent scrolls up, and then shows a cue", async (t) => {
  const { chat, call } = await openHost(t);
  const [cue, last] = [button(chat, "New messages"), chat.locator(".tl-row").last()];
  await call("setTranscript", { id: "long", turns: [...LONG_CHAT.turns, ...LONG_CHAT.turns] });
  await chat.locator("[data-turn='86']").waitFor();
  await call("appendTurn", customer("first"));
  assert.ok(await isInSight(last));
  await chat.locator("[data-turn='3']").focus();
  await call("appendTurn", customer("second"));
  await cue.waitFor();
  assert.ok(!(await isInSight(last)) && (await isInSight(chat.locator(".tl-verdict"))));
  await cue.click();
  await call("appendTurn", customer("third"));
  assert.deepEqual([await isInSight(last), await cue.count()], [true, 0]);
});

test("it says that the engine is loading", async (t) => {
  const { page, chat } = await openHost(t, { body: `<turnlight-chat lang="nl"></turnlight-chat>` });
  const held = new Promise((resolve) => page.route("**/*.wasm", resolve));
  await page.reload();
  await chat.getByRole("status").getByText("Laden…").waitFor();
  await (await held).continue();
  await chat.getByText("Nog geen berichten").waitFor();
});

test("the host chooses the columns, and its language is followed", async (t) => {
  const { page, chat, call } = await openHost(t);
  await call("setTranscript", chatOf(FAILING));
  const shown = () => chat.locator("[data-turn='1'] [data-column]").evaluateAll((cells) => cells.map(({ dataset }) => dataset.column));
  assert.deepEqual(await shown(), ["attention", "switch", "cause"]);
  await set(chat, "columns", "cause");
  await chat.locator("[data-uniformity]").waitFor({ state: "detached" });
  assert.deepEqual(await shown(), ["cause"]);
  await page.evaluate(() => (document.documentElement.lang = "es-MX"));
  await button(chat, "Copiar nota").waitFor();
  assert.match(await chat.evaluate(({ note }) => note), /^Nota de traspaso[^]*Qué salió mal/);
});

test("a rule goes by its name, and a broken one gives no verdict", async (t) => {
  const { chat, call, events } = await openHost(t);
  await chat.evaluate((element) => (element.rules = [{ name: "Weekend", phrases: ["SATURDAY"] }]));
  await call("setTranscript", chatOf(CALM));
  await chat.getByText("Escalates at turn 1 by the rule “Weekend”.").waitFor();
  assert.deepEqual(await events("escalate"), [{ type: "escalate", id: "chat", turn: 1, reason: null, rule: "Weekend" }]);
  await set(chat, "rules", "[{");
  await chat.getByRole("alert").getByText("the rules must be like").waitFor();
  assert.equal(await chat.evaluate(({ analysis }) => analysis), null);
  await set(chat, "rules", "");
  await chat.getByText("No clear cause").waitFor();
  await set(chat, "threshold", "0");
  await chat.getByText(/^(Urgent.*)?Escalates at turn 1/).waitFor();
});

test("each click of a correction emits a masked line, and such lines alone train a model", async (t) => {
  const { page, chat, call, events } = await openHost(t);
  const latest = async () => JSON.parse((await events("correction")).at(-1).line);
  await call("setTranscript", chatOf(FAILING));
  await button(chat, "This is wrong").click();
  await button(chat, "corrected the bot").click();
  const before = await latest();
  await chat.getByRole("button", { name: /^2 my email/ }).click();
  const escalated = await latest();
  assert.deepEqual([escalated.escalate, escalated.reason, escalated.causes.includes(2)], [true, "wrong", !before.causes.includes(2)]);
  assert.doesNotMatch(JSON.stringify(escalated), /dana@|7946/);
  await assertAccessible(page);
  await button(chat, "No person needed").click();
  const calm = await latest();
  assert.deepEqual([calm.escalate, calm.reason, calm.causes], [false, undefined, []]);
  assert.equal(await page.evaluate(() => localStorage.length + sessionStorage.length), 0);

  const lines = Array.from({ length: 40 }, (_, index) => {
    const { turns, ...labels } = index % 2 ? calm : escalated;
    return JSON.stringify({ ...labels, id: `c${index}`, turns: turns.map((turn) => ({ ...turn, text: `${turn.text} ${index}` })) });
  });
  const cwd = scratch();
  turnlight(["train", "-", "--epochs", "1", "--out", "ours.safetensors"], { cwd, input: lines.join("\n") });
  assert.ok(JSON.parse(turnlight(["info", "--json", "--model", "ours.safetensors"], { cwd })).has_cause);
});

test("the example desk orders its queue by priority, and collects corrections", async (t) => {
  const page = await openPage(t, { path: "desk/" });
  const queue = page.getByRole("navigation").getByRole("button");
  await queue.first().getByText("Urgent").waitFor();
  await queue.nth(2).getByText("Needs a person").waitFor();
  assert.deepEqual((await queue.allTextContents()).map((text) => text.slice(1, 5)), ["1044", "1041", "1043", "1042"]);
  await button(page, "This is wrong").click();
  await button(page, "is angry").click();
  await button(page, "No person needed").click();
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByText("Download corrections (1)").click()]);
  assert.deepEqual(jsonLines(readFileSync(await download.path(), "utf8")).map(({ id, escalate }) => [id, escalate]), [["1041", false]]);
});
