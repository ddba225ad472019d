// A static server on loopback, as strict as the hosts that Turnlight has to work under.
import { once } from "node:events";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { basename, extname, join, normalize } from "node:path";

export const STRICT_CSP =
  "default-src 'self'; script-src 'self' 'wasm-unsafe-eval'; style-src 'self'; img-src 'self' data:";

/** @type {Record<string, string>} */
const TYPES = {
  ".css": "text/css",
  ".html": "text/html; charset=utf-8",
  ".js": "text/javascript",
  ".json": "application/json",
  ".png": "image/png",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/**
 * @typedef {object} ServerOptions
 * @property {number} [port] Any free one by default.
 * @property {string} [base] The sub-path to serve from, such as `/tools/turnlight/`.
 * @property {string} [csp] The content security policy.
 * @property {boolean} [cached] Lets the browser keep every file for a day, as many hosts do.
 * @property {boolean} [wrongMime] Serves wasm as `text/plain`.
 * @property {Record<string, string | Uint8Array>} [files] Extra files, by their path below `base`.
 */

/**
 * Serves the folder `root`. `url` ends in a slash, and `requests` lists every path asked for.
 * @param {string} root
 * @param {ServerOptions} options
 */
export async function serve(root, options = {}) {
  const { port = 0, base = "/", csp = STRICT_CSP, cached = false, wrongMime = false, files = {} } = options;
  const types = wrongMime ? { ...TYPES, ".wasm": "text/plain" } : TYPES;
  const headers = { "content-security-policy": csp, ...(cached && { "cache-control": "max-age=86400" }) };
  /** @type {string[]} */
  const requests = [];

  /** @param {string} path */
  async function read(path) {
    if (!path.startsWith(base)) throw new Error("outside the base path");
    const name = decodeURIComponent(path.replace(/\/$/, "/index.html").slice(base.length));
    // Normalising from a root drops any `..` that would leave the folder.
    const body = Object.hasOwn(files, name) ? files[name] : await readFile(join(root, normalize(`/${name}`)));
    return { body, type: types[extname(name)] ?? "application/octet-stream" };
  }

  const server = createServer((request, response) => {
    const [path] = (request.url ?? "/").split("?");
    const query = (request.url ?? "").slice(path.length);
    requests.push(path);
    read(path).then(
      ({ body, type }) => response.writeHead(200, { "content-type": type, ...headers }).end(body),
      (error) => {
        // A folder's page names its files relative to the folder, so its address needs the slash.
        if (error.code === "EISDIR") return response.writeHead(301, { location: `./${basename(path)}/${query}` }).end();
        // Browsers ask for an icon unprompted, and log an error if it is missing.
        response.writeHead(path === "/favicon.ico" ? 204 : 404).end();
      },
    );
  });
  await once(server.listen(port, "127.0.0.1"), "listening");

  const address = /** @type {import("node:net").AddressInfo} */ (server.address());
  const origin = `http://127.0.0.1:${address.port}`;
  return { origin, url: origin + base, requests, close: () => server.close().closeAllConnections() };
}
