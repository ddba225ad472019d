// The package's main entry; turnlight.d.ts documents it.
import { classesOn } from "./classes.js";
import { engine } from "./engine.js";
import { RawModel } from "./turnlight-wasm.js";

export { Conversation } from "./conversation.js";

/** @import { Source } from "./turnlight.js" */

/** @type {RawModel | undefined} */
let bundled;
const bundledIfReady = () => (engine.isStarted ? (bundled ??= RawModel.bundled()) : undefined);

/** @param {{ wasm?: Source }} options */
export default async function init({ wasm } = {}) {
  await engine.start(wasm);
  bundledIfReady();
}

export const { Model, Scorer } = classesOn(engine, bundledIfReady);
