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
import { CHATS } from "./inputs.js";
import { DIST, PACKAGE, PYTHON, RTEN_DIST, SCRATCH, run } from "./setup.js";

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

/**
 * `blank.html` has only `side.js` to import. `minimal.html` scores one turn, and notes when.
 * It asks at once for the `large` files, which would otherwise wait for the scripts.
 */
function pages(side, options, large) {
  const preloads = large.map((file) => `<link rel="preload" as="fetch" crossorigin href="${file}">`).join("");
  return {
    "side.js": read("bench/pages", side),
    "blank.html": hostPage(""),
    "minimal.html": hostPage("", `${preloads}<script type="module" src="minimal.js"></script>`),
    "minimal.js": `import { start, timeChats } from "./side.js";
      await start(${JSON.stringify(options)});
      await timeChats(${JSON.stringify([{ messages: CHATS[0].messages.slice(0, 1) }])});
      firstScore();`,
  };
}

const MODEL_FILE = "crates/model/bundled.safetensors";

async function siteWithEntry(folder, entry, large) {
  const files = { ...pages("ours.js", {}, large), "bundled.safetensors": read(MODEL_FILE) };
  files["side.js"] = String(files["side.js"]).replace("./entry.js", entry);
  return { ...(await serve(folder, { files })), options: {} };
}

/** The page, with the package's main entry beside it. */
export const ourSite = (dist = DIST) => siteWithEntry(dist, "./turnlight.js", ["turnlight-wasm_bg.wasm"]);

/** The package's entry `turnlight/scorer`. */
export const scorerSite = () => siteWithEntry(PACKAGE, "./scorer.js", ["turnlight-scorer_bg.wasm", "bundled.safetensors"]);

let sizes;

/** Each peer's site, with the bundled model as `fast.onnx` or `small.onnx`. */
export async function peerSites(model) {
  sizes ??= JSON.parse(run(PYTHON, [repoPath("bench/peers/export.py"), repoPath(MODEL_FILE), SCRATCH]));
  const options = { model, sizes };
  async function site(folder, runtime, wasm, more) {
    const files = { ...pages("peer.js", options, [wasm, model]), ...more, "runtime.js": read("bench/pages", runtime) };
    files[model] = readFileSync(join(SCRATCH, model));
    return { ...(await serve(folder, { files })), options };
  }
  const bundle = "bench/node_modules/onnxruntime-web/dist";
  // The wasm-only bundle is renamed, since the server gives a script's type only to `.js`.
  const script = { "ort.js": read(bundle, "ort.wasm.bundle.min.mjs") };
  return {
    onnxruntime: await site(repoPath(bundle), "onnxruntime.js", "ort-wasm-simd-threaded.wasm", script),
    rten: await site(RTEN_DIST, "rten.js", "rten_peer_bg.wasm"),
  };
}

/** A site behind a front that gzips each file once and adds `headers`. `sent` has the size of each response, by its path. */
export async function gzipped(site, { level = 9, headers } = {}) {
  const [packed, sent] = [new Map(), new Map()];
  async function pack(path) {
    const response = await fetch(site.origin + path);
    const body = gzipSync(await response.arrayBuffer(), { level });
    return { status: response.status, type: response.headers.get("content-type") ?? "text/plain", body };
  }
  const front = createServer(async ({ url }, response) => {
    if (!packed.has(url)) packed.set(url, pack(url));
    const { status, type, body } = await packed.get(url);
    if (status === 200) sent.set(url, body.length);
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
  await page.goto(`${(await gzipped(site, { level: 0, headers: isolated })).url}blank.html`);
  const call = (name, ...args) =>
    page.evaluate(async ([name, args]) => (await import("./side.js"))[name](...JSON.parse(args)), [name, JSON.stringify(args)]);
  await call("start", site.options);
  return { page, call };
}

/** In the page: resolves once each selector matches an element whose text matches its pattern. */
function untilShown(expected) {
  const matches = ([selector, pattern = ""]) => {
    const element = document.querySelector(selector);
    return element && new RegExp(pattern).test(element.textContent);
  };
  return new Promise((resolve, reject) => {
    const deadline = performance.now() + 180_000;
    // Playwright's own waiting would add long tasks to the thread that is being measured.
    const timer = setInterval(() => {
      if (expected.every(matches)) resolve(clearInterval(timer));
      else if (performance.now() > deadline) reject(new Error(`the page did not show ${expected}`));
    }, 10);
  });
}

/** Chooses a file. Gives the milliseconds until the page shows what is `expected`, from the mark `from` that it leaves. */
export async function openFile(page, label, file, expected) {
  const input = await page.getByLabel(label).filter({ visible: true }).elementHandle();
  await input.evaluate(() => addEventListener("change", () => performance.mark("from"), { capture: true, once: true }));
  await input.setInputFiles(file);
  await page.evaluate(untilShown, expected);
  return page.evaluate(() => performance.now() - performance.getEntriesByName("from").at(-1).startTime);
}
