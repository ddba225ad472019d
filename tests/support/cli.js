// The real `turnlight` binary, and scratch folders to run it in.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";

/** The absolute path of a file in the checkout. */
export const repoPath = (...parts) => join(fileURLToPath(new URL("../..", import.meta.url)), ...parts);

const BINARY = resolve(process.env.TURNLIGHT_BIN ?? repoPath("target/debug/turnlight"));

/** Runs the CLI and returns its standard output. It must exit with `status`. */
export function turnlight(args, { input, cwd, status = 0 } = {}) {
  const run = spawnSync(BINARY, args, { input, cwd, encoding: "utf8", maxBuffer: Infinity });
  assert.ifError(run.error);
  assert.equal(run.status, status, run.stderr);
  return run.stdout;
}

/** The objects in JSON Lines text. */
export const jsonLines = (text) => text.trim().split("\n").map((line) => JSON.parse(line));

/** Objects as JSON Lines text. */
export const asLines = (records) => records.map((record) => JSON.stringify(record)).join("\n");

/** The CLI's analysis of each chat. */
export function scoreWithCli(chats, args = []) {
  return jsonLines(turnlight(["score", "-", "--json", ...args], { input: asLines(chats) }));
}

/** A chat in which only the customer speaks. */
export const chatOf = (texts, id = "chat") => ({ id, turns: texts.map((text) => ({ role: "customer", text })) });

/** An empty folder outside the checkout, removed when the process ends. */
export function scratch() {
  const folder = mkdtempSync(join(tmpdir(), "turnlight-"));
  process.once("exit", () => rmSync(folder, { recursive: true, force: true }));
  return folder;
}
