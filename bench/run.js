// Measures the builds as they are, and prints the tables of docs/performance.md: run.js [PART]...
// `make bench-setup` installs what it needs. It reads these variables:
//   CHATS          a file of chats in any supported format, in place of the written test chats
//   DATA           a folder with 20news-train.jsonl.gz, in place of documents made of written chats
//   QUICK          tiny counts, to check that the benchmarks run
//   DIST, PACKAGE  the page and the package; NDARRAY_DIST and RTEN_DIST, those builds
//   TURNLIGHT_BIN  the CLI; TURNLIGHT_BENCH_BIN, the helper; PEER_PYTHON, the peers' Python
import { readFileSync } from "node:fs";
import { availableParallelism, cpus, loadavg, type } from "node:os";
import { figure, whole } from "./figures.js";

const PARTS = ["push", "load", "paint", "open", "long", "conversation", "command", "train", "memory", "switches"];

const chosen = process.argv.length > 2 ? process.argv.slice(2) : PARTS;
if (!chosen.every((part) => PARTS.includes(part))) {
  console.error(`The parts are ${PARTS.join(", ")}.`);
  process.exit(2);
}

const [load] = loadavg();
const { infoOf } = await import("./setup.js");
const { CHATS, CHAT_FILES, tokensIn, turnsIn, withoutReplies } = await import("./inputs.js");
const { browser } = await import("./browser.js");
const read = (path) => readFileSync(new URL(path, import.meta.url), "utf8");
const printRow = (cells) => console.log(`| ${cells.join(" | ")} |`);

const onnxruntime = JSON.parse(read("node_modules/onnxruntime-web/package.json")).version;
const [, rten] = /name = "rten"\nversion = "(.*)"/.exec(read("peers/rten/Cargo.lock"));
const turns = turnsIn(CHATS);
if (process.env.QUICK) console.log("**A quick check: these figures mean nothing.**\n");
console.log(`${cpus()[0].model}, ${availableParallelism()} cores, ${type()}, load ${load.toFixed(1)} at the start.
Chromium ${browser.version()}, Node ${process.versions.node}, onnxruntime-web ${onnxruntime}, rten ${rten}, model ${infoOf().id}.
${whole(CHATS.length)} chats from ${CHAT_FILES.join(" and ")}: ${figure(turns / CHATS.length)} turns a chat, and \
${figure(tokensIn(CHATS) / turns)} tokens a turn, or ${figure(tokensIn(CHATS.map(withoutReplies)) / turns)} without the replies.`);

for (const part of chosen) {
  const started = performance.now();
  try {
    const { title, columns, rows, note } = await (await import(`./parts/${part}.js`)).default();
    console.log(`\n## ${title}\n`);
    [["", ...columns], ["---", ...columns.map(() => "--:")], ...rows].forEach(printRow);
    if (note) console.log(`\n${note}`);
    console.error(`(${part} took ${Math.round((performance.now() - started) / 1000)} s)`);
  } catch (error) {
    console.error(`The part ${part} failed:`, error);
    process.exitCode = 1;
  }
}
await browser.close();
// The servers would keep the process alive.
process.exit();
