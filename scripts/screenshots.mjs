// Writes the docs' screenshots of dist/: screenshots.mjs [FOLDER]
import { join } from "node:path";
import { chromium } from "playwright-core";
import { findBrowser } from "../tests/support/browsers.js";
import { serve } from "../tests/support/server.js";

const folder = process.argv[2] ?? join(import.meta.dirname, "../docs/images");
const SHOTS = [
  { name: "live", path: "", click: "Repeated request", width: 1200, height: 965 },
  { name: "uniform", path: "", click: "Even attention", width: 1100, height: 770, part: ".tl-chat", top: 440 },
  { name: "element", path: "desk/", click: "#1041", width: 1000, height: 760, part: "turnlight-chat" },
];

const server = await serve(join(import.meta.dirname, "../dist"));
const browser = await chromium.launch({ executablePath: await findBrowser("chromium") });
try {
  for (const { name, path: address, click, width, height, part = "html", top = height } of SHOTS) {
    const page = await browser.newPage({ viewport: { width, height }, deviceScaleFactor: 1.5 });
    await page.goto(server.url + address);
    await page.getByRole("button", { name: click }).click();
    await page.locator("[data-column]").first().waitFor();
    await page.mouse.move(0, 0);
    const box = await page.locator(part).boundingBox();
    if (!box) throw new Error(`${part} is not shown`);
    const path = join(folder, `${name}.png`);
    await page.screenshot({ path, clip: { ...box, height: top } });
    console.log(path);
    await page.close();
  }
} finally {
  await browser.close();
  server.close();
}
