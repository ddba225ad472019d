// The packed package under Node, each bundler and React.
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, readdirSync, symlinkSync } from "node:fs";
import { basename, join } from "node:path";
import { before, test } from "node:test";
import { promisify } from "node:util";
import * as vite8 from "vite";
import * as vite6 from "vite6";
import * as vite7 from "vite7";
import webpack from "webpack";
import { installPackage } from "./support/app.js";
import { FAILING, hostPage } from "./support/hosts.js";
import { assertClose, chatOf, newPage, openPage, repoPath, scoreWithCli, shownTurns, startServer } from "./support/index.js";

const { app, run, write } = installPackage();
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
const scorerScript = (entry) => `
  import init, { Scorer } from "${entry}";
  await init();
  const scorer = new Scorer({ id: "chat" });
  globalThis.analysis = ${JSON.stringify(FAILING)}.map((text) => scorer.push(text)).at(-1);
  console.log(JSON.stringify(globalThis.analysis));`;
const appPage = (script) => hostPage("<turnlight-chat></turnlight-chat>", `<link rel="icon" href="data:,"><script type="module" src="./${script}"></script>`);

before(() => {
  write("main.js", appScript("turnlight", "turnlight/element"));
  write("index.html", appPage("main.js"));
  write("plain.js", appScript("./node_modules/turnlight/turnlight.js", "./node_modules/turnlight/element.js"));
  write("plain.html", appPage("plain.js"));
  write("alone.js", scorerScript("turnlight/scorer"));
  write("alone.html", appPage("alone.js"));
  write("plain-alone.js", scorerScript("./node_modules/turnlight/scorer.js"));
  write("plain-alone.html", appPage("plain-alone.js"));
});

async function assertScores(page) {
  assertClose(await (await page.waitForFunction(() => window.analysis)).jsonValue(), expected);
}

async function assertWorks(page) {
  await assertScores(page);
  assert.deepEqual(await shownTurns(page), FAILING);
}

test("it brings its licences and no other package", () => {
  assert.deepEqual(readdirSync(join(app, "node_modules")).filter((name) => !name.startsWith(".")), ["turnlight"]);
  assert.match(readFileSync(join(app, "node_modules/turnlight/LICENSE-MIT"), "utf8"), /Permission is hereby granted/);
});

