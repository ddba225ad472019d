// What the webhooks have said of each conversation, in any order and within a budget of memory.

const MOST_MESSAGES = 200;
/** Counted for each chat and each message, beside its text. */
const OVERHEAD_BYTES = 500;

export class Chat {
  /** The calls still to make. @type {Set<import("./chatwoot.js").Call>} */
  calls = new Set();
  /** Its work so far, so that webhooks that come together are handled one by one. */
  queue = Promise.resolve();
  /** @type {Map<number, any>} */
  #messages = new Map();
  /** Messages up to this id belong to a session that the bot no longer has. */
  #settledAt = 0;
  /** The last message before the latest handover. */
  #handedOverAt = 0;
  #about = {};

  /**
   * @param {number} account
   * @param {number} id
   */
  constructor(account, id) {
    this.account = account;
    this.id = id;
  }

  /**
   * @param {any} event A webhook's body.
   * @param {any} conversation
   */
  hear(event, conversation) {
    const isMessage = event.event.startsWith("message_");
    if (isMessage) this.#keep(event);
    // Chatwoot keeps a conversation pending while a bot has it. Ids grow, so they order the webhooks too.
    if (conversation.status !== "pending") {
      const latest = Math.max(conversation.messages?.at(-1)?.id ?? this.#ids().at(-1) ?? this.#settledAt, isMessage ? event.id : 0);
      this.#settledAt = Math.max(this.#settledAt, latest);
      if (latest >= this.#handedOverAt) this.#dropCalls(conversation.status);
    }
    this.#about = { created_at: conversation.created_at, meta: { sender: { name: conversation.meta?.sender?.name } } };
    for (const [index, id] of this.#ids().reverse().entries()) {
      if (id <= this.#settledAt || index >= MOST_MESSAGES) this.#messages.delete(id);
    }
  }

  /** The bot's session in the shape of Chatwoot's API, which Turnlight reads; null if there is none to judge. */
  get transcript() {
    const messages = this.#ids().map((id) => this.#messages.get(id));
    const isHandedOver = this.#handedOverAt > this.#settledAt;
    return messages.length > 0 && !isHandedOver ? { id: this.id, ...this.#about, messages } : null;
  }

  /**
   * @param {import("./chatwoot.js").Call[]} calls
   * @param {number} lastId The last message that was judged. A person may have taken the chat since.
   */
  escalate(calls, lastId) {
    if (lastId <= this.#settledAt) return;
    this.calls = new Set(calls);
    this.#handedOverAt = lastId;
  }

  get bytes() {
    const held = [this.#about, [...this.calls], ...this.#messages.values()];
    return held.reduce((sum, part) => sum + OVERHEAD_BYTES + 2 * JSON.stringify(part).length, 0);
  }

  /** @param {string} status A person who has the chat can still use the note, but nothing may reopen it. */
  #dropCalls(status) {
    for (const call of this.calls) {
      if (status !== "open" || call.action === "toggle_status") this.calls.delete(call);
    }
  }

  #ids() {
    return [...this.#messages.keys()].sort((a, b) => a - b);
  }

  /** @param {any} message */
  #keep({ event, id, content, message_type, created_at, private: isPrivate, sender, content_attributes: attributes }) {
    const known = this.#messages.get(id);
    // A late or repeated webhook must not undo an edit or a deletion.
    if (isPrivate || (known && (event === "message_created" || known.content_attributes.deleted))) return;
    const { deleted, submitted_values, external_echo } = attributes ?? {};
    const content_attributes = { deleted, submitted_values, external_echo };
    this.#messages.set(id, { id, content, message_type, created_at, sender: { type: sender?.type }, content_attributes });
  }
}

/** Forgets the chats that have been quiet longest. */
export class Chats {
  /** The quietest first. @type {Map<string, { chat: Chat, bytes: number }>} */
  #entries = new Map();
  #mostBytes;
  bytes = 0;

  /** @param {number} mostBytes */
  constructor(mostBytes) {
    this.#mostBytes = mostBytes;
  }

  /**
   * Passes a webhook to its chat, and returns that.
   * @param {any} event
   */
  hear(event) {
    const conversation = event?.conversation ?? event;
    const account = event?.account?.id ?? conversation?.account_id ?? conversation?.messages?.[0]?.account_id;
    const isWanted = /^(message_(created|updated)|conversation_(opened|resolved|status_changed))$/.test(event?.event);
    if (!isWanted || ![account, conversation.id, event.id].every(Number.isSafeInteger)) return undefined;

    const key = `${account}/${conversation.id}`;
    const chat = this.#entries.get(key)?.chat ?? new Chat(account, conversation.id);
    chat.hear(event, conversation);
    this.#forget(key);
    const { bytes } = chat;
    this.#entries.set(key, { chat, bytes });
    this.bytes += bytes;
    for (const quietest of this.#entries.keys()) {
      if (this.bytes <= this.#mostBytes) break;
      this.#forget(quietest);
    }
    return chat;
  }

  /** @param {string} key */
  #forget(key) {
    this.bytes -= this.#entries.get(key)?.bytes ?? 0;
    this.#entries.delete(key);
  }
}
