// `turnlight score` on a large file, against our own browser figure.
import { execFileSync } from "node:child_process";
import { ourSite, startSide } from "../browser.js";
import { interleave, versus, whole } from "../figures.js";
import { CLI, count, cycle, onTwoCores, turnsIn, writeChats } from "../setup.js";
import { SAMPLE, warm, warmUp } from "./push.js";

export default async function score() {
  const chats = cycle(SAMPLE, count(100_000, 500));
  const file = writeChats("score.jsonl", chats);
  const side = await startSide(await ourSite());
  await warmUp(side);
  const { cli, browser } = await interleave(count(3, 1), {
    cli() {
      const started = performance.now();
      execFileSync(...onTwoCores(CLI, ["score", file, "--json"]), { stdio: ["ignore", "ignore", "inherit"] });
      return (1e3 * turnsIn(chats)) / (performance.now() - started);
    },
    browser: async () => 1e6 / (await interleave(5, { push: () => warm(side) })).push,
  });
  await side.page.close();
  return {
    rows: [versus(`\`score --json\`, ${whole(chats.length)} chats`, cli, browser, "turns/s", { must: 2, goal: 4 })],
    note: "`score`: the whole process on two cores, with its output discarded, against warm pushes of the same chats in Chromium.",
  };
}
