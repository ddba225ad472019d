// Opens the element in a host page, and drives it as a desk does.
import { hostPage } from "./hosts.js";
import { openPage } from "./index.js";

/** Opens a 320 px host page, on a sub-path and with the wrong wasm type, and logs its events. */
export async function openHost(t, { body = "<turnlight-chat></turnlight-chat>", css = "", files, ...options } = {}) {
  const head = `<link rel="stylesheet" href="host.css"><script type="module" src="host.js"></script>`;
  const host = {
    "host.html": hostPage(body, head),
    "host.css": `body { margin: 0 } turnlight-chat { height: 100vh } ${css}`,
    "host.js": `import "./element.js";
      window.events = [];
      for (const type of ["escalate", "scored", "failure", "correction"]) {
        addEventListener(type, ({ detail }) => events.push({ type, ...detail }));
      }`,
  };
  const server = { base: "/apps/turnlight/", wrongMime: true, files: { ...host, ...files } };
  const page = await openPage(t, { path: "host.html", server, viewport: { width: 320, height: 560 }, ...options });
  const chat = page.locator("turnlight-chat").first();
  return {
    page,
    chat,
    call: (method, ...args) => chat.evaluate((element, [method, args]) => element[method](...args), [method, args]),
    events: (type) => page.evaluate((type) => window.events.filter((event) => event.type === type), type),
  };
}

export const customer = (text, id) => ({ id, role: "customer", text });
