// Measures the builds as they are, beside their peers, and prints Markdown: run.js [PART]...
// `make bench-setup` installs what it needs. It reads these variables:
//   CHATS          a file of chats in any supported format, in place of the written group `retail`
//   DIST           the page's build; NDARRAY_DIST, the one from `make bench-ndarray`
//   TURNLIGHT_BIN  the CLI; TURNLIGHT_BENCH_BIN, the helper; PEER_PYTHON, the peers' Python
//   QUICK          tiny counts, to check that the benchmarks run
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, type } from "node:os";
import { basename } from "node:path";
import { figure, whole } from "./figures.js";

const PARTS = ["push", "size", "start", "paint", "open", "train", "score", "report", "memory", "switches"];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (!chosen.every((part) => PARTS.includes(part))) {
  console.error(`The parts are ${PARTS.join(", ")}.`);
  process.exit(2);
}

const [load] = loadavg();
const { CHATS, MODEL, tokensIn, turnsIn } = await import("./setup.js");
const { browser } = await import("./browser.js");
const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

const peer = JSON.parse(readFileSync(new URL("node_modules/onnxruntime-web/package.json", import.meta.url)));
const source = process.env.CHATS ? basename(process.env.CHATS) : "the written group `retail`";
const turns = turnsIn(CHATS);
if (process.env.QUICK) console.log("**A quick check: these figures mean nothing.**\n");
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, ${type()}, load ${load.toFixed(1)} at the start.
Chromium ${browser.version()}, onnxruntime-web ${peer.version}, Node ${process.versions.node}, model ${MODEL.id}.
${whole(CHATS.length)} chats from ${source}: ${figure(turns / CHATS.length)} turns a chat, ${figure(tokensIn(CHATS) / turns)} tokens a turn.
Timings are medians, and rivals take turns. A ratio above 1 is in Turnlight's favour.\n`);
printRow(["", "Turnlight", "against", "ratio", "must", "goal"]);
printRow(["---", "--:", "--:", "--:", "--:", "--:"]);

const notes = [];
for (const part of chosen) {
  try {
    const { rows, note } = await (await import(`./parts/${part}.js`)).default();
    rows.forEach(printRow);
    notes.push(`- ${note}`);
  } catch (error) {
    printRow([part, "failed", "", "", "", ""]);
    console.error(error);
    process.exitCode = 1;
  }
}
console.log(`\n${notes.join("\n")}`);
await browser.close();
// The servers would keep the process alive.
process.exit();
