// The entry `turnlight/scorer`; scorer.d.ts documents it.
import { classesOn } from "./classes.js";
import { Engine, ownFile } from "./loader.js";
import * as bindings from "./turnlight-scorer.js";

/** @import { Source } from "./turnlight.js" */

const engine = new Engine(bindings, () => ownFile(new URL("./turnlight-scorer_bg.wasm", import.meta.url)));

/** @type {bindings.RawModel | undefined} */
let bundled;
/** @type {Promise<void> | undefined} */
let starting;

/** @param {{ wasm?: Source, model?: Source }} options */
async function start({ wasm, model = ownFile(new URL("./bundled.safetensors", import.meta.url)) }) {
  [, bundled] = await Promise.all([engine.start(wasm), engine.loadModel(model)]);
}

/** @param {{ wasm?: Source, model?: Source }} options */
export default function init(options = {}) {
  return (starting ??= start(options).catch((error) => {
    starting = undefined;
    throw error;
  }));
}

export const { Model, Scorer } = classesOn(engine, () => bundled);
