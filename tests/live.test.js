// The live view: typing, shading, stepping back in time, and keeping chats private.
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { LONG_CHAT } from "./support/hosts.js";
import { HOSTILE_TEXTS, asLines, assertAccessible, assertFits, assertWholeLetters, button, chatOf } from "./support/index.js";
import { jsonLines, repoPath, scoreWithCli, shownTurns } from "./support/index.js";
import { assertShows, messageBox, openFile, openLive, row, typeChat, untilTurns } from "./support/live.js";

const DEMOS = jsonLines(readFileSync(repoPath("www/demo-chats.jsonl"), "utf8"));
const TYPED = ["hello", "where is my parcel", "order 8841", "where is my parcel", "let me talk to a human"];
const prefixes = () => scoreWithCli(TYPED.map((_, index) => chatOf(TYPED.slice(0, index + 1))));

test("opens on a scored example, and every example matches the CLI", async (t) => {
  const page = await openLive(t);
  const analyses = scoreWithCli(DEMOS);
  await assertShows(page, analyses[0]);
  for (const [index, { id }] of DEMOS.entries()) {
    await button(page, id).click();
    await assertShows(page, analyses[index]);
  }
});

test("each example shows what its name promises", () => {
  const analyses = Object.fromEntries(scoreWithCli(DEMOS).map((analysis) => [analysis.id, analysis]));
  const promised = { "Repeated request": "repeat", "Asks for a person": "human", Angry: "anger", "Corrects the bot": "wrong", "Polite loop": "stuck", Urgent: "urgent", "In Spanish": "human" };
  for (const [id, reason] of Object.entries(promised)) assert.ok(analyses[id].reasons.some((found) => found.reason === reason), id);
  assert.equal(analyses.Calm.escalate, false);
  const even = analyses["Even attention"];
  assert.ok(even.uniform && even.risk.length > 1, `its alpha is ${even.alpha}`);
  assert.ok(even.escalate);
});

test("a typed chat matches the CLI after every turn, and after undo", async (t) => {
  const page = await openLive(t);
  const analyses = prefixes();
  await button(page, "New chat").click();
  for (const [index, text] of TYPED.entries()) {
    await page.keyboard.type(text);
    await page.keyboard.press("Enter");
    await assertShows(page, analyses[index]);
  }
  await page.getByText(/^Escalates at turn \d.*: the customer /).waitFor();
  await button(page, "Undo").click();
  await assertShows(page, analyses.at(-2));
  await messageBox(page).fill("thanks");
  await button(page, "Send").click();
  await assertShows(page, scoreWithCli([chatOf([...TYPED.slice(0, -1), "thanks"])])[0]);
});

test("a bot's reply is scored as the CLI scores it, and Undo takes back one message at a time", async (t) => {
  const page = await openLive(t);
  const [chat, reply] = [chatOf(TYPED.slice(0, 2)), { role: "bot", text: "Sorry, I didn't get that." }];
  const [before, after] = scoreWithCli([chat, { ...chat, turns: [...chat.turns, reply] }]);
  await typeChat(page, TYPED.slice(0, 2));
  await messageBox(page).fill(reply.text);
  await button(page, "As bot").click();
  await page.getByText(reply.text).waitFor();
  await assertShows(page, after);
  await button(page, "Undo").click();
  await page.getByText(reply.text).waitFor({ state: "detached" });
  await assertShows(page, before);
});

test("Undo brings back a typed chat that was replaced, and removes nothing that is out of sight", async (t) => {
  const page = await openLive(t);
  await typeChat(page, TYPED);
  await openFile(page, "other.json", asLines([chatOf(["a refund", "please"])]));
  await untilTurns(page, 2);
  await typeChat(page, ["second"]);
  await button(page, "Calm").click();
  for (const texts of [["second"], [], TYPED]) {
    await button(page, "Undo").click();
    await untilTurns(page, texts.length);
    assert.deepEqual(await shownTurns(page), texts);
  }
  await page.getByLabel("Show the chat as of turn").fill("1");
  await page.getByText("No cause found up to turn 1").waitFor();
  await button(page, "Undo").click();
  await untilTurns(page, TYPED.length);
  assert.deepEqual(await shownTurns(page), TYPED);
});

test("the scrubber and the replay show the chat as it stood", async (t) => {
  const page = await openLive(t);
  const analyses = prefixes();
  await typeChat(page, TYPED);
  await page.getByLabel("Show the chat as of turn").fill("3");
  await assertShows(page, analyses[2]);
  await page.getByLabel("Show the chat as of turn").press("End");
  await assertShows(page, analyses[4]);

  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  await button(page, "Replay").click();
  for (const analysis of analyses) {
    await assertShows(page, analysis);
    await page.clock.runFor(1100);
  }
  await button(page, "Replay").waitFor();
});

