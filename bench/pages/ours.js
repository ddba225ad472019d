// Turnlight's side of the browser benchmarks. Each timing is in milliseconds.
import init, { Model, Scorer } from "./turnlight.js";

export const start = init;

export function timeChats(chats, model) {
  const started = performance.now();
  for (const { texts } of chats) {
    const scorer = new Scorer({ model });
    for (const text of texts) scorer.push(text);
    scorer.free();
  }
  return performance.now() - started;
}

/** The same, on a model that has seen no word yet. Loading it is not timed. */
export async function timeCold(chats) {
  const model = await Model.load("bundled.safetensors");
  const elapsed = timeChats(chats, model);
  model.free();
  return elapsed;
}

export function timeLastTurn({ texts }, times) {
  const scorer = new Scorer();
  const earlier = texts.slice(0, -1);
  for (const text of earlier) scorer.push(text);
  let elapsed = 0;
  for (let time = 0; time < times; time++) {
    const started = performance.now();
    scorer.push(texts[earlier.length]);
    elapsed += performance.now() - started;
    scorer.truncate(earlier.length);
  }
  scorer.free();
  return elapsed;
}
