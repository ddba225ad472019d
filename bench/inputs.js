// The chats and documents that are measured on.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { asLines, jsonLines, repoPath } from "../tests/support/cli.js";
import { CLI, HELPER, SCRATCH, run } from "./setup.js";

const { env } = process;

/** The first `length` items, starting again as often as needed. */
export const cycle = (items, length) => Array.from({ length }, (_, index) => items[index % items.length]);

/** At most `most` items, evenly spread. */
export const spread = (items, most) =>
  items.length <= most ? items : Array.from({ length: most }, (_, index) => items[Math.floor((index * items.length) / most)]);

/** `{ chat, messages }` for each chat in some files that has a turn to score. crates/bench says what a message holds. */
export const readChats = (files) =>
  jsonLines(run(HELPER, ["messages"], run(CLI, ["convert", ...files]))).filter(({ messages }) => messages.length > 0);

/** By default, chats that the model is neither trained nor tuned on. */
export const CHAT_FILES = env.CHATS ? [env.CHATS] : ["data/test/trips.jsonl", "data/test/misleading.jsonl"];
export const CHATS = readChats(env.CHATS ? CHAT_FILES : CHAT_FILES.map((file) => repoPath(file)));

export const withoutReplies = ({ messages }) => ({ messages: messages.filter(({ isReply }) => !isReply) });
export const turnsIn = (chats) => chats.flatMap((chat) => withoutReplies(chat).messages).length;
export const tokensIn = (chats) => chats.flatMap(({ messages }) => messages.flatMap(({ ids }) => ids)).length;

/** Each customer's message with its replies, from the chats in which no reply hands over. */
const EXCHANGES = [];
for (const { messages } of CHATS.filter(({ chat }) => chat.handoff_at == null)) {
  for (const { text, isReply } of messages) {
    if (!isReply) EXCHANGES.push([]);
    EXCHANGES.at(-1).push({ text, isReply });
  }
}

/** A chat of exactly `turns` turns, made of the other chats' from the `first` on. */
export function longChat(turns, first = 0) {
  const messages = cycle(EXCHANGES, first + turns).slice(first).flat();
  return { messages, chat: { id: "long", turns: messages.map(({ text, isReply }) => ({ role: isReply ? "bot" : "customer", text })) } };
}

/** The same chats again and again, but that each message ends in a word of its chat's own: `report` counts copies once. */
export function manyChats(length) {
  return cycle(CHATS, length).map(({ chat }, index) => {
    const word = String(index).replace(/\d/g, (digit) => "abcdefghij"[digit]);
    return { chat: { turns: chat.turns.map(({ role, text }) => ({ role, text: role === "customer" ? `${text} ${word}` : text })) } };
  });
}

const quoted = (text) => `"${text.replaceAll('"', '""')}"`;

/** Writes chats, each under an id of its own, as CSV or JSON Lines by the name's ending. Returns the path. */
export function writeChats(name, chats) {
  const [path, csv, batch] = [join(SCRATCH, name), name.endsWith(".csv"), 10_000];
  const format = ({ chat }, id) =>
    csv ? chat.turns.map(({ role, text }) => `${id},${role},${quoted(text)}\n`).join("") : `${JSON.stringify({ ...chat, id })}\n`;
  writeFileSync(path, csv ? "conversation_id,role,text\n" : "");
  for (let first = 0; first < chats.length; first += batch) {
    appendFileSync(path, chats.slice(first, first + batch).map((chat, index) => format(chat, `c${first + index}`)).join(""));
  }
  return path;
}

export function writeDocuments(name, documents) {
  writeFileSync(join(SCRATCH, name), asLines(documents));
  return join(SCRATCH, name);
}

/** Each is the text of a few written chats, and is labelled with their file. */
function writtenDocuments() {
  const CHATS_A_DOCUMENT = 5;
  return ["desks", "two-sided", "latin", "rhine"].flatMap((label) => {
    const chats = jsonLines(readFileSync(repoPath(`data/written/${label}.jsonl`), "utf8"));
    const paragraphs = chats.map(({ turns }) => turns.map(({ text }) => text).join(" "));
    return Array.from({ length: Math.floor(chats.length / CHATS_A_DOCUMENT) }, () => ({
      label,
      text: paragraphs.splice(0, CHATS_A_DOCUMENT).join("\n\n"),
    }));
  });
}

export const DOCUMENT_SOURCE = env.DATA ? "20 Newsgroups" : "data/written";

/** Labelled documents, in the order of their labels. */
export const readDocuments = () =>
  env.DATA ? jsonLines(run(CLI, ["convert", join(env.DATA, "20news-train.jsonl.gz")])) : writtenDocuments();
