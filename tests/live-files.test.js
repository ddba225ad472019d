// Files, pastes and other models in the live view.
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { gzipSync } from "node:zlib";
import { trainPlainModel } from "./support/hosts.js";
import { HOSTILE_TEXTS, asLines, assertAccessible, assertClose, assertWholeLetters, button, chatOf, choose } from "./support/index.js";
import { jsonLines, repoPath, scoreWithCli, scratch, shownTurns, turnlight } from "./support/index.js";
import { assertShows, messageBox, openFile, openLive, typeChat, untilTurns } from "./support/live.js";

const CHATS = [chatOf(["refund", "refund please"], "first"), chatOf(["get me a human"], "second")];
const alertWith = (page, hasText) => page.getByRole("alert").filter({ hasText }).waitFor();

async function paste(page, text) {
  await page.context().grantPermissions(["clipboard-read", "clipboard-write"]);
  await page.evaluate((text) => navigator.clipboard.writeText(text), text);
  await page.keyboard.press("ControlOrMeta+V");
}

test("a file of many chats can be paged through, and its bad lines are named", async (t) => {
  const page = await openLive(t);
  const lines = [asLines([CHATS[0]]), "{broken", asLines([{ ...CHATS[0], causes: [7] }, CHATS[1]])];
  await openFile(page, "chats.jsonl.gz", gzipSync(lines.join("\n")));
  await alertWith(page, /line 2.*broken JSON.*line 3.*turn 7/s);
  const analyses = scoreWithCli(CHATS);
  await assertShows(page, analyses[0]);
  await button(page, "Next").click();
  await assertShows(page, analyses[1]);
  await page.getByLabel("Chat to show").selectOption({ label: "first" });
  await assertShows(page, analyses[0]);
  await assertAccessible(page);
  await button(page, "Close file").click();
  await button(page, "Calm").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
});

test("a file that cannot be read is refused by name, and the chat stays", async (t) => {
  const page = await openLive(t);
  const before = await shownTurns(page);
  for (const [name, contents, error] of [
    ["empty.jsonl", "", /empty\.jsonl.*empty/],
    ["other.json", '{"colour": "red"}', /other\.json.*unknown format/],
    ["long.jsonl", asLines([chatOf(Array(1001).fill("hi"))]), /long\.jsonl.*limit is 1000/],
    ["posts.jsonl", asLines([{ label: "a", text: "A post." }]), /posts\.jsonl holds documents/],
  ]) {
    await openFile(page, name, contents);
    await alertWith(page, error);
  }
  assert.deepEqual(await shownTurns(page), before);
});

test("a dropped chat is scored until a person takes over", async (t) => {
  const page = await openLive(t);
  const turns = [["customer", "human please"], ["bot", "One moment."], ["agent", "Hi, I'm Noor."], ["customer", "finally"]];
  const dataTransfer = await page.evaluateHandle((contents) => {
    const data = new DataTransfer();
    data.items.add(new File([contents], "chat.json"));
    return data;
  }, asLines([{ turns: turns.map(([role, text]) => ({ role, text })) }]));
  await messageBox(page).dispatchEvent("drop", { dataTransfer });
  await page.getByRole("row", { name: /finally.*Not scored/ }).waitFor();
  assert.deepEqual(await shownTurns(page), ["human please"]);
});

test("a file that misses the drop zone does not replace the page", async (t) => {
  const page = await openLive(t);
  const refused = await page.getByRole("banner").evaluate((bar) => {
    const dataTransfer = new DataTransfer();
    dataTransfer.items.add(new File(["{}"], "chat.json"));
    return !bar.dispatchEvent(new DragEvent("dragover", { dataTransfer, bubbles: true, cancelable: true }));
  });
  assert.ok(refused);
});

