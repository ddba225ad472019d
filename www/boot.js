// Starts the page. It is a file of its own because a strict content security policy bars inline scripts.
import init from "./turnlight.js";
import { mountPage } from "./turnlight-wasm.js";

const root = /** @type {HTMLElement} */ (document.getElementById("app"));

// No top-level await: the offline file bundles this as a classic script.
init().then(
  () => mountPage(root),
  (error) => {
    const message = document.createElement("p");
    message.setAttribute("role", "alert");
    message.textContent = error.message;
    root.replaceChildren(message);
  },
);
