// Follows one desk's conversation: it loads the model, passes updates to Rust and paces the scoring.
// It touches no DOM.
import { engine, startEngine } from "./engine.js";
import { discard, isTrap, messageOf } from "./loader.js";
import { RawModel, RawSession } from "./turnlight-wasm.js";

/** @import { ChatTurn, TranscriptOptions } from "./turnlight.js" */
/** @import { SessionEvent } from "./turnlight-wasm.js" */

/**
 * @typedef {object} Listeners
 * @property {(raw: RawSession) => void} onchange Something may have changed.
 * @property {(event: SessionEvent) => void} onevent
 * @property {(error: unknown) => void} onstop The engine did not load, or stopped. The next call starts afresh.
 */

/** @type {Map<string, Promise<RawModel>>} */
const models = new Map();

/**
 * Sessions share a model once it has loaded. One that failed is tried again.
 * @param {string | RawModel} url Empty for the bundled model.
 */
function modelAt(url) {
  if (typeof url !== "string") return Promise.resolve(url);
  const loading = models.get(url) ?? (url ? engine.loadModel(url) : (async () => RawModel.bundled())());
  models.set(url, loading);
  loading.catch(() => models.delete(url));
  return loading;
}

/** Lets the browser paint. Unlike a timer, a message is not delayed in a background tab. */
function pause() {
  const { port1, port2 } = new MessageChannel();
  port2.postMessage(0);
  return new Promise((resolve) => (port1.onmessage = resolve)).then(() => port1.close());
}

/** @param {TranscriptOptions | undefined} options */
function hintsOf(options) {
  const { id, customer, bot, ...others } = options ?? {};
  const names = { customer: [customer ?? []].flat(), bot: [bot ?? []].flat() };
  return JSON.stringify({ id: typeof id === "number" ? String(id) : id, ...names, ...others });
}

/**
 * Settings as Rust reads them: each is the text that the element's attribute would hold.
 * @param {{ threshold?: unknown, rules?: unknown, lang?: unknown, columns?: unknown }} settings
 */
export function settingsText(settings) {
  const texts = Object.entries(settings).map(([name, value]) => [name, attributeText(value)]);
  return JSON.stringify(Object.fromEntries(texts));
}

/** @param {unknown} value */
export function attributeText(value) {
  if (value == null) return null;
  return typeof value === "object" ? JSON.stringify(value) : String(value);
}

export class Session {
  #listeners;
  /** @type {RawSession | undefined} */
  #raw;
  /** @type {Promise<RawSession> | undefined} */
  #starting;
  #settings = "{}";
  /** @type {string | RawModel} */
  #modelUrl = "";
  /** The model that is running or on its way. @type {string | RawModel | undefined} */
  #requestedUrl;
  #modelSettled = Promise.resolve();
  #isFreed = false;

  /** @param {Listeners} listeners */
  constructor(listeners) {
    this.#listeners = listeners;
  }

  /** Starts the engine if need be, then calls `onchange`. If it cannot start, only `onstop` hears. */
  refresh() {
    this.#start().then(
      (raw) => this.#work(raw),
      () => {},
    );
  }

  /** @param {string} settings From `settingsText`. */
  configure(settings) {
    if (settings === this.#settings) return;
    this.#settings = settings;
    if (!this.#raw) return;
    this.#raw.configure(settings);
    this.refresh();
  }

  /** @param {string | RawModel} url Empty for the bundled model. One that failed is tried again. */
  useModel(url) {
    this.#modelUrl = url;
    if (!this.#raw) return;
    this.#requestModel(this.#raw);
    this.refresh();
  }

  /**
   * @param {unknown} transcript
   * @param {TranscriptOptions} [options]
   */
  setTranscript(transcript, options) {
    return this.#send("transcript", () => (typeof transcript === "string" ? transcript : JSON.stringify(transcript)), options);
  }

  /**
   * @param {ChatTurn} turn
   * @param {TranscriptOptions} [options]
   */
  appendTurn(turn, options) {
    return this.#send("append", () => JSON.stringify({ turns: [turn] }), options);
  }

  /**
   * @param {string | number} id
   * @param {TranscriptOptions} [options]
   */
  deleteTurn(id, options) {
    return this.#send("delete", () => String(id), options);
  }

  reset() {
    return this.#update((raw) => raw.reset());
  }

  get analysis() {
    return this.#raw?.analysis() ?? null;
  }

  get brief() {
    return this.#raw?.brief() ?? null;
  }

  /** Releases the chat, and a model that was handed over. The session must not be used again. */
  free() {
    this.#isFreed = true;
    this.#raw?.free();
    this.#raw = undefined;
    if (typeof this.#modelUrl !== "string") this.#modelUrl.free();
  }

  get note() {
    return this.#raw?.note() ?? null;
  }

  /**
   * The arguments become text at once, since the host may change them while the engine loads.
   * @param {"transcript" | "append" | "delete"} method
   * @param {() => string | undefined} toText
   * @param {TranscriptOptions | undefined} options
   */
  #send(method, toText, options) {
    try {
      const [text, hints] = [toText() ?? "", hintsOf(options)];
      return this.#update((raw) => raw[method](text, hints));
    } catch (error) {
      return this.#update((raw) => raw.unusable(messageOf(error)));
    }
  }

  /**
   * Updates wait only for the engine, so they apply in the order of the calls.
   * @param {(raw: RawSession) => void} change
   */
  async #update(change) {
    const raw = await this.#start();
    try {
      this.#call(raw, change);
    } finally {
      await this.#work(raw);
    }
    await this.#modelSettled;
  }

  #start() {
    return (this.#starting ??= startEngine().then(
      () => {
        if (this.#isFreed) throw new Error("This Conversation has been freed");
        this.#raw = new RawSession();
        this.#raw.configure(this.#settings);
        this.#requestModel(this.#raw);
        return this.#raw;
      },
      (error) => {
        this.#stop(error);
        throw error;
      },
    ));
  }

  /** @param {unknown} error */
  #stop(error) {
    if (this.#raw) discard(this.#raw);
    this.#raw = this.#starting = this.#requestedUrl = undefined;
    this.#listeners.onstop(error);
  }

  /**
   * @template T
   * @param {RawSession} raw
   * @param {(raw: RawSession) => T} call
   */
  #call(raw, call) {
    if (raw !== this.#raw) throw new Error("Turnlight's engine stopped");
    try {
      return call(raw);
    } catch (error) {
      if (!isTrap(error)) throw error;
      this.#stop(error);
      throw new Error(messageOf(error), { cause: error });
    }
  }

  /** @param {RawSession} raw */
  #requestModel(raw) {
    const url = this.#modelUrl;
    if (url === this.#requestedUrl) return;
    this.#requestedUrl = url;
    raw.awaitModel();
    const isWanted = () => raw === this.#raw && url === this.#requestedUrl;
    const loaded = modelAt(url).then(
      (model) => isWanted() && raw.useModel(model),
      (error) => {
        if (!isWanted()) return;
        this.#requestedUrl = undefined;
        raw.fail(messageOf(error));
      },
    );
    this.#modelSettled = loaded.then(() => this.#work(raw));
  }

  /** @param {RawSession} raw */
  async #work(raw) {
    while (raw === this.#raw) {
      const { events, is_unfinished } = this.#call(raw, () => raw.work());
      this.#call(raw, this.#listeners.onchange);
      events.forEach((event) => this.#listeners.onevent(event));
      if (!is_unfinished) return;
      await pause();
    }
  }
}
