import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { customer, openHost } from "./support/element.js";
import { CALM, EAGER_MODEL, FAILING, LONG_CHAT, MODEL_BYTES, hostPage, trainPlainModel } from "./support/hosts.js";
import { HOSTILE_TEXTS, assertAccessible, assertClose, assertFits, assertWholeLetters, chatOf, openPage } from "./support/index.js";
import { repoPath, scoreWithCli, shownTurns, turnlight } from "./support/index.js";

const longChat = (turns) => Array.from({ length: turns }, (_, index) => `My parcel number is ${index}`);

test("it shows the CLI's numbers, the reason and the key turns", async (t) => {
  const { page, chat, call } = await openHost(t);
  await call("setTranscript", chatOf(FAILING));
  const [expected] = scoreWithCli([chatOf(FAILING)]);
  assertClose(await chat.evaluate((element) => element.analysis), expected);
  for (const column of ["attention", "switch", "cause"]) {
    const cells = await chat.locator(`[data-column=${column}]`).allTextContents();
    assertClose(cells.map(Number), expected[column], 0.0051);
  }
  assert.equal(await chat.locator("[data-uniformity]").getAttribute("data-uniformity"), expected.uniform ? "uniform" : "distinct");
  await chat.getByText(`Escalates at turn ${expected.escalate_at}`).waitFor();
  assert.ok((await chat.locator(".tl-top-cause").count()) > 0);
  const { name, id } = JSON.parse(turnlight(["info", "--json"]));
  assert.equal(await chat.locator("[data-model]").textContent(), `Model: ${name}`);
  assert.equal(await chat.locator("[data-model]").getAttribute("title"), id);
  await assertFits(page);
});

test("only what changed is re-scored, and the result is as if scored afresh", async (t) => {
  const { chat, call, events } = await openHost(t);
  const [a, b, c, d] = FAILING;
  const steps = [
    [() => call("setTranscript", chatOf([a, b])), [a, b], 2],
    [() => call("appendTurn", customer(b)), [a, b, b], 1],
    [() => call("setTranscript", chatOf([a, b, b, d])), [a, b, b, d], 1],
    [() => call("setTranscript", chatOf([a, b, c, d])), [a, b, c, d], 2],
    [() => call("setTranscript", chatOf([a, c, d])), [a, c, d], 2],
    [() => call("setTranscript", chatOf([c, d, b])), [a, c, d, b], 1],
    [() => call("appendTurn", customer(a, 7)), [a, c, d, b, a], 1],
    [() => call("appendTurn", customer(c, 7)), [a, c, d, b, c], 1],
    [() => call("deleteTurn", 7), [a, c, d, b], 0],
  ];
  const expected = scoreWithCli(steps.map(([, texts]) => chatOf(texts)));
  for (const [index, [act, texts, rescored]] of steps.entries()) {
    await act();
    assert.deepEqual(await shownTurns(chat), texts);
    assertClose((await events("scored")).at(-1), { type: "scored", analysis: expected[index], rescored });
  }
});

test("a bot's reply re-scores the last turn alone", async (t) => {
  const { call, events } = await openHost(t);
  const [chat, reply] = [chatOf(FAILING), { role: "bot", text: "Sorry, I didn't get that." }];
  await call("setTranscript", chat);
  await call("appendTurn", reply);
  const [analysis] = scoreWithCli([{ ...chat, turns: [...chat.turns, reply] }]);
  assertClose((await events("scored")).at(-1), { type: "scored", analysis, rescored: 1 });
});

