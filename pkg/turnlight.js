// The public API; turnlight.d.ts documents it. This checks arguments, and Rust does the rest.
import { discard, isTrap, loadModel, messageOf, rawModels, requireEngine, startEngine } from "./engine.js";
import { RawModel, RawScorer } from "./turnlight-wasm.js";

export { Conversation } from "./conversation.js";

/** @import { Analysis, ModelInfo, Source } from "./turnlight.js" */

/** @param {{ wasm?: Source }} options */
export default async function init({ wasm } = {}) {
  await startEngine(wasm);
  RawModel.bundled().free();
}

export class Model {
  /** @param {RawModel} raw */
  constructor(raw) {
    if (!(raw instanceof RawModel)) throw new TypeError("Use Model.load() or Model.bundled()");
    rawModels.set(this, raw);
    /** @type {ModelInfo} */
    this.info = JSON.parse(raw.info());
  }

  static bundled() {
    requireEngine();
    return new Model(RawModel.bundled());
  }

  /** @param {Source} source */
  static async load(source) {
    return new Model(await loadModel(source));
  }

  free() {
    rawModels.get(this)?.free();
    rawModels.delete(this);
  }
}

/**
 * @param {string} method
 * @param {unknown} text
 */
function requireText(method, text) {
  if (typeof text === "string") return;
  throw new TypeError(`${method}() takes the text as a string, not ${text === null ? "null" : typeof text}`);
}

export class Scorer {
  /** @type {RawScorer | undefined} */
  #raw;
  /** @type {string | null} */
  #id;

  /** @param {{ model?: Model, id?: string }} options */
  constructor(options = {}) {
    requireEngine();
    if (typeof options !== "object" || options instanceof Model) {
      throw new TypeError("Scorer takes an object of options: new Scorer({ model, id })");
    }
    const { model, id = null } = options;
    if (id !== null && typeof id !== "string") throw new TypeError("`id` must be a string");
    this.#id = id;
    if (model === undefined) {
      this.#raw = RawScorer.bundled();
      return;
    }
    const raw = rawModels.get(model);
    if (!raw) throw new TypeError("`model` must come from `await Model.load()`, and not be freed");
    this.#raw = new RawScorer(raw);
  }

  /** @param {string} text */
  push(text) {
    requireText("push", text);
    return this.#analyse((raw) => raw.push(text));
  }

  /** @param {string} text */
  reply(text) {
    requireText("reply", text);
    return this.#analyse((raw) => raw.reply(text));
  }

  /** @param {number} turns */
  truncate(turns) {
    if (!Number.isInteger(turns) || turns < 0) throw new RangeError("truncate() takes a whole number of turns");
    // Past 32 bits the number would wrap on its way into wasm.
    return this.#analyse((raw) => raw.truncate(Math.min(turns, 2 ** 32 - 1)));
  }

  analysis() {
    return this.#analyse((raw) => raw.analysis());
  }

  free() {
    this.#raw?.free();
    this.#raw = undefined;
  }

  /** @param {(raw: RawScorer) => Analysis} call */
  #analyse(call) {
    if (!this.#raw) throw new Error("This Scorer has been freed");
    try {
      const analysis = call(this.#raw);
      analysis.id = this.#id;
      return analysis;
    } catch (error) {
      if (!isTrap(error)) throw error;
      discard(this.#raw);
      this.#raw = undefined;
      throw new Error(`${messageOf(error)}. This Scorer has been freed`, { cause: error });
    }
  }
}
