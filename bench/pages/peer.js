// onnxruntime-web's side of the browser benchmarks, with the same exports as ours.js.
import { InferenceSession, Tensor, env } from "./ort.js";

let session, width, cache;

export async function start({ model, encoded, turns }) {
  env.wasm.numThreads = 1;
  session = await InferenceSession.create(model, { executionProviders: ["wasm"], graphOptimizationLevel: "all" });
  [width, cache] = [encoded, new Float32Array(turns * encoded)];
}

const tensorsOf = ({ ids }) => ids.map((turn) => new Tensor("int32", Int32Array.from(turn)));

async function push(ids, earlier) {
  const cached = new Tensor("float32", cache.subarray(0, earlier * width), [earlier, width]);
  const { result } = await session.run({ ids, cached });
  // The result is the turn's vector, the risk, and an attention logit for each turn.
  if (result.size !== width + earlier + 2 || Number.isNaN(result.data[width])) throw new Error("the peer gave no score");
  cache.set(result.data.subarray(0, width), earlier * width);
}

export async function timeChats(chats) {
  const tokenised = chats.map(tensorsOf);
  const started = performance.now();
  for (const turns of tokenised) {
    for (let turn = 0; turn < turns.length; turn++) await push(turns[turn], turn);
  }
  return performance.now() - started;
}

/** It caches nothing about words, so it is never cold. */
export const timeCold = timeChats;

export async function timeLastTurn(chat, times) {
  await timeChats([chat]);
  const last = tensorsOf(chat).at(-1);
  const started = performance.now();
  for (let time = 0; time < times; time++) await push(last, chat.ids.length - 1);
  return performance.now() - started;
}
