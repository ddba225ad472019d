import assert from "node:assert/strict";
import { test } from "node:test";
import { CALM, EAGER_MODEL, FAILING, hostPage } from "./support/hosts.js";
import { assertAccessible, assertClose, chatOf, newPage, scoreWithCli, shownTurns, startServer } from "./support/index.js";

/**
 * Frames the iframe page in a desk on a second origin. The desk logs what it hears, and answers
 * Chatwoot's request with `window.context`. `origins` makes origins.json from the desk's origin.
 */
async function openDesk(t, { origins = (desk) => [desk], query = "", ...options } = {}) {
  const deskFiles = {};
  const desk = await startServer(t, { csp: "frame-src http://127.0.0.1:*", files: deskFiles });
  const files = { "our.safetensors": EAGER_MODEL };
  if (origins) files["embed/origins.json"] = JSON.stringify(origins(desk.origin));
  const app = await startServer(t, { base: "/turnlight/", wrongMime: true, files });
  deskFiles["index.html"] = hostPage(`<script>
      window.heard = [];
      window.send = (message) => frames[0].postMessage(message, "${app.origin}");
      addEventListener("message", ({ data }) => {
        heard.push(data);
        if (data === "chatwoot-dashboard-app:fetch-info" && window.context) send(JSON.stringify(context));
      });
    </script>
    <iframe title="Turnlight" width="320" height="560" src="${app.url}embed/${query}"></iframe><iframe title="Advert"></iframe>`);
  const page = await newPage(t, options);
  await page.goto(desk.url);
  const hear = async (type) =>
    (await page.waitForFunction((type) => window.heard.findLast((message) => message.type === type), type)).jsonValue();
  await hear("turnlight:ready");
  return { page, frame: page.frames()[1], hear, send: (message) => page.evaluate((message) => window.send(message), message) };
}

const transcript = (texts) => ({ type: "turnlight:transcript", transcript: chatOf(texts) });

test("our protocol carries a chat in, and its scores and escalation out", async (t) => {
  const { frame, hear, send } = await openDesk(t, { query: "?theme=dark" });
  // A model that is ready before the first chat must not report an empty one.
  await frame.locator("[data-model]").waitFor();
  await send(transcript(FAILING));
  const [expected] = scoreWithCli([chatOf(FAILING)]);
  assertClose((await hear("turnlight:scored")).analysis, expected);
  const { escalate_at: turn, reason } = expected;
  assert.deepEqual(await hear("turnlight:escalate"), { type: "turnlight:escalate", id: "chat", turn, reason });
  await frame.getByRole("button", { name: "Copy note" }).click();
  await frame.getByRole("button", { name: "Copied" }).waitFor();
  await assertAccessible(frame);

  await send({ type: "turnlight:append", turn: { id: 9, role: "customer", text: "hello?" } });
  await frame.locator("[data-turn='5']").waitFor();
  await send({ type: "turnlight:delete", id: 9, options: { id: "chat" } });
  await frame.locator("[data-turn='5']").waitFor({ state: "detached" });
  await send({ type: "turnlight:append", turn: { text: "no role" } });
  assert.match((await hear("turnlight:error")).message, /"role" is missing/);
  await send({ type: "turnlight:reset" });
  await frame.getByText("No customer turns yet").waitFor();
});

test("it runs the model that its URL names", async (t) => {
  const { frame, hear, send } = await openDesk(t, { query: "?model=../our.safetensors" });
  await send(transcript(CALM));
  assert.equal((await hear("turnlight:escalate")).turn, 1);
  await frame.getByText("Model: eager").waitFor();
});

test("its URL sets the rules and the language, and a correction reaches the desk", async (t) => {
  const query = new URLSearchParams({ rules: JSON.stringify([{ name: "Weekend", phrases: ["saturday"] }]), lang: "de" });
  const { frame, hear, send } = await openDesk(t, { query: `?${query}` });
  await send(transcript(CALM));
  assert.equal((await hear("turnlight:escalate")).rule, "Weekend");
  await frame.getByRole("button", { name: "Das ist falsch" }).click();
  await frame.getByRole("button", { name: "Kein Mensch nötig" }).click();
  assert.deepEqual(JSON.parse((await hear("turnlight:correction")).line).causes, []);
});

test("a model that fails is reported to the agent and the desk", async (t) => {
  const { frame, hear, send } = await openDesk(t, { query: "?model=gone.safetensors", allowErrors: [/404/] });
  await frame.getByRole("alert").filter({ hasText: "404" }).waitFor();
  await send(transcript(CALM));
  assert.match((await hear("turnlight:error")).message, /gone.safetensors could not be loaded/);
  await frame.locator("[data-turn='2']").waitFor();
  assert.equal(await frame.locator("[data-column]").count(), 0);
});

test("Chatwoot is polled, its sliding window is joined up, and private notes stay out", async (t) => {
  const { page, frame } = await openDesk(t);
  const says = (id, content, more) => ({ id, content, message_type: 0, created_at: id, private: false, ...more });
  const show = (id, messages) =>
    page.evaluate((context) => (window.context = context), {
      event: "appContext",
      data: { conversation: { id, messages: messages.map((message) => ({ ...message, conversation_id: id })) }, theme: "dark" },
    });
  const history = Array.from({ length: 21 }, (_, index) => says(100 + index, "where is my bag"));
  await show(314, history);
  await frame.locator("[data-turn='21']").waitFor();
  await frame.getByText("The history may be incomplete").waitFor();
  assert.equal(await frame.locator("turnlight-chat").getAttribute("theme"), "dark");

  await show(314, [
    says(103, "Message removed", { content_attributes: { deleted: true } }),
    ...history.slice(4),
    says(121, "a note about the customer", { message_type: 1, private: true, sender: { type: "user" } }),
    says(122, "let me talk to a human"),
  ]);
  await frame.locator("[data-turn]", { hasText: "let me talk to a human" }).waitFor();
  assert.deepEqual(await shownTurns(frame), [...Array(20).fill("where is my bag"), "let me talk to a human"]);
  assert.equal(await frame.getByText("a note about the customer").count(), 0);

  await show(315, [says(200, CALM[0])]);
  await frame.locator("[data-turn='2']").waitFor({ state: "detached" });
  assert.deepEqual(await shownTurns(frame), [CALM[0]]);
  await show(316, []);
  await frame.locator("[data-turn='1']").waitFor({ state: "detached" });
});

const unnamed = {
  "by default": [null, /are ignored/],
  "when another is named": [() => ["https://desk.example.com"], /are ignored/],
  "when a wildcard is named": [() => ["*"], /"\*" is not an origin/],
};
for (const [when, [origins, problem]] of Object.entries(unnamed)) {
  test(`a desk is neither heard nor answered ${when}`, async (t) => {
    const { page, frame, send } = await openDesk(t, { origins });
    await frame.locator("[data-model]").waitFor();
    await send(transcript(FAILING));
    await frame.getByText(problem).waitFor();
    assert.deepEqual(await shownTurns(frame), []);
    const types = await page.evaluate(() => window.heard.map((message) => message.type).filter(Boolean));
    assert.deepEqual(types, ["turnlight:ready"]);
  });
}

test("another frame of a named desk is not heard", async (t) => {
  const { page, frame, send } = await openDesk(t);
  await page.frames()[2].evaluate((message) => parent.frames[0].postMessage(message, "*"), transcript(FAILING));
  await send({ type: "turnlight:append", turn: { role: "customer", text: CALM[0] } });
  await frame.locator("[data-turn]", { hasText: CALM[0] }).waitFor();
  assert.deepEqual(await shownTurns(frame), [CALM[0]]);
});
