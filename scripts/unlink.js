// Prints a page of the manual for use on its own: unlink.js FILE
// A link to another of the repository's files would be dead there, so it becomes that file's path.
import { readFileSync } from "node:fs";
import { posix } from "node:path";

const [file] = process.argv.slice(2);
const RELATIVE_LINK = /\[([^\]]+)\]\((?!https?:|#)([^)#]+)[^)]*\)/g;
const asPath = (/** @type {string} */ target) => posix.join(posix.dirname(file), target);
const page = readFileSync(file, "utf8");
process.stdout.write(page.replace(RELATIVE_LINK, (_, words, target) => `${words} (\`${asPath(target)}\` in the source)`));
