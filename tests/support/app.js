// The npm package as a stranger gets it: packed, and installed into an app outside the checkout.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { repoPath, scratch } from "./cli.js";

/** A new app that has the package. */
export function installPackage() {
  const app = scratch();
  const run = (command, ...args) => execFileSync(command, args, { cwd: app, encoding: "utf8" });
  const write = (name, text) => writeFileSync(join(app, name), text);
  write("package.json", JSON.stringify({ private: true, type: "module" }));
  const tarball = run("npm", "pack", "--silent", repoPath("pkg")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  return { app, run, write };
}
