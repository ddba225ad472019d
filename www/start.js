// Starts the hosted page, once its files have proved to be of one build.
// They are imported late, because files of two builds may not even link.
import { refreshFiles } from "./refresh.js";

const RELOADED = "turnlight-reloaded-for";
const root = /** @type {HTMLElement} */ (document.getElementById("app"));
const build = String(root.dataset.build);

async function start() {
  const { BUILD } = await import("./turnlight-wasm.js");
  if (BUILD !== build) throw new Error("Turnlight's files are of different builds. Reload the page in a moment.");
  await (await import("./engine.js")).startEngine();
  await import("./boot.js");
}

/** Mends the cache and reloads, but only once for a build: the server's own files may be at fault. */
async function recover() {
  await refreshFiles(import.meta.url);
  if (sessionStorage.getItem(RELOADED) === build) throw new Error("a reload has not helped");
  sessionStorage.setItem(RELOADED, build);
  location.reload();
}

start().catch((error) =>
  recover().catch(() => {
    root.innerHTML = '<p role="alert"></p>';
    root.children[0].textContent = error.message;
  }),
);
