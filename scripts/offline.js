// Folds the built page into one file that needs no server: offline.js FOLDER
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";

const dist = resolve(process.argv[2]);
/** @param {string} name */
const read = (name) => readFileSync(resolve(dist, name));
/** @param {string} text */
const hashSource = (text) => `'sha256-${createHash("sha256").update(text).digest("base64")}'`;

async function bundleScript() {
  const results = await build({
    configFile: false,
    logLevel: "warn",
    build: { write: false, lib: { entry: resolve(dist, "boot.js"), formats: ["iife"], name: "turnlight" } },
    // Left alone, each mention of the wasm's URL would become another copy of it.
    plugins: [{ name: "no-urls", enforce: "pre", transform: (code) => code.replaceAll("import.meta.url", "location") }],
  });
  const [result] = [results].flat();
  if (!("output" in result)) throw new Error("the bundler wrote nothing");
  return result.output[0].code.replace(/<(?=\/script|!--)/gi, "\\x3c");
}

const script = await bundleScript();
const engine = gzipSync(read("turnlight-wasm_bg.wasm")).toString("base64");
/** @type {string[]} */
const styles = [];

/**
 * What stands in for a `link` or `script` tag that names a file.
 * @param {string} tag
 * @param {string} file
 */
function inline(tag, file) {
  if (/rel="stylesheet"/.test(tag)) {
    styles.push(String(read(file)));
    return `<style>${styles.at(-1)}</style>`;
  }
  if (file.endsWith(".svg")) return tag.replace(file, `data:image/svg+xml;base64,${read(file).toString("base64")}`);
  if (/start\.js$/.test(file) || /rel="(module)?preload"/.test(tag)) return "";
  throw new Error(`cannot fold ${tag} into the offline page`);
}

const page = String(read("index.html")).replace(
  /<(?:link|script)\b[^>]*\b(?:href|src)="(?!data:)([^"]+)"[^>]*>(?:<\/script>)?/g,
  inline,
);
// The policy is what proves that the file cannot reach the network.
const policy = [
  "default-src 'none'",
  `script-src ${hashSource(script)} 'wasm-unsafe-eval'`,
  `style-src ${styles.map(hashSource).join(" ")}`,
  // The page reads files in a worker, which it makes of its own script.
  "worker-src blob:",
  "img-src data:",
  "connect-src data: blob:",
].join("; ");

writeFileSync(
  resolve(dist, "turnlight-offline.html"),
  page
    .replace(/\s*<meta\s+http-equiv="content-security-policy"[^>]*>/i, "")
    .replace(/<meta charset[^>]*>/, (tag) => `${tag}\n<meta http-equiv="Content-Security-Policy" content="${policy}">`)
    .replace("</body>", () => `<script type="text/plain" id="engine">${engine}</script><script>${script}</script></body>`),
);
