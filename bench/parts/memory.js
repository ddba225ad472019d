// Whether memory stays flat, in the CLI and in a tab.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { ourSite, startSide } from "../browser.js";
import { figure, whole } from "../figures.js";
import { CHATS, cycle, spread, writeChats } from "../inputs.js";
import { CLI, SCRATCH, count, runQuietly } from "../setup.js";

const [FEW, MANY] = [count(1000, 100), count(30_000, 200)];
/** The small and the large case have the same words. */
const SAMPLE = spread(CHATS, FEW);

/** Needs GNU time. */
function peakMegabytes(chats) {
  const report = join(SCRATCH, "peak");
  runQuietly("time", ["-f", "%M", "-o", report, CLI, "score", writeChats("memory.jsonl", cycle(SAMPLE, chats)), "--json"]);
  return (Number(readFileSync(report, "utf8")) * 1024) / 1e6;
}

async function wasmMegabytesAfter({ page, call }, chats) {
  const few = cycle(SAMPLE, FEW).map(({ messages }) => ({ messages: messages.map(({ text, isReply }) => ({ text, isReply })) }));
  for (let scored = 0; scored < chats; scored += FEW) await call("timeChats", few);
  return page.evaluate(async () => (await (await import("./turnlight-wasm.js")).default()).memory.buffer.byteLength / 1e6);
}

export default async function memory() {
  const side = await startSide(await ourSite());
  const inWasm = [await wasmMegabytesAfter(side, FEW), await wasmMegabytesAfter(side, MANY - FEW)];
  await side.page.close();
  const row = (what, megabytes) => [what, ...megabytes.map((value) => figure(value, "MB"))];
  const rows = [row("The peak of `score --json`", [FEW, MANY].map(peakMegabytes)), row("Wasm memory, with a `Scorer` for each", inWasm)];
  return { title: "Memory", columns: [FEW, MANY].map((chats) => `${whole(chats)} chats`), rows };
}
