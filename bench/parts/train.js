// `turnlight train` against PyTorch on the CPU.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { asLines, chatOf, jsonLines, repoPath } from "../../tests/support/cli.js";
import { figure, interleave, median, ratio, whole } from "../figures.js";
import { DOCUMENT_SOURCE, readChats, readDocuments, spread, writeChats, writeDocuments } from "../inputs.js";
import { CLI, HELPER, PYTHON, SCRATCH, count, infoOf, onTwoCores, run } from "../setup.js";

/** With fewer than these, the CLI passes over them several times an epoch. */
const [CHATS, DOCUMENTS] = [1024, 512];
const CHAT_FILE = "data/written/two-sided.jsonl";
const MODEL = join(SCRATCH, "trained.safetensors");

/** Epochs are timed from one report to the next, so that batching and validation count too. */
async function secondsAnEpoch(args) {
  const command = ["train", ...args, "--out", MODEL, "--epochs", count(3, 2)];
  const child = spawn(...onTwoCores(CLI, command), { stdio: ["ignore", "ignore", "pipe"] });
  const [ends, log] = [[], []];
  createInterface(child.stderr).on("line", (line) => (line.startsWith("Epoch ") ? ends.push(performance.now()) : log.push(line)));
  const [status] = await once(child, "close");
  if (status !== 0 || ends.length < 2) throw new Error(`turnlight train failed: ${log.join("\n")}`);
  return median(ends.slice(1).map((end, index) => end - ends[index])) / 1e3;
}

function sentencesOf({ ids, sentences }) {
  const rest = [...ids];
  return sentences.map((length) => rest.splice(0, length));
}

/** Only chats with these labels are trained on whole, without being cut at a wait for a person. */
function chatTask() {
  const isLabelled = ({ chat }) => chat.escalate_at != null || chat.escalate === false;
  const chats = spread(readChats([repoPath(CHAT_FILE)]).filter(isLabelled), CHATS);
  if (chats.length < CHATS) throw new Error(`${CHAT_FILE} has too few labelled chats`);
  const file = writeChats("training.jsonl", chats.map(({ chat }) => ({ chat: { causes: [], ...chat } })));
  // Naming the least validation set there can be keeps every chat for training.
  const validation = [true, false].map((escalate) => ({ chat: { ...chatOf([`held out as ${escalate}`]), escalate } }));
  // Training reads the replies to a turn once, all together.
  const isRead = (message, index, messages) => !message.isReply || !messages[index + 1]?.isReply;
  const asExample = ({ messages }) => messages.filter(isRead).map((message) => ({ sentences: sentencesOf(message), isReply: message.isReply }));
  return {
    what: "Chats, preset `default`",
    source: `${whole(CHATS)} chats from ${CHAT_FILE}`,
    args: [file, "--preset", "default", "--validation", writeChats("validation.jsonl", validation)],
    examples: () => chats.map(asExample),
  };
}

function documentTask() {
  const documents = spread(readDocuments(), DOCUMENTS);
  const validation = [documents[0], documents.at(-1)].map(({ label }) => ({ label, text: `held out as ${label}` }));
  const asExample = (sentences) => sentences.map((ids) => ({ sentences: [ids], isReply: false }));
  return {
    what: "Documents, preset `eeap2`",
    source: `${whole(DOCUMENTS)} documents from ${DOCUMENT_SOURCE}`,
    args: [writeDocuments("training-documents.jsonl", documents), "--preset", "eeap2", "--validation", writeDocuments("held.jsonl", validation)],
    // This preset adds words to the vocabulary, so only the trained model knows the ids.
    examples: () => jsonLines(run(HELPER, ["sentences", MODEL], asLines(documents))).map(asExample),
  };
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

/** The layout and thread count at which PyTorch is fastest, by a trial of each on a few batches. */
async function fastestSetting(ask) {
  const trials = [];
  for (const layout of ["packed", "padded", "bucketed"]) {
    await ask({ layout, threads: 2, batches: 1 });
    for (const threads of count([1, 2], [1])) trials.push({ layout, threads, speed: await ask({ layout, threads, batches: count(3, 1) }) });
  }
  const [{ layout, threads }] = trials.sort((a, b) => b.speed - a.speed);
  return { layout, threads };
}

async function compare({ what, source, args, examples: readExamples }) {
  run(CLI, ["train", ...args, "--out", MODEL, "--epochs", "1"]);
  const examples = readExamples();
  const tokens = examples.flat().flatMap(({ sentences }) => sentences.flat()).length;
  const { ask, stop } = startPeer();
  const version = await ask({ model: infoOf(MODEL), examples });
  const setting = await fastestSetting(ask);
  const { ours, peer } = await interleave(count(3, 1), {
    ours: async () => tokens / (await secondsAnEpoch(args)),
    peer: () => ask({ ...setting, batches: count(null, 1) }),
  });
  stop();
  const threads = setting.threads === 1 ? "one thread" : "two threads";
  return {
    row: [what, figure(ours), figure(peer), ratio(ours, peer)],
    note: `${source}, of ${figure(tokens / examples.length)} tokens each: PyTorch ${version}, ${setting.layout}, on ${threads}.`,
  };
}

export default async function train() {
  const results = [await compare(chatTask()), await compare(documentTask())];
  const columns = ["Turnlight, tokens a second", "PyTorch", "Ratio"];
  return { title: "Training", columns, rows: results.map(({ row }) => row), note: results.map(({ note }) => note).join("\n") };
}
