// Starts the receiver with its settings from the environment. docs/handover.md explains them.
import { readFileSync } from "node:fs";
import { createServer } from "node:http";
import { createReceiver } from "./receiver.js";

/** @param {string} name */
function required(name) {
  const value = process.env[name];
  if (!value) throw new Error(`Set ${name}`);
  return value;
}

const { HOST = "127.0.0.1", PORT = "8787", TURNLIGHT_RULES, TURNLIGHT_THRESHOLD, TURNLIGHT_LANG } = process.env;
const receiver = await createReceiver({
  url: required("CHATWOOT_URL"),
  token: required("CHATWOOT_BOT_TOKEN"),
  secret: required("CHATWOOT_WEBHOOK_SECRET"),
  scoring: {
    rules: TURNLIGHT_RULES ? JSON.parse(readFileSync(TURNLIGHT_RULES, "utf8")) : [],
    threshold: TURNLIGHT_THRESHOLD ? Number(TURNLIGHT_THRESHOLD) : undefined,
    lang: TURNLIGHT_LANG,
  },
});
createServer(receiver.listener).listen(Number(PORT), HOST, () => console.log(`Listening on ${HOST}:${PORT}`));
