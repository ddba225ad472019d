// Turnlight's side of the browser benchmarks. Each timing is in milliseconds.
import init, { Model, Scorer } from "./entry.js";

export const start = () => init();

function score({ messages }, model) {
  const scorer = new Scorer({ model });
  let analysis;
  for (const { text, isReply } of messages) analysis = isReply ? scorer.reply(text) : scorer.push(text);
  scorer.free();
  return analysis;
}

export const scoreChats = (chats) => chats.map((chat) => score(chat));

export function timeChats(chats, model) {
  const started = performance.now();
  for (const chat of chats) score(chat, model);
  return performance.now() - started;
}

/** The same, with each chat on a model that has seen no word yet. Loading it is not timed. */
export async function timeFresh(chats) {
  const file = await (await fetch("bundled.safetensors")).arrayBuffer();
  let elapsed = 0;
  for (const chat of chats) {
    const model = await Model.load(file);
    elapsed += timeChats([chat], model);
    model.free();
  }
  return elapsed;
}
