// What is measured, and how to run it.
import { execFileSync } from "node:child_process";
import { availableParallelism, homedir } from "node:os";
import { join, resolve } from "node:path";
import { repoPath, scratch } from "../tests/support/cli.js";

const { env } = process;
const setting = (name, ...fallback) => resolve(env[name] || repoPath(...fallback));

export const DIST = setting("DIST", "dist");
export const PACKAGE = setting("PACKAGE", "pkg");
export const NDARRAY_DIST = setting("NDARRAY_DIST", "target/bench/ndarray");
export const RTEN_DIST = setting("RTEN_DIST", "target/bench/rten/dist");
export const CLI = setting("TURNLIGHT_BIN", "target/release/turnlight");
export const HELPER = setting("TURNLIGHT_BENCH_BIN", "target/release/turnlight-bench");
export const PYTHON = env.PEER_PYTHON || join(env.XDG_CACHE_HOME || join(homedir(), ".cache"), "turnlight/torch/bin/python");
export const SCRATCH = scratch();

/** `full`, or the tiny count that only checks that a benchmark runs. */
export const count = (full, quick) => (env.QUICK ? quick : full);

export const run = (command, args, input) => execFileSync(command, args, { input, encoding: "utf8", maxBuffer: Infinity, stdio: "pipe" });

/** A command and its arguments, confined to two cores. */
export const onTwoCores = (command, args) =>
  availableParallelism() > 2 ? ["taskset", ["-c", "0,1", command, ...args]] : [command, args];

/** The milliseconds that some work takes. */
export async function timed(work) {
  const started = performance.now();
  await work();
  return performance.now() - started;
}

/** Runs a command on two cores, and discards its output. */
export const runQuietly = (command, args) => execFileSync(...onTwoCores(command, args), { stdio: ["ignore", "ignore", "pipe"] });

export const infoOf = (model) => JSON.parse(run(CLI, ["info", "--json", ...(model ? ["--model", model] : [])]));
