// The command on a small file and a large one.
import { duration, median, repeat, whole } from "../figures.js";
import { manyChats, writeChats } from "../inputs.js";
import { CLI, count, runQuietly, timed } from "../setup.js";

const SIZES = [100, count(20_000, 300)];
const CASES = [
  ["`convert` from JSON Lines", ["convert"], "jsonl"],
  ["`convert` from CSV", ["convert"], "csv"],
  ["`score --json`", ["score", "--json"], "jsonl"],
  ["`report`", ["report"], "jsonl"],
];

export default async function command() {
  const rows = CASES.map(([what]) => [what]);
  for (const size of SIZES) {
    const chats = manyChats(size);
    const files = { jsonl: writeChats("command.jsonl", chats), csv: writeChats("command.csv", chats) };
    for (const [row, [, args, format]] of CASES.entries()) {
      const times = await repeat(count(3, 1), () => timed(() => runQuietly(CLI, [...args, files[format]])));
      rows[row].push(duration(median(times)));
    }
  }
  return { title: "The command", columns: SIZES.map((size) => `${whole(size)} chats`), rows };
}
