// `turnlight train` against PyTorch on the CPU.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { chatOf, repoPath } from "../../tests/support/cli.js";
import { figure, interleave, median, versus, whole } from "../figures.js";
import { ALL_CHATS, CLI, MODEL, PYTHON, SCRATCH, count, cycle, onTwoCores, spread, tokensIn, writeChats } from "../setup.js";

/** With fewer chats than this, the CLI passes over them several times an epoch. */
const FEWEST_CHATS = 1024;

/** Naming the least validation set there can be keeps every chat for training. */
const VALIDATION = [true, false].map((escalate) => ({ chat: { ...chatOf([`held out as ${escalate}`]), escalate } }));

/** Epochs are timed from one report to the next, so that batching and validation count too. */
async function ourSpeed(preset, file, tokens) {
  const files = [file, "--validation", writeChats("validation.jsonl", VALIDATION), "--out", join(SCRATCH, "model")];
  const args = ["train", ...files, "--preset", preset, "--epochs", count(5, 2)];
  const child = spawn(...onTwoCores(CLI, args), { stdio: ["ignore", "ignore", "pipe"] });
  const [ends, log] = [[], []];
  createInterface(child.stderr).on("line", (line) => (line.startsWith("Epoch ") ? ends.push(performance.now()) : log.push(line)));
  const [status] = await once(child, "close");
  if (status !== 0 || ends.length < 2) throw new Error(`turnlight train failed: ${log.join("\n")}`);
  return (1e3 * tokens) / median(ends.slice(1).map((end, index) => end - ends[index]));
}

function startPeer() {
  const child = spawn(...onTwoCores(PYTHON, [repoPath("bench/peers/train.py")]), { stdio: ["pipe", "pipe", "inherit"] });
  const answers = createInterface(child.stdout)[Symbol.asyncIterator]();
  async function ask(request) {
    child.stdin.write(`${JSON.stringify(request)}\n`);
    const { done, value } = await answers.next();
    if (done) throw new Error("PyTorch stopped");
    return JSON.parse(value);
  }
  return { ask, stop: () => child.stdin.end() };
}

export default async function train() {
  const labelled = ALL_CHATS.filter(({ chat }) => chat.escalate != null || chat.escalate_at != null);
  if (labelled.length === 0) throw new Error("training needs labelled chats");
  const chats = cycle(spread(labelled, FEWEST_CHATS), FEWEST_CHATS);
  const [file, tokens] = [writeChats("training.jsonl", chats), tokensIn(chats)];
  const { ask, stop } = startPeer();
  const { vocabulary, embedding_dim: embedding, hidden_dim: hidden } = MODEL;
  const version = await ask({ vocabulary, embedding, hidden, chats: chats.map(({ ids }) => ids) });

  const [rows, details] = [[], []];
  for (const preset of ["paper", "default"]) {
    const contenders = { ours: () => ourSpeed(preset, file, tokens) };
    for (const layout of ["packed", "padded"]) {
      for (const threads of count([1, 2], [1])) contenders[`${layout} ×${threads}`] = () => ask({ preset, layout, threads });
      await ask({ preset, layout, threads: count(2, 1) });
    }
    const { ours, ...peers } = await interleave(count(3, 1), contenders);
    rows.push(versus(`Training, preset \`${preset}\``, ours, Math.max(...Object.values(peers)), "tokens/s", { must: 1, goal: 2 }));
    details.push(`${preset}: ${Object.entries(peers).map(([name, speed]) => `${name} ${figure(speed)}`).join(", ")}`);
  }
  stop();
  const note =
    `Training: two cores, against the fastest layout and thread count of PyTorch ${version} (${details.join("; ")}). ` +
    `Both get the same ${whole(chats.length)} chats, from all groups, and ${whole(tokens)} token ids, in batches of 64, ` +
    "but each shuffles in its own order. Only ours is charged for making batches and repetition features.";
  return { rows, note };
}