test("an identical re-send changes nothing, and a new turn keeps scroll and focus", async (t) => {
  const { chat, call, events } = await openHost(t);
  await call("setTranscript", chatOf(longChat(43)));
  await chat.locator("[data-turn='25']").focus();
  await chat.getByRole("tooltip").waitFor();
  const view = () =>
    chat.evaluate(({ shadowRoot }) => [shadowRoot.querySelector(".tl-scroller").scrollTop, shadowRoot.activeElement.dataset.turn]);
  const [before, scored] = [await view(), await events("scored")];
  assert.ok(before[0] > 0);
  await chat.evaluate(({ shadowRoot }) => {
    const all = { subtree: true, childList: true, attributes: true, characterData: true };
    new MutationObserver(() => (window.mutated = true)).observe(shadowRoot, all);
  });
  await call("setTranscript", chatOf(longChat(43)));
  assert.equal(await chat.evaluate(() => window.mutated), undefined);
  assert.deepEqual([await view(), await events("scored")], [before, scored]);
  await call("appendTurn", { role: "bot", text: "One moment" });
  assert.deepEqual(await view(), before);
  await call("setTranscript", chatOf(longChat(43), "another"));
  assert.ok(await chat.locator(".tl-scroller").evaluate((box) => box.scrollHeight - box.scrollTop - box.clientHeight < 2));
});

test("escalate fires once a chat, and a new id resets everything", async (t) => {
  const { chat, call, events } = await openHost(t);
  for (const text of [...FAILING, ...FAILING]) await call("appendTurn", customer(text), { id: "one" });
  await call("setTranscript", chatOf(CALM, "one"), { complete: true });
  await call("setTranscript", chatOf(FAILING, "one"), { complete: true });
  await call("setTranscript", chatOf(CALM, "two"));
  assert.deepEqual(await shownTurns(chat), CALM);
  await call("setTranscript", chatOf(FAILING), { id: 3 });
  const [{ escalate_at: turn, reason }] = scoreWithCli([chatOf(FAILING)]);
  assert.deepEqual(await events("escalate"), ["one", "3"].map((id) => ({ type: "escalate", id, turn, reason })));
  await call("reset");
  assert.deepEqual(await shownTurns(chat), []);
});

test("several are open at once, and each survives being removed and put back", async (t) => {
  const { page } = await openHost(t, { body: "" });
  await page.evaluate(async (chats) => {
    const elements = chats.map(() => document.querySelector("main").appendChild(document.createElement("turnlight-chat")));
    await Promise.all(elements.map((element, index) => element.setTranscript(chats[index])));
    elements.forEach((element) => element.remove());
    await new Promise((resolve) => setTimeout(resolve));
    document.querySelector("main").append(...elements);
  }, [chatOf(FAILING, "a"), chatOf(CALM, "b")]);
  await page.locator("[data-model]").nth(1).waitFor();
  assert.deepEqual(await shownTurns(page.locator("turnlight-chat").first()), FAILING);
  assert.deepEqual(await shownTurns(page.locator("turnlight-chat").last()), CALM);
});

test("an element that leaves the page can be collected", async (t) => {
  const { page } = await openHost(t, { body: "" });
  await page.evaluate(async (chat) => {
    window.gone = [];
    for (let count = 0; count < 20; count++) {
      const element = document.querySelector("main").appendChild(document.createElement("turnlight-chat"));
      await element.setTranscript(chat);
      element.remove();
      window.gone.push(new WeakRef(element));
    }
  }, chatOf(FAILING));
  await page.requestGC();
  const alive = await page.evaluate(() => window.gone.filter((element) => element.deref()).length);
  assert.ok(alive <= 1, `${alive} of 20 are still held`);
});

test("an agent jumps to the cause of a 43-turn chat by keyboard", async (t) => {
  const { page, chat, call } = await openHost(t);
  await call("setTranscript", LONG_CHAT);
  const jump = chat.getByRole("button", { name: /^Jump to turn.*talk to a human/ }).last();
  const turn = await jump.locator("b").textContent();
  await jump.focus();
  await page.keyboard.press("Enter");
  const row = await chat.locator(`[data-turn='${turn}'].tl-top-cause:focus`).boundingBox();
  assert.ok(row.y > 0 && row.y + row.height <= 560);
  assert.ok((await jump.boundingBox()).y > 0, "the summary stays in sight");
});

test("one button copies a masked note, and a browser that will not copy shows it", async (t) => {
  const { page, chat, call } = await openHost(t, { permissions: ["clipboard-read"] });
  await call("setTranscript", chatOf(["card 4111 1111 1111 1111, mail dana@example.com", FAILING.at(-1)]));
  await chat.getByRole("button", { name: "Copy note" }).click();
  await chat.getByRole("button", { name: "Copied" }).waitFor();
  const note = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(note, /Escalates at turn[^]*let me talk to a human/);
  assert.doesNotMatch(note, /4111|dana@|7946/);

  await page.evaluate(() => {
    document.execCommand = () => false;
    navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
  });
  await chat.getByRole("button", { name: "Copied" }).click();
  assert.equal(await chat.locator(".tl-note").textContent(), note);
});

