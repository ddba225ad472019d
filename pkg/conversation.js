// The element without a DOM; turnlight.d.ts documents it.
import { engine } from "./engine.js";
import { Session, settingsText } from "./session.js";
import { RawSession } from "./turnlight-wasm.js";

/** @import { ChatTurn, ConversationOptions, TranscriptOptions } from "./turnlight.js" */

export class Conversation extends EventTarget {
  /** Why nothing can be scored. @type {string | undefined} */
  #failure;
  /** @type {Session | undefined} */
  #session = new Session({
    onchange: () => {},
    onstop: () => {},
    onevent: ({ type, detail }) => {
      if (type === "failure") this.#failure = detail.message;
      this.dispatchEvent(new CustomEvent(type, { detail }));
    },
  });

  /** @param {ConversationOptions} options */
  constructor(options = {}) {
    super();
    const { model, threshold, rules, lang, ...others } = options;
    const [unknown] = Object.keys(others);
    if (unknown) throw new TypeError(`Conversation takes { model, threshold, rules, lang }, and no \`${unknown}\``);
    const settings = settingsText({ threshold, rules, lang });
    if (engine.isStarted) RawSession.check(settings);
    this.#open().configure(settings);
    this.#open().useModel(sourceOf(model));
  }

  /**
   * @param {unknown} transcript
   * @param {TranscriptOptions} [options]
   */
  async setTranscript(transcript, options) {
    await this.#whenScored(this.#open().setTranscript(transcript, options));
  }

  /**
   * @param {ChatTurn} turn
   * @param {TranscriptOptions} [options]
   */
  async appendTurn(turn, options) {
    await this.#whenScored(this.#open().appendTurn(turn, options));
  }

  /**
   * @param {string | number} id
   * @param {TranscriptOptions} [options]
   */
  async deleteTurn(id, options) {
    await this.#whenScored(this.#open().deleteTurn(id, options));
  }

  async reset() {
    await this.#whenScored(this.#open().reset());
  }

  get analysis() {
    return this.#session?.analysis ?? null;
  }

  get brief() {
    return this.#session?.brief ?? null;
  }

  get note() {
    return this.#session?.note ?? null;
  }

  free() {
    this.#session?.free();
    this.#session = undefined;
  }

  #open() {
    if (!this.#session) throw new Error("This Conversation has been freed");
    return this.#session;
  }

  /** @param {Promise<void>} update With no panel to show a failure, every call must report it. */
  async #whenScored(update) {
    await update;
    if (this.#failure) throw new Error(this.#failure);
  }
}

/** @param {ConversationOptions["model"]} model */
function sourceOf(model = "") {
  if (typeof model === "string" || model instanceof URL) return String(model);
  const raw = engine.rawModels.get(model);
  if (!raw) throw new TypeError("`model` must be a URL, or come from `await Model.load()` and not be freed");
  return raw.share();
}
