// Prints the path of `chromium` or `firefox` as the tests would find it, or fails.
import { findBrowser } from "../tests/support/browsers.js";

const path = await findBrowser(process.argv[2] === "firefox" ? "firefox" : "chromium");
if (path) console.log(path);
else process.exitCode = 1;