test("the heat map has a row for each prefix", async (t) => {
  const page = await openLive(t);
  const painted = () =>
    page.locator("canvas").evaluate((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      return data.filter((_, index) => index % 4 === 3).map(Boolean).join("");
    });
  await typeChat(page, TYPED.slice(0, 3));
  assert.equal(await painted(), "100110111");
  await button(page, "Undo").click();
  await untilTurns(page, 2);
  assert.equal(await painted(), "1011");
});

test("thresholds re-shade at once, and reset", async (t) => {
  const page = await openLive(t);
  await typeChat(page, TYPED);
  await page.getByText("For Focus and Shift").click();
  await page.getByLabel("Uniformity τa, exact").fill("9");
  await page.locator("[data-uniformity=uniform]").waitFor();
  await page.getByLabel("Context τc threshold").fill("0");
  await page.getByLabel("Variation τv, exact").fill("0");
  const weights = await page.locator("[data-column=switch]").allTextContents();
  assert.deepEqual(weights, ["0.67", "0.67", "0.67", "0.67", "0.00"]);
  await page.getByLabel("Risk, exact").clear();
  await page.getByLabel("Risk, exact").pressSequentially("0.05");
  assert.equal(await page.getByLabel("Risk threshold").inputValue(), "0.05");
  await button(page, "Reset").click();
  await assertShows(page, prefixes().at(-1));
});

test("the uniformity slider reaches past the chat's alpha", async (t) => {
  const page = await openLive(t);
  await openFile(page, "long.json", asLines([LONG_CHAT]));
  await untilTurns(page, 43);
  await page.getByText("For Focus and Shift").click();
  await page.getByLabel("Uniformity τa threshold").press("End");
  await page.locator("[data-uniformity=uniform]").waitFor();
});

test("the last Next and the last Undo keep the focus", async (t) => {
  const page = await openLive(t);
  await openFile(page, "two.jsonl", asLines([chatOf(["one", "two"], "a"), chatOf(["three"], "b")]));
  await untilTurns(page, 2);
  for (const [name, turns] of [["Next", 1], ["Undo", 0]]) {
    await button(page, name).press("Enter");
    await untilTurns(page, turns);
    await page.keyboard.press("Enter");
    assert.deepEqual([await page.locator(":focus").textContent(), await button(page, name).isDisabled()], [name, true]);
  }
});

test("an error goes once the chat moves on", async (t) => {
  const page = await openLive(t);
  for (const [file, example] of [["empty.json", "Calm"], ["bad.safetensors", "Angry"]]) {
    await openFile(page, file, "");
    await page.getByRole("alert").waitFor();
    await button(page, example).click();
    await page.getByRole("alert").waitFor({ state: "detached" });
  }
});

test("hover and the keyboard explain switches, and repeats link both ways", async (t) => {
  const page = await openLive(t);
  await typeChat(page, TYPED);
  await page.getByText("For Focus and Shift").click();
  await page.getByLabel("Context τc threshold").fill("0");
  await row(page, 2).locator("[data-column=switch]").hover();
  assert.match(await row(page, 2).getByRole("tooltip").textContent(), /Context switch: a later turn/);
  await page.mouse.move(0, 0);

  const focused = () => page.locator(":focus").getAttribute("data-turn");
  await row(page, 1).focus();
  for (const [key, turn] of [["ArrowDown", "2"], ["End", "5"], ["ArrowUp", "4"], ["Home", "1"]]) {
    await page.keyboard.press(key);
    assert.equal(await focused(), turn);
    await row(page, turn).getByRole("tooltip").waitFor();
  }
  await page.keyboard.press("Escape");
  await page.getByRole("tooltip").waitFor({ state: "detached" });
  await button(page, "Repeats turn 2").press("Enter");
  assert.equal(await focused(), "2");
  await button(page, "Again in turn 4").click();
  assert.equal(await focused(), "4");
  await button(page, "Go to turn 5").click();
  assert.equal(await focused(), "5");
  assert.equal(await page.getByRole("tooltip").count(), 0, "a click on a link must not cover the chat");
});

test("a long chat opens at its first key turn, and the page stays where it is", async (t) => {
  // Tall enough for a brief of several reasons above the transcript.
  const page = await openLive(t, { viewport: { width: 320, height: 800 } });
  await openFile(page, "long.json", asLines([LONG_CHAT]));
  await untilTurns(page, 43);
  await page.waitForFunction(() => {
    const first = document.querySelector(".tl-top-cause");
    const { x, y } = first.getBoundingClientRect();
    return first.contains(document.elementFromPoint(x + 9, y + 9));
  });
  assert.equal(await page.evaluate("scrollY"), 0);
});

test("words are marked faintly in a turn that hardly mattered", async (t) => {
  const page = await openLive(t);
  const [{ attention, cause }] = scoreWithCli([DEMOS[0]]);
  const faint = await page.locator("[data-turn]").evaluateAll((rows) => rows.map((row) => row.matches(".tl-minor")));
  assert.ok(faint[attention.indexOf(Math.min(...attention))]);
  assert.ok(!faint[cause.indexOf(Math.max(...cause))]);
});

