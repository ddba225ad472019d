// Follows Chatwoot's webhooks, and hands each chat that escalates to a person, once each time the bot has it.
import { setTimeout as sleep } from "node:timers/promises";
import init, { Conversation } from "turnlight";
import { Chats } from "./chats.js";
import { handoverCalls, isSigned, post } from "./chatwoot.js";

/** @import { IncomingMessage, ServerResponse } from "node:http" */
/** @import { Chat } from "./chats.js" */

const MOST_BODY_BYTES = 1_000_000;

/**
 * @param {object} options
 * @param {string} options.url Chatwoot's address.
 * @param {string} options.token The agent bot's access token.
 * @param {string} options.secret What Chatwoot signs its webhooks with.
 * @param {import("turnlight").ConversationOptions} [options.scoring]
 * @param {number} [options.gatherMs] The wait for webhooks that were overtaken, before a chat is judged.
 * @param {number[]} [options.retryMs] The wait before each further try of the calls that failed.
 * @param {number} [options.mostBytes] The budget for all chats.
 * @param {(line: string) => void} [options.log] It never hears a customer's words.
 */
export async function createReceiver({ url, token, secret, scoring, gatherMs = 1000, retryMs = [1000, 5000, 30_000, 120_000], mostBytes = 64e6, log = console.error }) {
  await init();
  // Bad rules should stop the server now, and not at the first chat.
  new Conversation(scoring).free();
  const chats = new Chats(mostBytes);
  /** The chats that have work waiting to start. @type {WeakSet<Chat>} */
  const waiting = new WeakSet();

  /** @param {Chat} chat Scoring afresh takes milliseconds, and holds no memory between webhooks. */
  async function judge(chat) {
    const { transcript } = chat;
    if (!transcript) return;
    const conversation = new Conversation(scoring);
    try {
      await conversation.setTranscript(transcript);
      const { analysis, note } = conversation;
      if (analysis?.escalate && note) chat.escalate(handoverCalls(note, analysis.priority), transcript.messages.at(-1).id);
    } finally {
      conversation.free();
    }
  }

  /** @param {Chat} chat One call's failure holds up no other, and none that succeeded is made again. */
  async function handOver(chat) {
    for (const wait of [0, ...retryMs]) {
      if (chat.calls.size === 0) return;
      await sleep(wait);
      // A webhook may drop calls at any moment, and the loop then skips them.
      for (const call of chat.calls) {
        try {
          await post({ url, token }, chat, call);
          chat.calls.delete(call);
        } catch (error) {
          log(`Conversation ${chat.id}: ${call.action} failed: ${error}`);
        }
      }
    }
  }

  /** @param {Chat} chat However many webhooks come while it is busy, one more round is enough. */
  function follow(chat) {
    if (waiting.has(chat)) return;
    waiting.add(chat);
    const work = async () => {
      await sleep(gatherMs);
      waiting.delete(chat);
      await judge(chat);
      await handOver(chat);
    };
    chat.queue = chat.queue.then(work).catch((error) => log(`Conversation ${chat.id} could not be scored: ${error}`));
  }

  /** @type {Set<Promise<void>>} */
  const running = new Set();

  /**
   * @param {IncomingMessage} request
   * @returns {Promise<number>} The status to answer with.
   */
  async function receive(request) {
    if (request.method !== "POST") return 405;
    const chunks = [];
    let size = 0;
    for await (const chunk of request) {
      size += chunk.length;
      if (size <= MOST_BODY_BYTES) chunks.push(chunk);
    }
    if (size > MOST_BODY_BYTES) return 413;
    const body = Buffer.concat(chunks);
    if (!isSigned(request.headers, body, secret)) return 401;
    const chat = chats.hear(JSON.parse(String(body)));
    if (chat) {
      // Chatwoot waits only a few seconds, so the answer does not wait for the work.
      follow(chat);
      const { queue } = chat;
      running.add(queue);
      queue.then(() => running.delete(queue));
    }
    return 204;
  }

  return {
    /** @type {(request: IncomingMessage, response: ServerResponse) => Promise<void>} */
    listener: async (request, response) => void response.writeHead(await receive(request).catch(() => 400)).end(),
    /** Settles once the work for every webhook so far is done. */
    idle: () => Promise.all(running),
    heldBytes: () => chats.bytes,
  };
}
