// The report on a large file, in the command and in the page.
import { execFileSync } from "node:child_process";
import { ourSite, withPage } from "../browser.js";
import { whole, within } from "../figures.js";
import { CHATS, CLI, count, cycle, onTwoCores, writeChats } from "../setup.js";

async function seconds(work) {
  const started = performance.now();
  await work();
  return (performance.now() - started) / 1e3;
}

/** Copies of a request count once in finding topics, so each chat's turns end in a word of its own. */
function distinct(chat, index) {
  const word = String(index).replace(/\d/g, (digit) => "abcdefghij"[digit]);
  return { ...chat, turns: chat.turns.map((turn) => ({ ...turn, text: `${turn.text} ${word}` })) };
}

export default async function report() {
  const chats = cycle(CHATS, count(20_000, 300)).map(distinct);
  const file = writeChats("report.jsonl", chats);
  const { url } = await ourSite();
  const command = await seconds(() => execFileSync(...onTwoCores(CLI, ["report", file]), { stdio: ["ignore", "ignore", "inherit"] }));
  const shown = await withPage(async (page) => {
    await page.goto(`${url}#explore`);
    const input = await page.getByLabel("Open chats").elementHandle();
    return seconds(async () => {
      await input.setInputFiles(file);
      await page.locator(".tl-report-totals").waitFor({ timeout: 180_000 });
    });
  });
  return {
    rows: [
      within(`\`report\`, ${whole(chats.length)} chats`, command, "s", { must: 5 }),
      within(`Explore's report, ${whole(chats.length)} chats`, shown, "s", { must: 15 }),
    ],
    note: "Report: one run each, from the file to the finished report.",
  };
}
