// A peer's side of the browser benchmarks, with the same exports as ours.js.
// ../peers/export.py describes the graph's inputs, and runtime.js is onnxruntime.js or rten.js.
import { open, run } from "./runtime.js";

const MOST_TURNS = 1000;
const [FROM_CUSTOMER, FROM_BOT] = [Float32Array.of(1), Float32Array.of(0)];
/** In `others`, the rows before the first turn's. */
const LEADING_ROWS = 2;

let size, turns, place, later, sketches;

export async function start({ model, sizes }) {
  await open(model);
  size = sizes;
  const zeros = (width) => new Float32Array((MOST_TURNS + LEADING_ROWS) * width);
  [turns, place, later] = [zeros(2 * size.half), zeros(2), zeros(size.later)];
  sketches = [zeros(size.sketch), zeros(size.sketch)];
}

/** The inputs that depend on a message alone, which are made before the clock starts. */
function prepare({ ids, sentences, isReply }) {
  const length = ids.length + sentences.length - 1;
  const joined = new Int32Array(length).fill(size.separator);
  const spans = new Float32Array((1 + sentences.length) * length).fill(-1e4);
  let first = 0;
  for (const [index, tokens] of sentences.entries()) {
    const at = first + index;
    joined.set(ids.slice(first, first + tokens), at);
    for (const row of [0, index + 1]) spans.fill(0, row * length + at, row * length + at + tokens);
    first += tokens;
  }
  return { ids: joined, spans, isReply };
}

const clearRow = (rows, row, width) => rows.fill(0, row * width, (row + 1) * width);

/** Gives the risk logit of each turn, and the attention logits after the last. */
async function score(messages) {
  const risks = [];
  let logits;
  let before = new Float32Array(size.sketch);
  for (const { ids, spans, isReply } of messages) {
    if (!isReply) {
      clearRow(turns, risks.length, 2 * size.half);
      clearRow(later, risks.length, size.later);
      clearRow(sketches[1], LEADING_ROWS + risks.length, size.sketch);
      risks.push(-Infinity);
    }
    const [count, side] = [risks.length, Number(isReply)];
    const [gap, ownRow, others] = [2 * (count - 1) + side, LEADING_ROWS + count - 1, sketches[side]];
    clearRow(turns, gap, size.half);
    // The one feature that the graph leaves out: the turn's number, or that it has a reply.
    turns[(gap + 1) * size.half - 1] = isReply ? 1 : Math.log(count);
    others.set(isReply ? sketches[0].subarray(ownRow * size.sketch, (ownRow + 1) * size.sketch) : before);
    clearRow(others, ownRow, size.sketch);

    place[gap] = 1;
    const result = await run(
      ids,
      spans,
      others.subarray(0, (ownRow + 1) * size.sketch),
      turns.subarray(0, 2 * count * size.half),
      place.subarray(0, 2 * count),
      later.subarray(0, count * size.later),
      isReply ? FROM_BOT : FROM_CUSTOMER,
    );
    place[gap] = 0;

    let at = 0;
    const take = (length) => result.subarray(at, (at += length));
    turns.set(take(size.half).subarray(0, -1), gap * size.half);
    before = take(size.sketch);
    others.set(before, ownRow * size.sketch);
    later.set(take(count * size.later));
    logits = take(count);
    // After the causes.
    risks[count - 1] = Math.max(risks[count - 1], result[at + count]);
  }
  return { risks, logits };
}

export async function scoreChats(chats) {
  const analyses = [];
  for (const { messages } of chats) {
    const { risks, logits } = await score(messages.map(prepare));
    const powers = Array.from(logits, Math.exp);
    const total = powers.reduce((sum, power) => sum + power);
    analyses.push({ risk: risks.map((logit) => 1 / (1 + Math.exp(-logit))), attention: powers.map((power) => power / total) });
  }
  return analyses;
}

export async function timeChats(chats) {
  const prepared = chats.map(({ messages }) => messages.map(prepare));
  const started = performance.now();
  for (const messages of prepared) await score(messages);
  return performance.now() - started;
}

/** A peer caches nothing about words, so it keeps its warm session. */
export const timeFresh = timeChats;
