// Chatwoot's side: how it signs a webhook, and the calls that hand a conversation over.
import { createHmac, timingSafeEqual } from "node:crypto";

/** An older signature may be a replay. */
const FRESH_SECONDS = 300;
const TIMEOUT_MS = 10_000;

/**
 * @param {import("node:http").IncomingHttpHeaders} headers
 * @param {Buffer} body
 * @param {string} secret
 */
export function isSigned(headers, body, secret) {
  const timestamp = String(headers["x-chatwoot-timestamp"]);
  const expected = Buffer.from(`sha256=${createHmac("sha256", secret).update(`${timestamp}.`).update(body).digest("hex")}`);
  const given = Buffer.from(String(headers["x-chatwoot-signature"]));
  const isFresh = Math.abs(Date.now() / 1000 - Number(timestamp)) <= FRESH_SECONDS;
  return isFresh && given.length === expected.length && timingSafeEqual(given, expected);
}

/** @typedef {{ action: string, body: object }} Call */

/**
 * The note comes first, so that it is there when an agent is alerted.
 * @param {string} note
 * @param {number} priority An analysis's.
 * @returns {Call[]}
 */
export const handoverCalls = (note, priority) => [
  { action: "messages", body: { content: asPlainText(note), message_type: "outgoing", private: true } },
  { action: "toggle_priority", body: { priority: priority >= 2 ? "urgent" : "high" } },
  { action: "toggle_status", body: { status: "open" } },
];

/**
 * Chatwoot reads a message as a Liquid template and as Markdown, in which a link can mention an
 * agent. The customer's words must be neither.
 * @param {string} note
 */
const asPlainText = (note) => note.replace(/[\\[\]{}%<>*_`~]/g, "\\$&").replaceAll("://", ":\\/\\/");

/**
 * @param {{ url: string, token: string }} api
 * @param {{ account: number, id: number }} conversation
 * @param {Call} call
 */
export async function post({ url, token }, { account, id }, { action, body }) {
  const response = await fetch(`${url.replace(/\/$/, "")}/api/v1/accounts/${account}/conversations/${id}/${action}`, {
    method: "POST",
    headers: { "content-type": "application/json", api_access_token: token },
    body: JSON.stringify(body),
    // A redirect would carry the token to wherever it points.
    redirect: "error",
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  await response.body?.cancel();
  if (!response.ok) throw new Error(`Chatwoot answered ${response.status}`);
}
