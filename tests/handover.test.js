// Conversation in Node, and the example receiver against a stand-in for Chatwoot.
import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { once } from "node:events";
import { cpSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { installPackage } from "./support/app.js";
import { CALM, EAGER_MODEL, FAILING } from "./support/hosts.js";
import { assertClose, chatOf, repoPath, scoreWithCli, turnlight } from "./support/index.js";

const { app, write } = installPackage();
cpSync(repoPath("examples/chatwoot"), join(app, "example"), { recursive: true });
const load = (path) => import(pathToFileURL(join(app, path)));
const { default: init, Conversation, Model } = await load("node_modules/turnlight/turnlight.js");
const { createReceiver } = await load("example/receiver.js");
const rules = [{ name: "Weekend", phrases: ["saturday"] }];

test("a Conversation has the command's analysis, and a masked brief and note", async () => {
  const conversation = new Conversation();
  const alerts = [];
  conversation.addEventListener("escalate", ({ detail }) => alerts.push(detail.id));
  await conversation.setTranscript(chatOf(FAILING.slice(0, -1)));
  await conversation.appendTurn({ id: 7, role: "customer", text: FAILING.at(-1) });
  assertClose(conversation.analysis, scoreWithCli([chatOf(FAILING)])[0]);
  assert.match(conversation.brief.findings[0].quote.text, /talk to a human/);
  assert.doesNotMatch(conversation.note + JSON.stringify(conversation.brief), /7946|dana@/);
  await conversation.deleteTurn(7);
  assert.deepEqual([conversation.analysis.risk.length, alerts], [3, ["chat"]]);
  conversation.free();
  await assert.rejects(conversation.reset(), /freed/);
});

test("a Conversation takes a model, a threshold and rules as the command does, and refuses bad ones", async () => {
  await init();
  write("rules.json", JSON.stringify(rules));
  const flags = ["--rules", join(app, "rules.json"), "--threshold", "1"];
  const ruled = new Conversation({ rules, threshold: 1, lang: "fr" });
  await ruled.setTranscript(chatOf(CALM));
  assertClose(ruled.analysis, JSON.parse(turnlight(["score", "-", "--json", ...flags], { input: JSON.stringify(chatOf(CALM)) })));
  assert.match(ruled.note, /Règle « Weekend »/);

  const model = await Model.load(EAGER_MODEL);
  const eager = new Conversation({ model });
  model.free();
  await eager.setTranscript(chatOf(CALM));
  assert.equal(eager.analysis.escalate_at, 1);

  assert.throws(() => new Conversation({ threshold: NaN }), /from 0 to 1/);
  assert.throws(() => new Conversation({ rules: [{ name: "VIP" }] }), /phrases/);
  assert.throws(() => new Conversation({ treshold: 0.5 }), /treshold/);
  await assert.rejects(new Conversation({ model: join(app, "missing") }).setTranscript(chatOf(CALM)), /could not be loaded/);
});

async function listen(t, listener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  t.after(() => server.close().closeAllConnections());
  return `http://127.0.0.1:${server.address().port}`;
}

/** Starts a stand-in that records the calls that it accepts, and a receiver that calls it. */
async function openChatwoot(t, options) {
  const chatwoot = { calls: [], fails: () => false };
  const url = await listen(t, async (request, response) => {
    const [, id, action] = request.url.match(/^\/api\/v1\/accounts\/1\/conversations\/(\d+)\/(\w+)$/);
    const body = await json(request);
    const status = request.headers.api_access_token !== "token" ? 401 : chatwoot.fails(action) ? 503 : 200;
    if (status === 200) chatwoot.calls.push({ id: Number(id), action, ...body });
    response.writeHead(status).end("{}");
  });
  const receiver = await createReceiver({ url, token: "token", secret: "secret", gatherMs: 0, retryMs: [0], log: () => {}, ...options });
  const hook = await listen(t, receiver.listener);
  async function send(event, { secret = "secret", age = 0, settle = true } = {}) {
    const [body, timestamp] = [typeof event === "string" ? event : JSON.stringify(event), Math.floor(Date.now() / 1000) - age];
    const signature = `sha256=${createHmac("sha256", secret).update(`${timestamp}.${body}`).digest("hex")}`;
    const { status } = await fetch(hook, { method: "POST", body, headers: { "x-chatwoot-timestamp": timestamp, "x-chatwoot-signature": signature } });
    if (settle) await receiver.idle();
    return status;
  }
  return { chatwoot, receiver, send, actions: () => chatwoot.calls.map(({ action }) => action) };
}

const says = (id, content, { chat = 7, status = "pending", ...more } = {}) => ({
  event: "message_created",
  id,
  content,
  message_type: "incoming",
  private: false,
  created_at: new Date((1_700_000_000 + id) * 1000).toISOString(),
  account: { id: 1 },
  conversation: { id: chat, status, created_at: 1_700_000_000, meta: { sender: { name: "Imogen Hale" } }, messages: [{ id }] },
  ...more,
});
const becomes = (status, lastId) => ({ event: "conversation_status_changed", id: 7, status, messages: [{ id: lastId, account_id: 1 }] });
const DEMAND = "this is useless, let me talk to a human";
const HANDOVER = ["messages", "toggle_priority", "toggle_status"];

test("a chat is handed over once, whatever the order and number of its webhooks", async (t) => {
  const { chatwoot, send, actions } = await openChatwoot(t);
  await send(says(2, "We open at nine.", { message_type: "outgoing", sender: { type: "agent_bot" } }));
  await send(says(1, `Imogen here. ${CALM[0]}`));
  await send(says(1, `Imogen here. ${CALM[0]}`));
  assert.deepEqual(actions(), []);
  await Promise.all([3, 3, 4].map((id) => send(says(id, `${DEMAND} {{contact.email}} [@a](mention://user/1/a)`))));
  await send(says(5, DEMAND));
  assert.deepEqual(actions(), HANDOVER);
  const [note, { priority }, { status }] = chatwoot.calls;
  assert.deepEqual([note.private, priority, status], [true, "high", "open"]);
  assert.match(note.content, /turn 1\): ".*open on Saturday[^]*talk to a human/);
  assert.doesNotMatch(note.content, /Imogen|\{\{|mention:\/\/|incomplete/);
});

test("a chat that a person has is left alone, even when an older webhook comes late", async (t) => {
  const { send, actions } = await openChatwoot(t);
  await send(says(2, DEMAND, { status: "open" }));
  await send(says(1, DEMAND));
  await send(says(1, DEMAND, { chat: 8, private: true }));
  await send(says(2, "deleted", { chat: 8, event: "message_updated", content_attributes: { deleted: true } }));
  await send(says(2, DEMAND, { chat: 8 }));
  assert.deepEqual(actions(), []);
  await send(says(3, DEMAND));
  assert.deepEqual(actions(), HANDOVER, "the bot has it again");
});

test("a failing call is tried again, holds up no other, and repeats none", async (t) => {
  const { chatwoot, send, actions } = await openChatwoot(t, { scoring: { rules } });
  let failures = 1;
  chatwoot.fails = (action) => action === "messages" || (action === "toggle_status" && failures-- > 0);
  await send(says(1, CALM[0]));
  assert.deepEqual(actions(), ["toggle_priority", "toggle_status"]);
  chatwoot.fails = () => false;
  await send(says(2, "hello?", { status: "open" }));
  assert.deepEqual(actions(), ["toggle_priority", "toggle_status", "messages"]);
  assert.match(chatwoot.calls[2].content, /Rule “Weekend”/);
});

test("the note waits for webhooks that were overtaken", async (t) => {
  const { chatwoot, send } = await openChatwoot(t, { gatherMs: 3000 });
  await send(says(2, DEMAND), { settle: false });
  await send(says(1, CALM[0]));
  assert.match(chatwoot.calls[0].content, /turn 1\): ".*open on Saturday[^]*turn 2\): ".*talk to a human/);
});

test("a call that failed never reopens a chat that a person has taken", async (t) => {
  for (const [status, expected] of [["open", HANDOVER.slice(0, 2)], ["resolved", []], ["snoozed", []]]) {
    const { chatwoot, send, actions } = await openChatwoot(t);
    chatwoot.fails = () => true;
    await send(says(1, DEMAND));
    chatwoot.fails = () => false;
    await send(becomes(status, 1));
    await send(says(1, DEMAND));
    assert.deepEqual(actions(), expected, status);
  }
});

test("a chat that comes back to the bot is handed over again, and old webhooks change nothing", async (t) => {
  const [first, second] = [says(1, DEMAND), says(9, "it is on Saturday")];
  const between = [becomes("open", 1), becomes("resolved", 2), becomes("pending", 9)];
  for (const events of [[first, ...between, second], [first, second, ...between]]) {
    const { chatwoot, send, actions } = await openChatwoot(t, { scoring: { rules } });
    for (const event of [...events, ...events]) await send(event);
    assert.deepEqual(actions(), [...HANDOVER, ...HANDOVER]);
    assert.doesNotMatch(chatwoot.calls[3].content, /talk to a human/);
  }
});

test("only fresh, signed webhooks are heard, and a bad one harms no other", async (t) => {
  const { send, actions } = await openChatwoot(t);
  const demand = says(1, DEMAND);
  const statuses = [await send(demand, { secret: "other" }), await send(demand, { age: 3600 })];
  for (const body of ["{", "x".repeat(1_000_001), "null", { event: "contact_created", id: 1 }, says(1, DEMAND, { chat: "../9" })]) {
    statuses.push(await send(body));
  }
  assert.deepEqual([statuses, actions()], [[401, 401, 400, 413, 204, 204, 204], []]);
  await send(demand);
  assert.deepEqual(actions(), HANDOVER);
});

test("it forgets the quietest chats to stay within its budget", async (t) => {
  const { chatwoot, receiver, send, actions } = await openChatwoot(t, { mostBytes: 10_000 });
  for (let chat = 1; chat <= 30; chat++) await send(says(1, CALM[0], { chat }));
  assert.ok(receiver.heldBytes() > 0 && receiver.heldBytes() <= 10_000);
  await send(says(60, DEMAND, { chat: 1 }));
  assert.deepEqual(actions(), HANDOVER);
  assert.match(chatwoot.calls[0].content, /may be incomplete/);
});