test("hostile text shows as typed, and marks cover whole letters", async (t) => {
  const page = await openLive(t, { viewport: { width: 320, height: 640 } });
  const plain = "hello there, I would like to speak to a human about this";
  const messages = [...HOSTILE_TEXTS, "😤😤😤", "  two  spaces\nand a line ", plain, `👨‍👩‍👧‍👦 e\u0301 ${plain}`];
  await typeChat(page, messages);
  assert.deepEqual(await shownTurns(page), messages);
  const [analysis] = scoreWithCli([chatOf(messages)]);
  await assertShows(page, analysis);

  await assertWholeLetters(page.locator("[data-turn] .tl-text"), messages);
  const marks = await row(page, messages.length).locator("mark").allTextContents();
  const words = messages.at(-1).split(/ |(?=,)/);
  assert.ok(marks.length > 0 && marks.every((mark) => words.includes(mark)), `marked: ${marks}`);

  assert.ok(analysis.unreadable.includes(3));
  assert.equal(await page.getByText("cannot be trusted").count(), analysis.unreadable.length);
  assert.equal(await row(page, 2).locator(".tl-text").evaluate((text) => getComputedStyle(text).direction), "rtl");
  assert.equal(await page.title(), "Turnlight");
  assert.doesNotMatch(await page.locator("#app").innerHTML(), /NaN| style=/);
  await assertFits(page);
});

test("a blank message is ignored, and one past the limit is refused but kept", async (t) => {
  const page = await openLive(t);
  await typeChat(page, []);
  await messageBox(page).fill("  ");
  await messageBox(page).press("Enter");
  await messageBox(page).fill("a ".repeat(50_001));
  await messageBox(page).press("Enter");
  assert.match(await page.getByRole("alert").textContent(), /limit is 100000/);
  assert.equal((await messageBox(page).inputValue()).length, 100_002);
  assert.deepEqual(await shownTurns(page), []);
  assert.doesNotMatch(await page.locator("#app").innerHTML(), /NaN/);
});

test("another view hides the chat without losing it", async (t) => {
  const page = await openLive(t);
  await typeChat(page, TYPED);
  await messageBox(page).fill("half a thought");
  await button(page, "Explore").click();
  await button(page, "New chat").waitFor({ state: "detached" });
  assert.equal(await page.locator("[data-turn], [data-uniformity]").count(), 0);
  await page.goBack();
  assert.equal(await messageBox(page).inputValue(), "half a thought");
  await messageBox(page).press("Enter");
  await untilTurns(page, 6);
  assert.deepEqual(await shownTurns(page), [...TYPED, "half a thought"]);
});

test("once loaded, the page requests nothing and stores nothing", async (t) => {
  const page = await openLive(t);
  const requests = [];
  page.context().on("request", (request) => requests.push(request.url()));
  await typeChat(page, [...TYPED, "see <img src='/pixel.png'>"]);
  await button(page, "Calm").click();
  await untilTurns(page, 5);
  assert.deepEqual(requests, []);
  const stored = await page.evaluate(async () => [
    ...Object.keys(localStorage),
    ...Object.keys(sessionStorage),
    ...(await indexedDB.databases()),
    ...(await caches.keys()),
    ...document.cookie,
    ...location.hash,
  ]);
  assert.deepEqual(stored, []);
});

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds nothing serious in ${colorScheme}, wide or at 320 px`, async (t) => {
    const page = await openLive(t, { colorScheme });
    await assertAccessible(page);
    await typeChat(page, [...TYPED, HOSTILE_TEXTS[2]]);
    await button(page, "Paste…").click();
    await assertAccessible(page);
    await page.setViewportSize({ width: 320, height: 640 });
    await assertAccessible(page);
    await typeChat(page, []);
    await assertAccessible(page);
  });

  test(`text has a contrast of 4.5 on every shade in ${colorScheme}`, async (t) => {
    const page = await openLive(t, { colorScheme });
    const pairs = await page.locator(".tl-cell").first().evaluate((cell) =>
      [0, 1, 2, 3, 4, 5].map((level) => {
        cell.className = `tl-shade-${level}`;
        const { color, backgroundColor } = getComputedStyle(cell);
        return [color, backgroundColor];
      }),
    );
    const linear = (byte) => (byte <= 10 ? byte / 3294.6 : ((byte / 255 + 0.055) / 1.055) ** 2.4);
    const luminance = (colour) =>
      colour.match(/\d+/g).reduce((sum, byte, at) => sum + linear(Number(byte)) * [0.2126, 0.7152, 0.0722][at], 0.05);
    for (const pair of pairs) {
      const [dark, light] = pair.map(luminance).sort((a, b) => a - b);
      assert.ok(light / dark >= 4.5, pair.join(" on "));
    }
  });
}