test("a calm chat gets no cause, and a partial one says so", async (t) => {
  const { chat, call, events } = await openHost(t);
  await call("setTranscript", chatOf(CALM), { complete: false });
  await chat.getByText("No cause found, but not all").waitFor();
  assert.equal(await chat.locator(".tl-top-cause, .tl-key-turn").count(), 0);
  assert.deepEqual(await events("escalate"), []);
  await chat.getByText("The history may be incomplete").waitFor();
  await call("setTranscript", chatOf(["Hello", ...CALM]));
  assert.equal(await chat.getByText("The history may be incomplete").count(), 0);
  await chat.getByText("No clear cause to escalate").waitFor();
});

test("it runs a model from a URL, and never falls back when that fails", async (t) => {
  const files = { "good.safetensors": EAGER_MODEL, "cut.safetensors": MODEL_BYTES.subarray(0, 5000), "login.html": hostPage("") };
  const body = `<turnlight-chat model="missing.safetensors"></turnlight-chat>`;
  const { chat, call, events } = await openHost(t, { body, files, allowErrors: [/404/] });
  await call("setTranscript", chatOf(FAILING));
  for (const url of ["missing.safetensors", "cut.safetensors", "login.html"]) {
    await chat.evaluate((element, url) => element.setAttribute("model", url), url);
    await chat.getByRole("alert").filter({ hasText: `The model ${url} could not be loaded` }).waitFor();
    assert.deepEqual(await shownTurns(chat), FAILING);
    assert.equal(await chat.locator("[data-column], [data-model], [data-uniformity]").count(), 0);
    assert.equal(await chat.evaluate((element) => element.analysis), null);
    assert.match((await events("failure")).at(-1).message, new RegExp(url));
  }
  assert.deepEqual(await events("scored"), []);
  await chat.evaluate((element) => element.setAttribute("model", "good.safetensors"));
  await chat.getByText("Model: eager").waitFor();
  assert.deepEqual((await events("escalate")).map(({ turn }) => turn), [1]);
});

test("a model without attention shows no columns and no badge", async (t) => {
  const body = `<turnlight-chat model="plain.safetensors"></turnlight-chat>`;
  const { page, chat, call } = await openHost(t, { body, files: { "plain.safetensors": trainPlainModel() } });
  await call("setTranscript", chatOf(FAILING));
  await chat.getByRole("button", { name: "Copy note" }).waitFor();
  assert.equal(await chat.locator(".tl-heading, .tl-cell, [data-uniformity]").count(), 0);
  await assertAccessible(page);
});

test("it says when the engine is missing", async (t) => {
  const { chat, call } = await openHost(t, { files: { "turnlight-wasm_bg.wasm": hostPage("Sign in") } });
  await chat.getByRole("alert").filter({ hasText: "engine could not be loaded" }).waitFor();
  await assert.rejects(call("setTranscript", chatOf(CALM)), /engine could not be loaded/);
});

test("bad input is refused by name, shown, and never leaves another chat in its place", async (t) => {
  const { chat, call } = await openHost(t);
  await call("setTranscript", chatOf(CALM), null);
  const cases = [
    [["setTranscript", { rows: 1 }, { id: "chat" }], /could not be read/],
    [["setTranscript", undefined, { id: "chat" }], /empty/],
    [["setTranscript", chatOf(CALM), { compleet: true }], /compleet/],
    [["appendTurn", { role: "narrator", text: "hi" }], /"role" must be customer, bot or agent/],
    [["appendTurn", customer("a".repeat(100_001))], /limit is 100000/],
  ];
  for (const [args, message] of cases) {
    await assert.rejects(call(...args), message);
    assert.match(await chat.getByRole("alert").textContent(), message);
    assert.deepEqual(await shownTurns(chat), CALM);
  }
  await call("setTranscript", chatOf(CALM));
  assert.equal(await chat.getByRole("alert").count(), 0);
  await assert.rejects(call("setTranscript", chatOf(longChat(1001), "next")), /limit is 1000/);
  assert.deepEqual(await shownTurns(chat), []);
});

