// Fetches files and starts a wasm engine, once. The package has two: engine.js and scorer.js each make one.
import { refreshFiles } from "./refresh.js";
import { TapeReader } from "./tape.js";

/** @import { Source } from "./turnlight.js" */
/** @import * as Bindings from "./turnlight-scorer.js" */

/**
 * Whether wasm stopped in mid-call. Rust checks for room before it scores, so that is rare.
 * @param {unknown} error
 */
export const isTrap = (error) => error instanceof WebAssembly.RuntimeError;

/**
 * Lets go of an object whose call was cut short by a trap.
 * @param {{ free(): void }} raw
 */
export function discard(raw) {
  try {
    raw.free();
  } catch {
    // That call still has it on loan. Trying has at least kept the garbage collector from it.
  }
}

/** @param {unknown} error */
export function messageOf(error) {
  if (isTrap(error)) return "Turnlight's engine stopped, most likely because it is out of memory";
  return error instanceof Error ? error.message : String(error);
}

/**
 * @param {Source} source
 * @returns {Promise<Response>}
 */
async function open(source) {
  if (source instanceof Response) return source;
  if (source instanceof ArrayBuffer || ArrayBuffer.isView(source)) {
    return new Response(/** @type {BufferSource} */ (source));
  }
  if (typeof source !== "string" && !(source instanceof URL)) {
    throw new TypeError("expected a URL, a Response or bytes");
  }
  // Asked for at run time, so that bundlers see no import of a Node module.
  const fs = globalThis.process?.getBuiltinModule?.("node:fs/promises");
  if (!fs || /^(https?|data|blob):/.test(String(source))) return fetch(source);
  return new Response(await fs.readFile(String(source).startsWith("file:") ? new URL(source) : source));
}

/**
 * The successful response for a source.
 * @param {Source} source
 */
async function request(source) {
  const response = await open(source);
  if (!response.ok) throw new Error(`the server answered ${response.status} ${response.statusText}`.trim());
  return response;
}

/** @param {Source} source */
const readBytes = async (source) => new Uint8Array(await (await request(source)).arrayBuffer());

/**
 * Where one of the package's own files is.
 * @param {URL} url Made from `import.meta.url` by the caller, which is how bundlers find the file.
 */
export function ownFile({ href }) {
  // Before version 8, Vite's development server moves a package's scripts to its cache, and leaves the rest behind.
  return href.replace(/\/node_modules\/\.vite\/deps\//, "/node_modules/turnlight/");
}

/** @param {Source} wasm */
async function compile(wasm) {
  const response = await request(wasm);
  // Compiling while it downloads needs the right type, which many servers do not send.
  const streams = response.headers.get("content-type") === "application/wasm";
  return streams ? WebAssembly.compileStreaming(response) : WebAssembly.compile(await response.arrayBuffer());
}

/**
 * The wasm that belongs to this script. If a cache holds another build's, it is fetched again.
 * @param {Source} wasm
 * @param {string} build
 */
async function compileOurs(wasm, build) {
  /** @param {WebAssembly.Module} module Another build's may link, and then fail anywhere. */
  const isOurs = (module) => WebAssembly.Module.customSections(module, build).length > 0;
  const cached = await compile(wasm);
  if (isOurs(cached)) return cached;
  const url = globalThis.document && (typeof wasm === "string" || wasm instanceof URL) && new URL(wasm, document.baseURI);
  if (!url) throw new Error("the wasm file is of another build than its script");
  const fresh = await compile(await fetch(url, { cache: "reload" }));
  if (isOurs(fresh)) return fresh;
  // So it is the script that is out of date, and only a reload can replace that.
  await refreshFiles(url);
  throw new Error("the wasm file is of another build than its script; reload the page");
}

export class Engine {
  /** What each public `Model` wraps. @type {WeakMap<object, Bindings.RawModel>} */
  rawModels = new WeakMap();
  isStarted = false;
  /** @type {Promise<void> | undefined} */
  #starting;
  #ownWasm;

  /**
   * @param {typeof Bindings} bindings The script that wasm-bindgen wrote.
   * @param {() => string} ownWasm
   */
  constructor(bindings, ownWasm) {
    this.bindings = bindings;
    this.#ownWasm = ownWasm;
  }

  /** @param {Source} [wasm] */
  start(wasm) {
    return (this.#starting ??= this.#load(wasm ?? this.#ownWasm()).catch((cause) => {
      this.#starting = undefined;
      throw new Error(`Turnlight's engine could not be loaded: ${messageOf(cause)}`, { cause });
    }));
  }

  /**
   * Fetches the model while the engine starts.
   * @param {Source} source
   */
  async loadModel(source) {
    const bytes = readBytes(source);
    // If the engine fails too, that is the failure to report.
    bytes.catch(() => {});
    await this.start();
    try {
      return new this.bindings.RawModel(await bytes);
    } catch (cause) {
      const name = typeof source === "string" || source instanceof URL ? ` ${source}` : "";
      throw new Error(`The model${name} could not be loaded: ${messageOf(cause)}`, { cause });
    }
  }

  /** @param {Source} wasm */
  async #load(wasm) {
    await this.bindings.default({ module_or_path: await compileOurs(wasm, this.bindings.BUILD) });
    this.bindings.useTapeReader(new TapeReader());
    this.isStarted = true;
  }
}
