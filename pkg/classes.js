// `Model` and `Scorer`, which turnlight.d.ts documents. They check arguments, and Rust does the rest.
import { discard, isTrap, messageOf } from "./loader.js";

/** @import { Engine } from "./loader.js" */
/** @import { Analysis, ModelInfo, Source } from "./turnlight.js" */
/** @import * as Raw from "./turnlight-scorer.js" */

/**
 * @param {string} method
 * @param {unknown} text
 */
function requireText(method, text) {
  if (typeof text === "string") return;
  throw new TypeError(`${method}() takes the text as a string, not ${text === null ? "null" : typeof text}`);
}

/**
 * The two classes, on one of the engines.
 * @param {Engine} engine
 * @param {() => Raw.RawModel | undefined} bundledIfReady
 */
export function classesOn(engine, bundledIfReady) {
  const { rawModels } = engine;
  const { RawModel, RawScorer } = engine.bindings;

  function bundled() {
    const raw = bundledIfReady();
    if (!raw) throw new Error("Turnlight is not ready: call `await init()` first");
    return raw;
  }

  class Model {
    /** @param {Raw.RawModel} raw */
    constructor(raw) {
      if (!(raw instanceof RawModel)) throw new TypeError("Use Model.load() or Model.bundled()");
      rawModels.set(this, raw);
      /** @type {ModelInfo} */
      this.info = JSON.parse(raw.info());
    }

    static bundled() {
      return new Model(bundled().share());
    }

    /** @param {Source} source */
    static async load(source) {
      return new Model(await engine.loadModel(source));
    }

    free() {
      rawModels.get(this)?.free();
      rawModels.delete(this);
    }
  }

  class Scorer {
    /** @type {Raw.RawScorer | undefined} */
    #raw;
    /** @type {string | null} */
    #id;

    /** @param {{ model?: Model, id?: string }} options */
    constructor(options = {}) {
      if (typeof options !== "object" || options instanceof Model) {
        throw new TypeError("Scorer takes an object of options: new Scorer({ model, id })");
      }
      const { model, id = null } = options;
      if (id !== null && typeof id !== "string") throw new TypeError("`id` must be a string");
      this.#id = id;
      const raw = model === undefined ? bundled() : rawModels.get(model);
      if (!raw) throw new TypeError("`model` must come from `await Model.load()` of the same entry, and not be freed");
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

    /** @param {(raw: Raw.RawScorer) => Analysis} call */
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

  return { Model, Scorer };
}
