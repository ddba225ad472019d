// Writes the README's screenshots of dist/: screenshots.mjs [FOLDER]
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../tests/support/browsers.js";
import { serve } from "../tests/support/server.js";

const folder = process.argv[2] ?? join(import.meta.dirname, "../docs/images");
const WIDE = { width: 1200, height: 770 };
const SHOTS = /** @type {const} */ ([
  { name: "live", colorScheme: "light", viewport: WIDE, example: "Repeated request" },
  { name: "live-dark", colorScheme: "dark", viewport: WIDE, example: "Repeated request" },
  { name: "live-uniform", colorScheme: "light", viewport: WIDE, example: "Even attention" },
  { name: "live-narrow", colorScheme: "light", viewport: { width: 320, height: 900 }, example: "Angry" },
]);

const server = await serve(join(import.meta.dirname, "../dist"));
const browser = await chromium.launch({ executablePath: await findBrowser("chromium") });
try {
  for (const { name, example, ...options } of SHOTS) {
    const page = await browser.newPage({ ...options, deviceScaleFactor: 1.5 });
    await page.goto(server.url);
    await page.getByRole("button", { name: example }).click();
    await page.locator("[data-column]").first().waitFor();
    await page.mouse.move(0, 0);
    const path = join(folder, `${name}.png`);
    await page.screenshot({ path });
    console.log(path);
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
