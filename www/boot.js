// Starts the page. It is a file of its own because a strict content security policy bars inline scripts.
// The page reads files in workers, and this is their script too.
import { startEngine } from "./engine.js";
import { initSync, mountPage, readForPage, readInWorkers } from "./turnlight-wasm.js";

/** The offline file carries the engine, gzipped and in base64. The hosted page fetches it. */
function embeddedEngine() {
  const base64 = document.getElementById("engine")?.textContent;
  if (!base64) return undefined;
  const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

/** The offline file has no script to fetch, so its workers get the text of the one that is running. */
function workerStarter() {
  const text = document.currentScript?.textContent;
  if (!text) return () => new Worker(import.meta.url, { type: "module" });
  const url = URL.createObjectURL(new Blob([text], { type: "text/javascript" }));
  return () => new Worker(url);
}

/** @param {MessageEvent<[WebAssembly.Module, string, ...Uint8Array[]]>} event */
function readFiles({ data: [module, job, ...files] }) {
  initSync({ module });
  readForPage(job, files);
}

function startPage() {
  const root = /** @type {HTMLElement} */ (document.getElementById("app"));
  const startWorker = workerStarter();

  // A file that misses a drop zone would replace the page, and the chat with it.
  addEventListener("dragover", (event) => {
    if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.dataTransfer.dropEffect = "none";
  });

  // No top-level await: the offline file bundles this as a classic script.
  startEngine(embeddedEngine()).then(
    () => {
      readInWorkers(startWorker);
      mountPage(root);
    },
    (error) => {
      const message = document.createElement("p");
      message.setAttribute("role", "alert");
      message.textContent = error.message;
      root.replaceChildren(message);
    },
  );
}

if ("document" in globalThis) startPage();
else addEventListener("message", readFiles);
