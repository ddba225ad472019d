// Opening a file in the page: how long it takes, and the longest main-thread task meanwhile.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { openFile, ourSite, scoredTurn, withPage } from "../browser.js";
import { duration, median, repeat, whole } from "../figures.js";
import { manyChats, readDocuments, spread, writeChats, writeDocuments } from "../inputs.js";
import { CLI, SCRATCH, count, run } from "../setup.js";
import { spansDuring } from "../trace.js";

const [FEW, MANY] = [100, count(20_000, 300)];
const FORMATS = { jsonl: "JSON Lines", csv: "CSV" };
const TEXT_BYTES = 2e6;

const VIEWS = {
  Live: { label: "Open file…", expected: (chats) => [[`.tl-file input[max='${chats}']`], [scoredTurn(1)]] },
  Explore: { path: "#explore", label: "Open chats", expected: (chats) => [[".tl-report-totals dd", `^${chats}$`]] },
};

function chatsIn(view, chats, ending) {
  const { path, label, expected } = VIEWS[view];
  const file = writeChats(`open-${chats}.${ending}`, manyChats(chats));
  return { what: `${view}, ${whole(chats)} chats as ${FORMATS[ending]}`, path, label, file, expected: expected(chats) };
}

/** The model is barely trained, which changes no timing. */
function longText() {
  const [documents, model, file] = [readDocuments(), join(SCRATCH, "documents.safetensors"), join(SCRATCH, "long.txt")];
  const short = spread(documents, 200).map(({ label, text }) => ({ label, text: text.slice(0, 300) }));
  run(CLI, ["train", writeDocuments("short.jsonl", short), "--preset", "eeap2", "--epochs", "1", "--out", model]);
  const text = Buffer.from(documents.map(({ text }) => text).join("\n\n"));
  const repeated = Buffer.alloc(TEXT_BYTES, text);
  writeFileSync(file, repeated.subarray(0, repeated.lastIndexOf(" ")));
  return { what: "Live, a 2 MB text under a document model", model, label: "Open file…", file, expected: [[".tl-classified"]] };
}

async function measure(page, url, { path = "", model, label, file, expected }) {
  await page.goto(url + path);
  if (model) {
    await page.getByLabel("Open model…").setInputFiles(model);
    await page.getByRole("textbox", { name: "Document" }).waitFor();
  }
  let elapsed;
  const [{ tasks }] = await spansDuring(page, async () => {
    elapsed = await openFile(page, label, file, expected);
    // Its layout and paint count too.
    await page.evaluate(() => new Promise((resolve) => setTimeout(resolve, 250)).then(() => void performance.mark("to")));
  });
  return { elapsed, longest: tasks.reduce((a, b) => Math.max(a, b)) };
}

export default async function open() {
  const { url } = await ourSite();
  const cases = [
    chatsIn("Live", FEW, "jsonl"),
    chatsIn("Live", MANY, "jsonl"),
    chatsIn("Live", MANY, "csv"),
    chatsIn("Explore", FEW, "jsonl"),
    chatsIn("Explore", MANY, "jsonl"),
    longText(),
  ];
  const rows = [];
  for (const opening of cases) {
    const samples = await repeat(count(3, 1), () => withPage((page) => measure(page, url, opening)));
    rows.push([opening.what, ...["elapsed", "longest"].map((name) => duration(median(samples.map((sample) => sample[name]))))]);
  }
  return { title: "Opening a file", columns: ["Until it is shown", "Longest task"], rows };
}