test("a long chat is scored in slices, and gives way to the next one", async (t) => {
  const { chat, events } = await openHost(t);
  await chat.evaluate(async (element, [long, next]) => {
    await element.reset();
    const scoring = element.setTranscript(long);
    await new Promise((resolve) => setTimeout(resolve));
    await Promise.all([scoring, element.setTranscript(next)]);
  }, [chatOf(longChat(1000), "long"), chatOf(CALM, "next")]);
  assert.deepEqual(await shownTurns(chat), CALM);
  assert.deepEqual((await events("scored")).map(({ analysis }) => analysis.id).filter(Boolean), ["next"]);
});

test("it reads the vendors' formats as the CLI does", async (t) => {
  const { chat, call } = await openHost(t);
  for (const name of ["zendesk-ticket-conversation.json", "intercom-conversation.json", "messages.csv"]) {
    const path = repoPath("crates/transcript/tests/samples", name);
    await call("setTranscript", readFileSync(path, "utf8"), { id: name });
    const expected = { ...JSON.parse(turnlight(["score", path, "--json"])), id: name };
    assertClose(await chat.evaluate((element) => element.analysis), expected);
  }
  const pasted = "Ana: where is my bag\nHelper: Which flight?\nAna: LW482";
  await assert.rejects(call("setTranscript", pasted), /"Ana", "Helper".*options `customer` and `bot`/);
  await call("setTranscript", pasted, { customer: "Ana", bot: "Helper" });
  assert.deepEqual(await shownTurns(chat), ["where is my bag", "LW482"]);
});

test("the host's styles stay out, and the theme comes in", async (t) => {
  const css = `html { font-size: 5px } * { color: lime !important; text-transform: uppercase; letter-spacing: 9px }
    turnlight-chat { --tl-text: rgb(1, 2, 3); --tl-font: serif }`;
  const { chat, call } = await openHost(t, { css, body: `<turnlight-chat theme="dark"></turnlight-chat>` });
  await call("setTranscript", chatOf(CALM));
  const style = await chat.locator("[data-turn] .tl-text").first().evaluate((text) => {
    const { color, textTransform, letterSpacing, fontSize, fontFamily, colorScheme } = getComputedStyle(text);
    return [color, textTransform, letterSpacing, fontSize, fontFamily, colorScheme];
  });
  assert.deepEqual(style, ["rgb(1, 2, 3)", "none", "normal", "14px", "serif", "dark"]);
});

for (const colorScheme of ["light", "dark"]) {
  test(`hostile text shows as typed, and axe finds nothing, in ${colorScheme}`, async (t) => {
    const { page, chat, call } = await openHost(t, { colorScheme });
    await call("setTranscript", chatOf(FAILING, "first"), { complete: false });
    await assertAccessible(page);
    const texts = [...HOSTILE_TEXTS, `<b>let me talk to a human</b> ${"x".repeat(5000)}`];
    await call("setTranscript", chatOf(texts));
    await assertWholeLetters(chat.locator("[data-turn] .tl-text"), texts);
    assert.equal(await chat.locator("script, img").count(), 0);
    await chat.getByText(/The model cannot read \d+ turns/).waitFor();
    for (const part of [".tl-desk", ".tl-scroller"]) {
      assert.ok(await chat.locator(part).evaluate((box) => box.scrollWidth <= box.clientWidth), part);
    }
    await assertAccessible(page);
  });

  test(`the example desk works, in ${colorScheme}`, async (t) => {
    const page = await openPage(t, { path: "desk/", colorScheme });
    await page.getByRole("log").getByText("chat 1041").waitFor();
    await assertAccessible(page);
    await page.getByRole("button", { name: "Opening hours" }).click();
    await page.getByText("No clear cause").waitFor();
    await page.getByRole("textbox", { name: "Message" }).fill("let me talk to a human");
    await page.keyboard.press("Enter");
    await page.getByRole("log").getByText("chat 1042, turn 3").waitFor();
  });
}
