// Where the browsers are: in a setting, on PATH, or where macOS installs them.
import { existsSync } from "node:fs";
import { delimiter, resolve } from "node:path";

const NAMES = {
  chromium: [
    "chromium",
    "chromium-browser",
    "google-chrome",
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
  ],
  firefox: ["firefox", "firefox-esr", "/Applications/Firefox.app/Contents/MacOS/firefox"],
};

/**
 * The browser's executable, if there is one. `CHROMIUM` and `FIREFOX` override the search.
 * @param {keyof typeof NAMES} browser
 */
export async function findBrowser(browser) {
  const folders = (process.env.PATH ?? "").split(delimiter);
  const candidates = NAMES[browser].flatMap((name) => folders.map((folder) => resolve(folder, name)));
  const found = process.env[browser.toUpperCase()] || candidates.find(existsSync);
  if (found || browser !== "chromium") return found;
  const { chromium } = await import("playwright-core");
  return [chromium.executablePath()].find(existsSync);
}
