// From a new turn to its frame, in the live view and in the element.
import { ourSite, scoredTurn, withPage } from "../browser.js";
import { duration, median, percentile } from "../figures.js";
import { CHATS, cycle, longChat, withoutReplies, writeChats } from "../inputs.js";
import { count } from "../setup.js";
import { spansDuring } from "../trace.js";

const TEXTS = CHATS.flatMap((chat) => withoutReplies(chat).messages).map(({ text }) => text);

/** In the page: marks the end of the first frame that has `selector` in it. */
function watchForPaint(selector) {
  const root = document.querySelector("turnlight-chat")?.shadowRoot ?? document;
  window.painted = new Promise((resolve, reject) => {
    const { port1, port2 } = new MessageChannel();
    port1.onmessage = () => resolve(void performance.mark("to"));
    const observer = new MutationObserver(() => {
      if (!root.querySelector(selector)) return;
      observer.disconnect();
      // A message sent from a frame's callback arrives once that frame is painted.
      requestAnimationFrame(() => port2.postMessage(0));
    });
    observer.observe(root, { childList: true, subtree: true, attributes: true });
    setTimeout(() => reject(new Error("the turn was not shown")), 30_000);
  });
}

async function liveView(page, url, chat) {
  await page.goto(url);
  await page.getByLabel("Open file…").setInputFiles(writeChats("long.jsonl", [{ chat }]));
  await page.evaluate(() => addEventListener("keydown", ({ key }) => key === "Enter" && performance.mark("from"), true));
  return {
    prepare: (text) => page.getByLabel("Customer message").fill(text),
    send: () => page.keyboard.press("Enter"),
    undo: () => page.locator(".tl-composer button", { hasText: "Undo" }).click(),
  };
}

async function element(page, url, chat) {
  await page.goto(`${url}blank.html`);
  const host = await page.evaluateHandle(async (chat) => {
    await import("./element.js");
    const host = document.body.appendChild(document.createElement("turnlight-chat"));
    host.style.height = "95vh";
    await host.setTranscript(chat);
    return host;
  }, chat);
  const append = (host, text) => {
    performance.mark("from");
    return host.appendTurn({ id: "new", role: "customer", text });
  };
  return { send: (text) => host.evaluate(append, text), undo: () => host.evaluate((host) => host.deleteTurn("new")) };
}

async function measure(page, url, open, turns) {
  const { prepare, send, undo } = await open(page, url, longChat(turns - 1).chat);
  const shown = (turn, state) => page.locator(scoredTurn(turn)).first().waitFor({ state });
  await shown(turns - 1, "attached");
  return spansDuring(page, async () => {
    for (const text of cycle(TEXTS.toReversed(), count(20, 3))) {
      await prepare?.(text);
      // Lets the frames of the undo and the typing pass.
      await page.waitForTimeout(50);
      await page.evaluate(watchForPaint, scoredTurn(turns));
      await send(text);
      await page.evaluate(() => window.painted);
      await undo();
      await shown(turns, "detached");
    }
  });
}

export default async function paint() {
  const { url } = await ourSite();
  const rows = [];
  for (const [view, open] of [["Live", liveView], ["The element", element]]) {
    for (const turns of [43, count(430, 60)]) {
      const spans = await withPage((page) => measure(page, url, open, turns));
      const work = spans.map(({ tasks }) => tasks.reduce((sum, task) => sum + task));
      rows.push([`${view}, turn ${turns}`, duration(median(work)), duration(percentile(work, 0.95))]);
    }
  }
  return { title: "Painting a new turn", columns: ["Median", "95th percentile"], rows };
}
