// The Scorer in Node, which runs the same wasm as a browser.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import initAlone, * as alone from "../pkg/scorer.js";
import startRaw, { RawScorer } from "../pkg/turnlight-wasm.js";
import init, { Model, Scorer } from "../pkg/turnlight.js";
import { CALM, EAGER_MODEL, FAILING, MODEL_BYTES } from "./support/hosts.js";
import { HOSTILE_TEXTS, assertClose, chatOf, jsonLines, repoPath, scoreWithCli, scratch, turnlight } from "./support/index.js";

function score(texts, options) {
  const scorer = new Scorer(options);
  const analysis = texts.map((text) => scorer.push(text)).at(-1);
  scorer.free();
  return analysis;
}

test("a Scorer needs init, and a failed init can be tried again", async () => {
  assert.throws(() => new Scorer(), /await init\(\)/);
  await assert.rejects(init({ wasm: new Uint8Array(8) }), /engine could not be loaded/);
  await init();
  assert.deepEqual(new Scorer().analysis().risk, []);
});

test("turnlight/scorer needs init too, names the file that failed, and then scores as the main entry does", async () => {
  assert.throws(() => new alone.Scorer(), /await init\(\)/);
  await assert.rejects(initAlone({ wasm: repoPath("pkg/turnlight-wasm_bg.wasm") }), /engine could not be loaded.*another build/);
  await assert.rejects(initAlone({ model: "missing.safetensors" }), /missing.safetensors could not be loaded: ENOENT/);
  assert.throws(() => alone.Model.bundled(), /await init\(\)/);
  const eager = await alone.Model.load(EAGER_MODEL);
  assert.equal(new alone.Scorer({ model: eager }).push(CALM[0]).escalate, true);

  await Promise.all([init(), initAlone()]);
  assert.deepEqual(alone.Model.bundled().info, Model.bundled().info);
  alone.Model.bundled().free();
  const [small, whole] = [new alone.Scorer(), new Scorer()];
  for (const text of [...FAILING, ...HOSTILE_TEXTS]) {
    assertClose(small.push(text), whole.push(text));
    assertClose(small.reply("Sorry, I didn't get that."), whole.reply("Sorry, I didn't get that."));
  }
  assert.throws(() => new Scorer({ model: eager }), /same entry/);
});

test("native equals wasm, field for field, within 1e-4", async () => {
  await init();
  const written = jsonLines(readFileSync(repoPath("data/support-chats.jsonl"), "utf8")).filter((_, index) => index % 5 === 0);
  const chats = [...written, chatOf(HOSTILE_TEXTS), chatOf(["", " "])].map(({ id, turns }) => ({
    id,
    turns: turns.filter(({ role }) => role === "customer"),
  }));
  const native = scoreWithCli(chats);
  assert.ok(native.some(({ escalate }) => escalate) && native.some(({ escalate }) => !escalate));
  for (const [index, { id, turns }] of chats.entries()) {
    const analysis = score(turns.map(({ text }) => text), { id });
    assertClose(analysis, native[index], 1e-4, id);
    assert.deepEqual(analysis, JSON.parse(JSON.stringify(analysis)), "it is plain data");
  }
});

test("replies are scored as the CLI scores them", async () => {
  await init();
  const said = ["Hello!", FAILING[0], "See My account.", FAILING[2], "Sorry, I didn't get that.", "Please rephrase."];
  const turns = said.map((text) => ({ role: FAILING.includes(text) ? "customer" : "bot", text }));
  const id = "c😀1";
  const expected = scoreWithCli(turns.map((_, index) => ({ id, turns: turns.slice(0, index + 1) })));
  const scorer = new Scorer({ id });
  assertClose(turns.map(({ role, text }) => (role === "bot" ? scorer.reply(text) : scorer.push(text))), expected);
  assert.throws(() => scorer.reply(null), /reply\(\) takes the text as a string/);
});

test("the types name every field of an analysis", async () => {
  await init();
  const declared = /interface Analysis \{[^]*?\n\}/.exec(readFileSync(repoPath("pkg/turnlight.d.ts"), "utf8"))[0];
  assert.deepEqual(declared.match(/(?<=^ {2})\w+(?=:)/gm), Object.keys(new Scorer().analysis()));
});

/** Runs a module in a Node whose wasm may have only 48 MB, and returns the JSON that it prints. */
function withLittleMemory(script) {
  const prelude = `
    import init, { Scorer } from ${JSON.stringify(pathToFileURL(repoPath("pkg/turnlight.js")))};
    import { Session } from ${JSON.stringify(pathToFileURL(repoPath("pkg/session.js")))};
    await init();
    const failureOf = (act) => { try { act(); } catch (error) { return error.message; } };`;
  const flags = ["--wasm-max-mem-pages=768", "--input-type=module", "--eval", prelude + script];
  return JSON.parse(execFileSync(process.execPath, flags, { encoding: "utf8" }));
}

