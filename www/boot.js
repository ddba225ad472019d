// Starts the page. It is a file of its own because a strict content security policy bars inline scripts.
import { startEngine } from "./engine.js";
import { mountPage } from "./turnlight-wasm.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

/** The offline file carries the engine, gzipped and in base64. The hosted page fetches it. */
function embeddedEngine() {
  const base64 = document.getElementById("engine")?.textContent;
  if (!base64) return undefined;
  const packed = new Blob([Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))]);
  return new Response(packed.stream().pipeThrough(new DecompressionStream("gzip")));
}

// A file that misses a drop zone would replace the page, and the chat with it.
addEventListener("dragover", (event) => {
  if (event.defaultPrevented || !event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  event.dataTransfer.dropEffect = "none";
});

// No top-level await: the offline file bundles this as a classic script.
startEngine(embeddedEngine()).then(
  () => mountPage(root),
  (error) => {
    const message = document.createElement("p");
    message.setAttribute("role", "alert");
    message.textContent = error.message;
    root.replaceChildren(message);
  },
);
