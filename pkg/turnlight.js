// The public API; turnlight.d.ts documents it. This checks arguments, and Rust does the rest.
import { loadModel, requireEngine, startEngine } from "./engine.js";
import { RawModel, RawScorer } from "./turnlight-wasm.js";

/** @import { Analysis, ModelInfo, Source } from "./turnlight.js" */
/** @import { AnalysisBuilder } from "./turnlight-wasm.js" */

/** @param {{ wasm?: Source }} options */
export default async function init({ wasm } = {}) {
  await startEngine(wasm);
  RawModel.bundled().free();
}

/** @type {WeakMap<Model, RawModel>} */
const rawModels = new WeakMap();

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
 * Several times quicker than `Array.from` at a chat's length.
 * @param {ArrayLike<number>} view
 */
function copy(view) {
  const numbers = [];
  for (let index = 0; index < view.length; index++) numbers.push(view[index]);
  return numbers;
}

/**
 * Rust calls this once an analysis, with views of its own memory.
 * @param {string | null} id
 * @returns {AnalysisBuilder}
 */
const builderFor = (id) => ({
  build: (escalateAt, reason, risk, attention, switches, cause, alpha, uniform, unreadable) => ({
    id,
    escalate: escalateAt !== undefined,
    escalate_at: escalateAt ?? null,
    reason: reason ?? null,
    risk: copy(risk),
    attention: copy(attention),
    switch: copy(switches),
    cause: copy(cause),
    alpha,
    uniform,
    unreadable: copy(unreadable),
  }),
});

export class Scorer {
  /** @type {RawScorer | undefined} */
  #raw;

  /** @param {{ model?: Model, id?: string }} options */
  constructor(options = {}) {
    requireEngine();
    if (typeof options !== "object" || options instanceof Model) {
      throw new TypeError("Scorer takes an object of options: new Scorer({ model, id })");
    }
    const { model, id = null } = options;
    if (id !== null && typeof id !== "string") throw new TypeError("`id` must be a string");
    if (model === undefined) {
      this.#raw = RawScorer.bundled(builderFor(id));
      return;
    }
    const raw = rawModels.get(model);
    if (!raw) throw new TypeError("`model` must come from `await Model.load()`, and not be freed");
    this.#raw = new RawScorer(raw, builderFor(id));
  }

  get #live() {
    if (!this.#raw) throw new Error("This Scorer has been freed");
    return this.#raw;
  }

  /** @param {string} text */
  push(text) {
    if (typeof text !== "string") {
      throw new TypeError(`push() takes the turn's text as a string, not ${text === null ? "null" : typeof text}`);
    }
    return this.#live.push(text);
  }

  /** @param {number} turns */
  truncate(turns) {
    if (!Number.isInteger(turns) || turns < 0) throw new RangeError("truncate() takes a whole number of turns");
    // Past 32 bits the number would wrap on its way into wasm.
    return this.#live.truncate(Math.min(turns, 2 ** 32 - 1));
  }

  /** @returns {Analysis} */
  analysis() {
    return this.#live.analysis();
  }

  free() {
    this.#raw?.free();
    this.#raw = undefined;
  }
}
