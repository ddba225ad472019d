// The whole engine, which the page, the element and the package's main entry share.
import { Engine, ownFile } from "./loader.js";
import * as bindings from "./turnlight-wasm.js";

export const engine = new Engine(bindings, () => ownFile(new URL("./turnlight-wasm_bg.wasm", import.meta.url)));

/** @param {import("./turnlight.js").Source} [wasm] */
export const startEngine = (wasm) => engine.start(wasm);