test("out of memory, a Scorer says so, keeps its chat, and works again once others are freed", () => {
  const [tooLong, tooMany, turns] = withLittleMemory(`
    const first = new Scorer();
    first.push("where is my bag");
    const tooLong = failureOf(() => first.push("a b ".repeat(25_000)));
    const scorers = [];
    const tooMany = failureOf(() => { for (;;) scorers[scorers.push(new Scorer()) - 1].push("where is my bag now? ".repeat(10)); });
    scorers.forEach((scorer) => scorer.free());
    console.log(JSON.stringify([tooLong, tooMany, first.push("a person please").risk.length]));
    first.free();`);
  assert.match(tooLong, /^Turnlight is out of memory/);
  assert.match(tooMany, /^Turnlight is out of memory/);
  assert.equal(turns, 2);
});

test("a text of more tokens than its length suggests is refused in time too", () => {
  const failures = withLittleMemory(`
    const growing = (word) => failureOf(() => {
      const scorer = new Scorer();
      for (let words = 100; ; words *= 1.2) scorer.truncate(0), scorer.push(word.repeat(words));
    });
    console.log(JSON.stringify(["xqzjvkwqxqzjvkwq ", "XQ "].map(growing)));`);
  for (const failure of failures) assert.match(failure, /^Turnlight is out of memory/);
});

test("if wasm stops in mid-call for want of memory, a session says so and starts afresh", () => {
  const { message, turns, incomplete } = withLittleMemory(`
    const session = new Session({ onchange() {}, onevent() {}, onstop() {} });
    await session.reset();
    const message = await session.appendTurn({ role: "customer", text: "a b ".repeat(25_000) }).catch((error) => error.message);
    await session.appendTurn({ role: "customer", text: "ok" });
    const { risk, incomplete } = session.analysis;
    console.log(JSON.stringify({ message, turns: risk.length, incomplete }));`);
  assert.match(message, /out of memory/);
  assert.deepEqual([turns, incomplete], [1, true]);
});

test("a Scorer whose call is cut short says why, and can still be freed", async (t) => {
  await init();
  const scorer = new Scorer();
  t.mock.method(RawScorer.prototype, "push", () => {
    throw new WebAssembly.RuntimeError("unreachable");
  });
  assert.throws(() => scorer.push("hi"), /out of memory.*has been freed/);
  scorer.free();
  assert.throws(() => scorer.analysis(), /has been freed/);
});

test("truncate steps back, and earlier results are left alone", async () => {
  await init();
  const scorer = new Scorer();
  const results = FAILING.map((text) => scorer.push(text));
  assert.deepEqual(scorer.truncate(2 ** 32), results.at(-1));
  assert.deepEqual(scorer.truncate(2), results[1]);
  assertClose(scorer.push(FAILING[2]), results[2]);
});

test("a model loads from a path, a URL or bytes, and outlives its handle", async () => {
  const path = join(scratch(), "eager.safetensors");
  writeFileSync(path, EAGER_MODEL);
  const info = JSON.parse(turnlight(["info", "--json", "--model", path]));
  const [expected] = scoreWithCli([chatOf([CALM[0]])], ["--model", path]);
  assert.equal(expected.escalate, true);
  for (const source of [path, pathToFileURL(path), EAGER_MODEL, new Response(EAGER_MODEL)]) {
    const model = await Model.load(source);
    assertClose(model.info, info);
    const scorer = new Scorer({ model, id: "chat" });
    model.free();
    assertClose(scorer.push(CALM[0]), expected);
    assert.throws(() => new Scorer({ model }), /freed/);
  }
});

test("bad input gets an error that names it, and the Scorer carries on", async () => {
  await assert.rejects(Model.load("missing.safetensors"), /missing.safetensors could not be loaded: ENOENT/);
  await assert.rejects(Model.load(MODEL_BYTES.subarray(0, 5000)), /model could not be loaded: \w/);
  await assert.rejects(Model.load(Buffer.from("<!doctype html><title>Sign in</title>")), /HTML|web page/);
  await assert.rejects(Model.load(7), /expected a URL/);
  assert.throws(() => new Scorer(Model.bundled()), /new Scorer\(\{ model/);
  assert.throws(() => new Scorer({ model: "model.safetensors" }), /Model.load/);
  assert.throws(() => new Scorer({ id: 7 }), /`id` must be a string/);

  const scorer = new Scorer();
  for (const text of [undefined, null, 7, { text: "hi" }]) assert.throws(() => scorer.push(text), TypeError);
  for (const turns of [-1, 0.5, "1"]) assert.throws(() => scorer.truncate(turns), RangeError);
  assert.throws(() => scorer.push("a".repeat(100_001)), /100,?000/);
  assert.equal(scorer.push("half an emoji \ud83d").risk.length, 1);
  scorer.free();
  scorer.free();
  assert.throws(() => scorer.push("hi"), /has been freed/);
});

test("10,000 Scorers opened and freed leave memory flat", async () => {
  await init();
  const { memory, __wbindgen_externrefs: handles } = await startRaw();
  const churn = (chats) => {
    for (let chat = 0; chat < chats; chat++) score(["where is my bag", "a person please"]);
    return [memory.buffer.byteLength, handles.length];
  };
  assert.deepEqual(churn(200), churn(10_000));
});