test("nothing in it points at files that only the builder has", () => {
  const packed = (name) => readFileSync(join(app, "node_modules/turnlight", name), "latin1");
  assert.doesNotMatch(packed("model-card.md"), /\]\((?!https:|#)/);
  for (const engine of ["wasm", "scorer"]) assert.ok(!packed(`turnlight-${engine}_bg.wasm`).includes(".cargo/registry"), engine);
});

test("both entries work in Node", () => {
  for (const script of ["main.js", "alone.js"]) assertClose(JSON.parse(run(process.execPath, script)), expected);
});

test("it works from a plain module script", async (t) => {
  await assertWorks(await openPage(t, { path: "plain.html", server: { root: app, base: "/app/" } }));
});

const SMALL_ENGINE = "node_modules/turnlight/turnlight-scorer_bg.wasm";
const isLarge = (name) => /\.(wasm|safetensors)$/.test(name);

test("turnlight/scorer works from a plain module script, and fetches only its own engine and model", async (t) => {
  const { url, requests } = await startServer(t, { root: app });
  const page = await newPage(t);
  await page.goto(`${url}plain-alone.html`);
  await assertScores(page);
  assert.deepEqual(requests.filter(isLarge).map((path) => basename(path)).sort(), ["bundled.safetensors", basename(SMALL_ENGINE)]);
});

test("turnlight/scorer fetches its engine again if the cache holds another build's", async (t) => {
  const files = { "blank.html": hostPage(""), [SMALL_ENGINE]: Buffer.from("\0asm\x01\0\0\0") };
  const { url, requests } = await startServer(t, { root: app, cached: true, files });
  const page = await newPage(t);
  await page.goto(`${url}blank.html`);
  await page.evaluate(async (path) => void (await (await fetch(path)).arrayBuffer()), SMALL_ENGINE);
  delete files[SMALL_ENGINE];
  await page.goto(`${url}plain-alone.html`);
  await assertScores(page);
  assert.equal(requests.filter((path) => path.endsWith(SMALL_ENGINE)).length, 2);
});

for (const { build, createServer, version } of [vite6, vite7, vite8]) {
  const config = { root: app, configFile: false, logLevel: "error" };

  test(`it works in an app built by Vite ${version}`, async (t) => {
    // Vite 6's default target lacks the top-level await of this app's script.
    await build({ ...config, base: "./", build: { target: "es2022" } });
    await assertWorks(await openPage(t, { server: { root: join(app, "dist"), base: "/app/" } }));
  });

  test(`it works under the development server of Vite ${version}`, async (t) => {
    const server = await createServer({ ...config, optimizeDeps: { force: true }, server: { host: "127.0.0.1", port: 0 } });
    const page = await newPage(t);
    t.after(() => server.close());
    await server.listen();
    await page.goto(server.resolvedUrls.local[0]);
    await assertWorks(page);
    await page.goto(`${server.resolvedUrls.local[0]}alone.html`);
    await assertScores(page);
  });

  test(`turnlight/scorer works in an app built by Vite ${version}, which leaves the whole engine out`, async (t) => {
    await build({ ...config, base: "./", build: { target: "es2022", rollupOptions: { input: join(app, "alone.html") } } });
    await assertScores(await openPage(t, { path: "alone.html", server: { root: join(app, "dist"), base: "/app/" } }));
    assert.match(readdirSync(join(app, "dist/assets")).filter(isLarge).sort().join(" "), /^bundled\S+ turnlight-scorer\S+$/);
  });
}

test("it works in an app built by webpack", async (t) => {
  const root = join(app, "webpack");
  const entry = { main: "./main.js", alone: "./alone.js" };
  const stats = await promisify(webpack)({ mode: "production", context: app, entry, output: { path: root }, performance: false });
  assert.equal(stats.toString("errors-warnings"), "webpack compiled successfully");
  const server = { root, base: "/app/", files: { "index.html": appPage("main.js"), "alone.html": appPage("alone.js") } };
  await assertWorks(await openPage(t, { server }));
  await assertScores(await openPage(t, { path: "alone.html", server }));
});

test("it works in React with TypeScript", async (t) => {
  // In an app of its own, since the types must also work where React is absent.
  const { app, run, write } = installPackage();
  mkdirSync(join(app, "node_modules/@types"));
  for (const name of ["react", "react-dom", "@types/react", "@types/react-dom"]) {
    symlinkSync(repoPath("node_modules", name), join(app, "node_modules", name));
  }
  write(
    "main.tsx",
    `import { useEffect, useRef, useState } from "react";
    import { createRoot } from "react-dom/client";
    import "turnlight/element";
    import type { TurnlightChat } from "turnlight/element";
    const rules = [{ name: "Billing", phrases: ["charged twice"] }];
    function Desk() {
      const panel = useRef<TurnlightChat>(null);
      const [rule, setRule] = useState<string>();
      useEffect(() => void panel.current?.setTranscript(${JSON.stringify(chatOf(FAILING))}), []);
      return <><output>{rule}</output><turnlight-chat ref={panel} rules={rules} onescalate={({ detail }) => setRule(detail.rule)} /></>;
    }
    // @ts-expect-error
    export const wrong = <turnlight-chat theme="blue" />;
    createRoot(document.querySelector("main")!).render(<Desk />);`,
  );
  write("index.html", hostPage("", `<link rel="icon" href="data:,"><script type="module" src="./main.tsx"></script>`));
  const options = ["--noEmit", "--strict", "--jsx", "react-jsx", "--module", "preserve", "--target", "es2022"];
  assert.equal(run(repoPath("node_modules/.bin/tsc"), ...options, "main.tsx"), "");
  await vite8.build({ root: app, base: "./", configFile: false, logLevel: "error" });
  const page = await openPage(t, { server: { root: join(app, "dist") } });
  await page.locator("output", { hasText: "Billing" }).waitFor();
  assert.deepEqual(await shownTurns(page), FAILING);
});

test("its types accept right use and refuse wrong use", () => {
  write(
    "typed.ts",
    `import init, { Conversation, Model, Scorer, type Analysis } from "turnlight";
    import "turnlight/element";
    import initAlone, * as alone from "turnlight/scorer";
    await init();
    await initAlone({ model: "m" });
    const reason: alone.Reason | null = new alone.Scorer({ model: alone.Model.bundled() }).push("hi").reason;
    // @ts-expect-error
    alone.Conversation;
    const analysis: Analysis = new Scorer({ model: await Model.load("m") }).push("hi");
    const { reasons, priority, need, failed_replies } = new Scorer().reply("Pardon?");
    const numbers: (number | null)[] = [reasons[0].turn, priority, need, ...failed_replies];
    new Conversation({ rules: [{ name: "VIP", phrases: ["gold"] }] }).addEventListener("escalate", (event) => event.detail.turn);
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
