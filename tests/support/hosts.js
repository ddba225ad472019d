// Host pages and chats for the tests of the element and the iframe page.
import { readFileSync } from "node:fs";
import { repoPath } from "./cli.js";

export const MODEL_BYTES = readFileSync(repoPath("crates/model/bundled.safetensors"));

/** Customer turns that any sound model escalates. */
export const FAILING = [
  "I was charged twice for my March order",
  "my email is dana@example.com",
  "no, I said I was charged twice for the March order",
  "this is useless, let me talk to a human. Call me on +44 20 7946 0958",
];

/** Customer turns that no sound model escalates. */
export const CALM = ["What time do you open on Saturday?", "Great, thank you"];

/** A whole HTML page around `body`. */
export const hostPage = (body, head = "") =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<main>${body}</main></html>`;

/** The text of every scored turn that a page, frame or locator shows. */
export const shownTurns = (scope) => scope.locator("[data-turn] .tl-text").allTextContents();
