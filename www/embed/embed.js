// The iframe page: passes messages between its parent and one <turnlight-chat>.
import "../element.js";
import { messageOf } from "../loader.js";

const CHATWOOT_REQUEST = "chatwoot-dashboard-app:fetch-info";
const CHATWOOT_POLL_MS = 2000;
const SETTINGS = ["model", "theme", "threshold", "rules", "columns", "lang"];

const chat = /** @type {import("../element.js").TurnlightChat} */ (document.querySelector("turnlight-chat"));
const problem = /** @type {HTMLElement} */ (document.getElementById("problem"));

for (const [name, value] of new URLSearchParams(location.search)) {
  if (SETTINGS.includes(name)) chat.setAttribute(name, value);
}

/** @param {string} message */
function showProblem(message) {
  if (problem.hidden) Object.assign(problem, { hidden: false, textContent: message });
}

/** A file, and not the URL: whoever frames the page writes the URL, and could name themselves. */
async function readOrigins() {
  const response = await fetch("./origins.json", { cache: "no-cache" });
  if (!response.ok) throw new Error(`the server answered ${response.status}`);
  const entries = await response.json();
  if (!Array.isArray(entries)) throw new Error("it is not a list");
  return entries.map((entry) => {
    if (!/^https?:\/\/[^*]+$/.test(entry)) throw new Error(`${JSON.stringify(entry)} is not an origin`);
    return new URL(entry).origin;
  });
}

const origins = readOrigins().catch((error) => {
  showProblem(`origins.json could not be read: ${messageOf(error)}. It should be like ["https://desk.example.com"].`);
  return /** @type {string[]} */ ([]);
});

/** @type {(origin: string) => void} */
let trust;
/** The parent's origin, once it has sent a message from a named one. Replies wait for that. */
const desk = new Promise((resolve) => (trust = resolve));

/**
 * @param {string} type
 * @param {object} fields
 */
async function reply(type, fields) {
  parent.postMessage({ type: `turnlight:${type}`, ...fields }, await desk);
}

// Chatwoot does not announce new messages, so it is asked until the desk turns out to be another.
const askChatwoot = () => document.hidden || parent.postMessage(CHATWOOT_REQUEST, "*");
const polling = setInterval(askChatwoot, CHATWOOT_POLL_MS);

/** @param {string} text */
async function fromChatwoot(text) {
  let context;
  try {
    context = JSON.parse(text);
  } catch {
    return; // Other scripts on the desk's page post strings too.
  }
  if (context?.event !== "appContext") return;
  if (context.data?.theme) chat.setAttribute("theme", context.data.theme);
  await chat.setTranscript(text);
}

/** @param {any} message */
async function fromOwnProtocol(message) {
  if (!String(message?.type).startsWith("turnlight:")) return;
  clearInterval(polling);
  switch (message.type) {
    case "turnlight:transcript":
      return chat.setTranscript(message.transcript, message.options);
    case "turnlight:append":
      return chat.appendTurn(message.turn, message.options);
    case "turnlight:delete":
      return chat.deleteTurn(message.id, message.options);
    case "turnlight:reset":
      return chat.reset();
    default:
      throw new Error(`Unknown message type ${message.type}`);
  }
}

// Listening starts before the origins are known, so that a message sent on load is not lost.
addEventListener("message", async ({ source, origin, data }) => {
  if (source !== parent || source === window) return;
  if (!(await origins).includes(origin)) {
    showProblem(`Messages from ${origin} are ignored, because embed/origins.json does not name it.`);
    return;
  }
  trust(origin);
  const handling = typeof data === "string" ? fromChatwoot(data) : fromOwnProtocol(data);
  handling.catch((error) => reply("error", { message: messageOf(error) }));
});

chat.addEventListener("escalate", ({ detail }) => reply("escalate", detail));
chat.addEventListener("scored", ({ detail }) => reply("scored", detail));
chat.addEventListener("correction", ({ detail }) => reply("correction", detail));
chat.addEventListener("failure", ({ detail }) => reply("error", detail));

if (parent === window) {
  clearInterval(polling);
  showProblem("This page shows the chat of the desk that frames it. Open it from that desk.");
} else {
  // Neither of these says anything about a chat, so they may go to any parent.
  parent.postMessage({ type: "turnlight:ready", version: 1 }, "*");
  askChatwoot();
}
