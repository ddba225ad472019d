// `Model` and `Scorer` as in the main entry, on a small engine of their own. A Model works only with
// the Scorer of the entry that loaded it.
import type { Source } from "./turnlight.js";

export { Model, Scorer } from "./turnlight.js";
export type { Analysis, ModelInfo, Reason, Source } from "./turnlight.js";

/**
 * Loads the engine and the bundled model, side by side. Later calls share the first one's work, unless it failed.
 * @param options.wasm Where `turnlight-scorer_bg.wasm` is, if not beside this module.
 * @param options.model Where `bundled.safetensors` is, if not beside this module; or a model to take its place.
 */
export default function init(options?: { wasm?: Source; model?: Source }): Promise<void>;
