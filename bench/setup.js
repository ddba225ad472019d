// What is measured, and on which chats.
import { execFileSync } from "node:child_process";
import { appendFileSync, readFileSync } from "node:fs";
import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { jsonLines, repoPath, scratch } from "../tests/support/cli.js";

const { env } = process;
const setting = (name, ...fallback) => resolve(env[name] || repoPath(...fallback));

export const DIST = setting("DIST", "dist");
export const NDARRAY_DIST = setting("NDARRAY_DIST", "target/bench/ndarray");
export const CLI = setting("TURNLIGHT_BIN", "target/release/turnlight");
export const HELPER = setting("TURNLIGHT_BENCH_BIN", "target/release/turnlight-bench");
export const PYTHON = env.PEER_PYTHON || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "turnlight/torch/bin/python");
export const SCRATCH = scratch();

/** `full`, or the tiny count that only checks that a benchmark runs. */
export const count = (full, quick) => (env.QUICK ? quick : full);

export const run = (command, args, input) => execFileSync(command, args, { input, encoding: "utf8", maxBuffer: Infinity });

/** A command and its arguments, confined to two cores. */
export const onTwoCores = (command, args) =>
  availableParallelism() > 2 ? ["taskset", ["-c", "0,1", command, ...args]] : [command, args];

export const asLines = (records) => records.map((record) => `${JSON.stringify(record)}\n`).join("");

/** `{ chat, texts, ids }` for each chat that has a turn to score. */
export const tokenise = (lines) => jsonLines(run(HELPER, ["tokens"], lines)).filter(({ texts }) => texts.length > 0);

export const MODEL = JSON.parse(run(CLI, ["info", "--json"]));

/** Every chat in the file. */
export const ALL_CHATS = tokenise(
  env.CHATS ? run(CLI, ["convert", env.CHATS]) : readFileSync(repoPath("data/support-chats.jsonl")),
);

/** Those to score: by default, the group that the model is neither trained nor tuned on. */
export const CHATS = env.CHATS ? ALL_CHATS : ALL_CHATS.filter(({ chat }) => chat.group === "retail");

export const turnsIn = (chats) => chats.reduce((turns, { texts }) => turns + texts.length, 0);
export const tokensIn = (chats) => chats.flatMap(({ ids }) => ids.flat()).length;

/** The first `length` items, starting again as often as needed. */
export const cycle = (items, length) => Array.from({ length }, (_, index) => items[index % items.length]);

/** At most `most` items, evenly spread. */
export const spread = (items, most) =>
  items.length <= most ? items : Array.from({ length: most }, (_, index) => items[Math.floor((index * items.length) / most)]);

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Writes chats, each under an id of its own, as CSV or JSON Lines by the name's ending. Returns the path. */
export function writeChats(name, chats) {
  const [path, csv, batch] = [join(SCRATCH, name), name.endsWith(".csv"), 10_000];
  const format = ({ chat }, id) =>
    csv ? chat.turns.map(({ role, text }) => `${id},${role},${quoted(text)}\n`).join("") : asLines([{ ...chat, id }]);
  appendFileSync(path, csv ? "conversation_id,role,text\n" : "", { flag: "w" });
  for (let first = 0; first < chats.length; first += batch) {
    appendFileSync(path, chats.slice(first, first + batch).map((chat, index) => format(chat, `c${first + index}`)).join(""));
  }
  return path;
}
