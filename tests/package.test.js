// The npm package as a stranger gets it: packed, and installed into an app outside the checkout.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { before, test } from "node:test";
import { build, createServer } from "vite";
import { FAILING, hostPage } from "./support/hosts.js";
import { assertClose, chatOf, newPage, openPage, repoPath, scoreWithCli, scratch, shownTurns } from "./support/index.js";

const app = scratch();
const run = (command, ...args) => execFileSync(command, args, { cwd: app, encoding: "utf8" });
const write = (name, text) => writeFileSync(join(app, name), text);
const [expected] = scoreWithCli([chatOf(FAILING)]);

const appScript = (main, element) => `
  import init, { Scorer } from "${main}";
  import "${element}";
  await init();
  const scorer = new Scorer({ id: "chat" });
  const analysis = ${JSON.stringify(FAILING)}.map((text) => scorer.push(text)).at(-1);
  await globalThis.document?.querySelector("turnlight-chat").setTranscript(${JSON.stringify(chatOf(FAILING))});
  globalThis.analysis = analysis;
  console.log(JSON.stringify(analysis));`;
const appPage = (script) => hostPage("<turnlight-chat></turnlight-chat>", `<link rel="icon" href="data:,"><script type="module" src="./${script}"></script>`);

before(() => {
  write("package.json", JSON.stringify({ private: true, type: "module" }));
  const tarball = run("npm", "pack", "--silent", repoPath("pkg")).trim();
  run("npm", "install", "--offline", "--no-audit", "--no-fund", `./${tarball}`);
  write("main.js", appScript("turnlight", "turnlight/element"));
  write("index.html", appPage("main.js"));
  write("plain.js", appScript("./node_modules/turnlight/turnlight.js", "./node_modules/turnlight/element.js"));
  write("plain.html", appPage("plain.js"));
});

async function assertWorks(page) {
  assertClose(await (await page.waitForFunction(() => window.analysis)).jsonValue(), expected);
  assert.deepEqual(await shownTurns(page), FAILING);
}

test("it brings its licences and no other package", () => {
  assert.deepEqual(readdirSync(join(app, "node_modules")).filter((name) => !name.startsWith(".")), ["turnlight"]);
  assert.match(readFileSync(join(app, "node_modules/turnlight/LICENSE-MIT"), "utf8"), /Permission is hereby granted/);
});

test("it works in Node", () => assertClose(JSON.parse(run(process.execPath, "main.js")), expected));

test("it works from a plain module script", async (t) => {
  await assertWorks(await openPage(t, { path: "plain.html", server: { root: app, base: "/app/" } }));
});

test("it works in a built Vite app", async (t) => {
  await build({ root: app, base: "./", configFile: false, logLevel: "error" });
  await assertWorks(await openPage(t, { server: { root: join(app, "dist"), base: "/app/" } }));
});

test("it works under Vite's development server", async (t) => {
  const server = await createServer({ root: app, configFile: false, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  const page = await newPage(t);
  t.after(() => server.close());
  await server.listen();
  await page.goto(server.resolvedUrls.local[0]);
  await assertWorks(page);
});

test("its types accept right use and refuse wrong use", () => {
  write(
    "typed.ts",
    `import init, { Model, Scorer, type Analysis } from "turnlight";
    import "turnlight/element";
    await init();
    const analysis: Analysis = new Scorer({ model: await Model.load("m") }).push("hi");
    const { reasons, priority, need, failed_replies } = new Scorer().reply("Pardon?");
    const numbers: (number | null)[] = [reasons[0].turn, priority, need, ...failed_replies];
    const chat = document.createElement("turnlight-chat");
    chat.addEventListener("escalate", (event) => analysis.risk[event.detail.turn - 1]);
    // @ts-expect-error
    chat.appendTurn({ role: "user", text: "hi" });
    // @ts-expect-error
    new Scorer().push(7);`,
  );
  const options = ["--noEmit", "--strict", "--module", "nodenext", "--target", "es2022"];
  assert.equal(run(repoPath("node_modules/.bin/tsc"), ...options, "typed.ts"), "");
});