test("a pasted transcript opens, asking who the customer is; a pasted message stays a message", async (t) => {
  const page = await openLive(t);
  await paste(page, "Ana: my card was declined\nMika: Which card?\nAna: the blue one\nMika: Thanks.");
  await page.getByText("Who is the customer?").waitFor();
  await assertAccessible(page);
  await button(page, "Ana").click();
  await untilTurns(page, 2);
  assert.deepEqual(await shownTurns(page), ["my card was declined", "the blue one"]);

  await button(page, "New chat").click();
  await paste(page, "Order: 1234\nName: Jo");
  assert.equal(await messageBox(page).inputValue(), "Order: 1234\nName: Jo");
  await paste(page, asLines([CHATS[1]]));
  await untilTurns(page, 1);
  assert.deepEqual(await shownTurns(page), ["get me a human"]);

  await button(page, "Paste…").click();
  await page.getByLabel("Paste a transcript").fill("Ana: hello\nMika: Hi!\nAna: a person\nNoor: I'm here.\nAna: good");
  await button(page, "Score it").click();
  await page.getByRole("combobox", { name: "Ana" }).selectOption("Customer");
  await page.getByRole("combobox", { name: "Noor" }).selectOption("Human agent");
  await button(page, "Continue").click();
  await untilTurns(page, 2);
  assert.deepEqual(await shownTurns(page), ["hello", "a person"]);
});

test("a paste in the message box never replaces a typed chat", async (t) => {
  const page = await openLive(t);
  await typeChat(page, ["where is my bag"]);
  const texts = ["please ring me back\nContact: 07700 900123", "Customer: hi\nBot: Pardon?\nCustomer: my bag"];
  for (const text of texts) {
    await paste(page, text);
    await page.keyboard.press("Enter");
  }
  await untilTurns(page, 3);
  assert.deepEqual(await shownTurns(page), ["where is my bag", ...texts]);
});

test("a large CSV file shows its progress, on a dark track in dark mode", async (t) => {
  const page = await openLive(t, { colorScheme: "dark" });
  const rows = Array.from({ length: 100_000 }, (_, row) => `${row >> 2},user,message ${row}`);
  const track = page.waitForFunction(() => {
    const bar = document.querySelector("progress");
    return bar && getComputedStyle(bar).backgroundColor;
  });
  await openFile(page, "large.csv", `chat,role,text\n${rows.join("\n")}`);
  assert.equal(await (await track).jsonValue(), "rgb(42, 52, 65)");
  await page.getByText("message 3", { exact: true }).waitFor({ timeout: 120_000 });
});

test("a long chat is scored in slices to the same numbers, and follows its end", async (t) => {
  const page = await openLive(t);
  const written = jsonLines(readFileSync(repoPath("data/support-chats.jsonl"), "utf8"));
  const chat = { turns: written.flatMap(({ turns }) => turns).slice(0, 215) };
  await openFile(page, "long.json", asLines([chat]));
  await assertShows(page, scoreWithCli([chat])[0]);
  await page.locator("[data-turn='1']").focus();
  await messageBox(page).fill("one more");
  await messageBox(page).press("Enter");
  await page.waitForFunction(() => {
    const { x, y } = document.querySelector("[data-turn='216']")?.getBoundingClientRect() ?? { x: 0, y: 0 };
    return document.elementFromPoint(x + 9, y + 9)?.closest("[data-turn='216']");
  });
});

test("a broken model is refused with the reason, and the running one is kept", async (t) => {
  const page = await openLive(t);
  const model = readFileSync(repoPath("crates/model/bundled.safetensors"));
  await openFile(page, "cut.safetensors", model.subarray(0, 5000), "Open model…");
  await alertWith(page, /cut\.safetensors.*truncated.*still running/);
  await openFile(page, "page.safetensors", "<!doctype html><h1>Not found</h1>");
  await alertWith(page, /page\.safetensors.*HTML page/);
  const before = await shownTurns(page);
  await openFile(page, "ours.safetensors", model, "Open model…");
  await page.getByText("Model: ours.safetensors").waitFor();
  assert.equal(await page.getByRole("alert").count(), 0);
  assert.deepEqual(await shownTurns(page), before);
});

