// The longest main-thread task while a large file opens.
import { statSync } from "node:fs";
import { ourSite, scoredTurn, withPage } from "../browser.js";
import { figure, whole, within } from "../figures.js";
import { CHATS, count, cycle, writeChats } from "../setup.js";
import { spansDuring } from "../trace.js";

/** `done` lists selectors, each with a pattern for its text, that all match once the file is open. */
const VIEWS = [
  {
    name: "Live",
    path: "",
    label: "Open file…",
    chats: count(50_000, 300),
    done: (chats) => [[`.tl-file input[max='${chats}']`, ""], [scoredTurn(1), ""]],
  },
  {
    name: "Explore",
    path: "#explore",
    label: "Open chats",
    chats: count(10_000, 300),
    done: (chats) => [[".tl-report-totals dd", `^${chats}$`]],
  },
];

/** In the page. Playwright's own waiting would add tasks to the thread that is being measured. */
async function untilOpen(done) {
  const pause = () => new Promise((resolve) => setTimeout(resolve, 250));
  const matches = ([selector, pattern]) => {
    const element = document.querySelector(selector);
    return element && new RegExp(pattern).test(element.textContent);
  };
  const deadline = performance.now() + 180_000;
  while (!done.every(matches)) {
    if (performance.now() > deadline) throw new Error("the file did not open");
    await pause();
  }
  await pause();
  performance.mark("to");
}

export default async function open() {
  const { url } = await ourSite();
  const rows = [];
  for (const { name, path, label, chats, done } of VIEWS) {
    for (const [format, ending] of [["JSON Lines", "jsonl"], ["CSV", "csv"]]) {
      const file = writeChats(`large.${ending}`, cycle(CHATS, chats));
      const [{ tasks }] = await withPage(async (page) => {
        await page.goto(url + path);
        const input = await page.getByLabel(label).elementHandle();
        await input.evaluate(() => addEventListener("change", () => performance.mark("from"), { capture: true, once: true }));
        return spansDuring(page, async () => {
          await input.setInputFiles(file);
          await page.evaluate(untilOpen, done(chats));
        });
      });
      const what = `Longest task, ${name}, ${whole(chats)} chats as ${format} (${figure(statSync(file).size / 1e6, "MB")})`;
      rows.push(within(what, tasks.reduce((a, b) => Math.max(a, b)), "ms", { must: 50 }));
    }
  }
  return { rows, note: "Longest task: one opening each, in a fresh profile, from choosing the file until it is shown." };
}
