// `Conversation` in Node, as a bot's backend uses it.
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { duration, median, repeat, whole } from "../figures.js";
import { longChat } from "../inputs.js";
import { PACKAGE, count, timed } from "../setup.js";

const { Conversation } = await import(pathToFileURL(join(PACKAGE, "turnlight.js")));

const STEPS = {
  "A new chat": (conversation, chat) => conversation.setTranscript(chat),
  "The same again": (conversation, chat) => conversation.setTranscript(chat),
  "One more turn": (conversation) => conversation.appendTurn({ role: "customer", text: "I have told you twice that it never arrived" }),
  "Reading the note": (conversation) => conversation.note,
};

/** The time of each step, in a chat that ends with this many turns. */
async function measure(turns) {
  const [conversation, { chat }, times] = [new Conversation(), longChat(turns - 1), []];
  for (const step of Object.values(STEPS)) times.push(await timed(() => step(conversation, chat)));
  if (conversation.analysis.risk.length !== turns) throw new Error("the chat was not scored to its end");
  conversation.free();
  return times;
}

export default async function conversation() {
  const rows = [];
  await repeat(count(200, 1), () => measure(10));
  for (const [turns, rounds] of [[10, 21], [100, 7], [count(1000, 120), 3]]) {
    const samples = await repeat(count(rounds, 1), () => measure(turns));
    rows.push([`${whole(turns)} turns`, ...samples[0].map((_, step) => duration(median(samples.map((times) => times[step]))))]);
  }
  return { title: "`Conversation` in Node", columns: Object.keys(STEPS), rows };
}