test("no view offers what the model does not have", async (t) => {
  const page = await openLive(t);
  await openFile(page, "plain.safetensors", trainPlainModel(), "Open model…");
  await page.getByText("Model: plain.safetensors").waitFor();
  await page.locator("[data-column], [data-uniformity], canvas").first().waitFor({ state: "detached" });
  await assertAccessible(page);

  await button(page, "Explore").click();
  await button(page, "Try the demo chats").click();
  await button(page, "Chats and figures").click();
  await page.getByRole("combobox", { name: "Risk" }).waitFor();
  assert.equal(await page.getByRole("combobox", { name: /Reason|Focus/ }).count(), 0);

  await button(page, "Studio").click();
  await button(page, "Make a study").click();
  await choose(page, "Open a file of chats", { "chats.jsonl": readFileSync(repoPath("data/support-chats.jsonl")).subarray(0, 60_000) });
  const methods = page.getByRole("group", { name: "Methods to compare" }).locator("label");
  assert.deepEqual(await methods.allTextContents(), ["Latest turn (control)", "Random (control)"]);
  await page.getByLabel("Random").uncheck();
  await page.getByLabel("Fewest turns").fill("1");
  await button(page, "Make the study").click();
  await page.getByRole("definition").filter({ hasText: /^Latest turn \(control\)$/ }).waitFor();
});

for (const [preset, cells] of [["eeap2", 2], ["ep", 0]]) {
  test(`the ${preset} document model classifies pasted text, and says what it left unread`, async (t) => {
    const folder = scratch();
    const topics = { sport: "The team won the match. Fans cheered the goal.", food: "Bake the bread. Add salt and butter." };
    const documents = Object.entries(topics).flatMap(([label, text]) =>
      Array.from({ length: 20 }, (_, copy) => ({ id: `${label}-${copy}`, label, text: `${text} Note ${copy}.` })),
    );
    const model = join(folder, "topics.safetensors");
    writeFileSync(join(folder, "topics.jsonl"), asLines(documents));
    turnlight(["train", "topics.jsonl", "--preset", preset, "--out", model], { cwd: folder });

    const page = await openLive(t);
    await typeChat(page, ["where is my bag"]);
    await messageBox(page).fill("not sent yet");
    await openFile(page, "topics.safetensors", readFileSync(model), "Open model…");
    const box = page.getByRole("textbox", { name: "Document" });
    await box.fill(topics.food);
    const input = asLines([{ text: topics.food }]);
    const [scored] = jsonLines(turnlight(["score", "-", "--json", "--model", model], { input }));
    await page.getByText(`Predicted class: ${scored.label}`).waitFor();
    const sentences = await page.locator("[data-sentence] .tl-text").allTextContents();
    assert.deepEqual(sentences.map((sentence) => sentence.trim()), ["Bake the bread.", "Add salt and butter."]);
    const weights = (await page.locator("[data-column=attention]").allTextContents()).map(Number);
    assert.equal(weights.length, cells);
    assertClose(weights, scored.attention, 0.0052);
    await assertAccessible(page);

    await box.fill(HOSTILE_TEXTS[0]);
    await assertWholeLetters(page.locator("[data-sentence] .tl-text"), [HOSTILE_TEXTS[0]]);

    await openFile(page, "topics.jsonl", asLines(documents));
    await button(page, "Next").click();
    assert.equal(await box.inputValue(), documents[1].text);
    await openFile(page, "essay.txt", `${topics.sport} `.repeat(2000));
    await page.getByText(/left \d+ characters unread/).waitFor();

    assert.equal(await box.inputValue(), "");
    const pasted = `${topics.food} `.repeat(2000);
    await box.fill("Note.");
    await page.keyboard.insertText(` ${pasted}`);
    await page.locator("[data-sentence='2']").getByText("Bake").waitFor();
    assert.equal(await box.getAttribute("placeholder").then((words) => parseInt(words.match(/\d+/))), 6 + pasted.length);

    await box.fill("my own words");
    await button(page, "Use the bundled model").click();
    assert.equal(await messageBox(page).inputValue(), "not sent yet");
    assert.deepEqual(await shownTurns(page), ["where is my bag"]);
    await openFile(page, "topics.safetensors", readFileSync(model), "Open model…");
    assert.equal(await box.inputValue(), "my own words");
  });
}
