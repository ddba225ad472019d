// Whether memory stays flat, in the CLI and in a tab.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { chatOf } from "../../tests/support/cli.js";
import { ourSite, startSide } from "../browser.js";
import { figure, whole } from "../figures.js";
import { CHATS, CLI, SCRATCH, count, cycle, onTwoCores, spread, writeChats } from "../setup.js";

const FEW = count(1000, 100);
/** Two turns a chat keep a million chats quick. The small and the large case have the same words. */
const SHORT = spread(CHATS, FEW).map(({ texts }) => ({ texts: texts.slice(0, 2), chat: chatOf(texts.slice(0, 2)) }));

/** Needs GNU time. */
function peakMegabytes(chats) {
  const report = join(SCRATCH, "peak");
  const score = [CLI, "score", writeChats("memory.jsonl", cycle(SHORT, chats)), "--json"];
  execFileSync(...onTwoCores("time", ["-f", "%M", "-o", report, ...score]), { stdio: ["ignore", "ignore", "inherit"] });
  return (Number(readFileSync(report, "utf8")) * 1024) / 1e6;
}

async function wasmMegabytesAfter({ page, call }, scorers) {
  await call("timeChats", cycle(SHORT, scorers));
  return page.evaluate(async () => (await (await import("./turnlight-wasm.js")).default()).memory.buffer.byteLength / 1e6);
}

function growth(what, few, many) {
  const change = (many - few).toLocaleString("en", { signDisplay: "exceptZero", maximumFractionDigits: 1 });
  return [what, figure(many, "MB"), figure(few, "MB"), `${change} MB`, "flat", ""];
}

export default async function memory() {
  const [chats, scorers] = [count(1_000_000, 2000), count(10_000, 200)];
  const side = await startSide(await ourSite());
  const [before, after] = [await wasmMegabytesAfter(side, FEW), await wasmMegabytesAfter(side, scorers)];
  await side.page.close();
  const rows = [
    growth(`Peak memory of \`score\`, ${whole(chats)} chats against ${whole(FEW)}`, peakMegabytes(FEW), peakMegabytes(chats)),
    growth(`Wasm memory, ${whole(scorers)} more Scorers against the first ${whole(FEW)}`, before, after),
  ];
  return { rows, note: "Memory: each chat is cut to its first two turns." };
}
