// Chromium, and the sites that it opens.
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { chromium } from "playwright-core";
import { findBrowser } from "../tests/support/browsers.js";
import { repoPath } from "../tests/support/cli.js";
import { hostPage } from "../tests/support/hosts.js";
import { serve } from "../tests/support/server.js";
import { CHATS, DIST, MODEL, PYTHON, SCRATCH, run } from "./setup.js";

export const browser = await chromium.launch({ executablePath: await findBrowser("chromium"), args: ["--disable-gpu"] });

/** Matches once the live view shows a scored turn. */
export const scoredTurn = (turn) => `[data-turn='${turn}'] [data-column]`;

/** Runs `use` on a page in a fresh profile. */
export async function withPage(use) {
  const page = await browser.newPage();
  page.on("pageerror", (error) => console.error(error));
  try {
    return await use(page);
  } finally {
    await page.close();
  }
}

const read = (...path) => readFileSync(repoPath(...path));

/** `blank.html` has only `side.js` to import. `minimal.html` scores one turn, and notes when. */
function pages(side, options, head) {
  const { texts, ids } = CHATS[0];
  return {
    "side.js": read("bench/pages", side),
    "blank.html": hostPage(""),
    "minimal.html": hostPage("", `${head}<script type="module" src="minimal.js"></script>`),
    "minimal.js": `import { start, timeChats } from "./side.js";
      await start(${JSON.stringify(options)});
      await timeChats(${JSON.stringify([{ texts: [texts[0]], ids: [ids[0]] }])});
      firstScore();`,
  };
}

export async function ourSite(dist = DIST) {
  const files = { ...pages("ours.js", {}, ""), "bundled.safetensors": read("crates/model/bundled.safetensors") };
  return { ...(await serve(dist, { files })), options: {} };
}

/** onnxruntime-web's wasm-only bundle, with `fast.onnx` or `small.onnx`. */
export async function peerSite(model) {
  const { vocabulary, embedding_dim, hidden_dim } = MODEL;
  run(PYTHON, [repoPath("bench/peers/export.py"), SCRATCH, vocabulary, embedding_dim, hidden_dim]);
  const options = { model, encoded: 2 * hidden_dim, turns: 1000 };
  // Otherwise it would ask for the model only once its engine had started.
  const preload = `<link rel="preload" as="fetch" crossorigin href="${model}">`;
  const bundle = "bench/node_modules/onnxruntime-web/dist";
  // Renamed, since the server gives a script's type only to `.js`.
  const files = { ...pages("peer.js", options, preload), "ort.js": read(bundle, "ort.wasm.bundle.min.mjs") };
  files[model] = readFileSync(join(SCRATCH, model));
  return { ...(await serve(repoPath(bundle), { files })), options };
}

/** A site behind a front that gzips each file once and adds `headers`. `sent` has the size of each response. */
export async function gzipped(site, headers = {}) {
  const [packed, sent] = [new Map(), []];
  async function pack(path) {
    const response = await fetch(site.origin + path);
    const body = gzipSync(await response.arrayBuffer(), { level: 9 });
    return { status: response.status, type: response.headers.get("content-type") ?? "text/plain", body };
  }
  const front = createServer(async ({ url }, response) => {
    if (!packed.has(url)) packed.set(url, pack(url));
    const { status, type, body } = await packed.get(url);
    if (status === 200) sent.push(body.length);
    response.writeHead(status, { ...headers, "content-type": type, "content-encoding": "gzip" }).end(body);
  });
  await once(front.listen(0, "127.0.0.1"), "listening");
  return { ...site, url: `http://127.0.0.1:${front.address().port}/`, sent };
}

/** Milliseconds from navigation to the first score of `minimal.html`, or of the real page. */
export function firstScore(url, network) {
  return withPage(async (page) => {
    if (network) {
      const session = await page.context().newCDPSession(page);
      await session.send("Network.enable");
      await session.send("Network.emulateNetworkConditions", { offline: false, uploadThroughput: -1, ...network });
    }
    await page.addInitScript((selector) => {
      window.scoredAt = new Promise((resolve, reject) => {
        window.firstScore = () => resolve(performance.now());
        addEventListener("error", ({ message }) => reject(new Error(message)));
        setTimeout(() => reject(new Error("no score within a minute")), 60_000);
      });
      const observer = new MutationObserver(() => document.querySelector(selector) && window.firstScore());
      observer.observe(document, { childList: true, subtree: true });
    }, scoredTurn(1));
    await page.goto(url, { waitUntil: "commit" });
    return page.evaluate(() => window.scoredAt);
  });
}

/** Starts a site's engine in a page of its own. `call` runs one of its side's exports there. */
export async function startSide(site) {
  // An isolated page's clock ticks every 5 microseconds, not every 100.
  const isolated = { "cross-origin-opener-policy": "same-origin", "cross-origin-embedder-policy": "require-corp" };
  const page = await browser.newPage();
  await page.goto(`${(await gzipped(site, isolated)).url}blank.html`);
  const call = (name, ...args) =>
    page.evaluate(async ([name, args]) => (await import("./side.js"))[name](...JSON.parse(args)), [name, JSON.stringify(args)]);
  await call("start", site.options);
  return { page, call };
}
