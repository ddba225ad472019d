// Host pages and chats for the tests of the element and the iframe page.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { crc32 } from "node:zlib";
import { repoPath, scratch, turnlight } from "./cli.js";

export const MODEL_BYTES = readFileSync(repoPath("crates/model/bundled.safetensors"));

/** Another model: the bundled weights, named "eager", with a risk threshold that every turn reaches. */
export const EAGER_MODEL = (() => {
  const end = 8 + MODEL_BYTES.readUInt32LE(0);
  const header = JSON.parse(MODEL_BYTES.subarray(8, end));
  const about = JSON.parse(header.__metadata__.turnlight);
  header.__metadata__.turnlight = JSON.stringify({ ...about, name: "eager", thresholds: { ...about.thresholds, risk: 1e-30 } });
  const [length, text] = [Buffer.alloc(8), Buffer.from(JSON.stringify(header))];
  length.writeUInt32LE(text.length);
  const data = Buffer.from(MODEL_BYTES.subarray(end));
  const { __metadata__: metadata, checksum, ...tensors } = header;
  const covered = Object.keys(tensors).sort().flatMap((name) => [name, data.subarray(...tensors[name].data_offsets)]);
  data.writeUInt32LE(covered.reduce((sum, part) => crc32(part, sum), crc32(metadata.turnlight)), checksum.data_offsets[0]);
  return Buffer.concat([length, text, data]);
})();

/** Customer turns that any sound model escalates. */
export const FAILING = [
  "I was charged twice for my March order",
  "my email is dana@example.com",
  "no, I said I was charged twice for the March order",
  "this is useless, let me talk to a human. Call me on +44 20 7946 0958",
];

/** Customer turns that no sound model escalates. */
export const CALM = ["What time do you open on Saturday?", "Great, thank you"];

/** A whole HTML page around `body`. */
export const hostPage = (body, head = "") =>
  `<!doctype html><html lang="en"><meta charset="utf-8"><title>Host</title>${head}<main>${body}</main></html>`;

/** A chat of 43 turns with bot replies, in which only turn 7 is a cause. */
export const LONG_CHAT = {
  id: "long",
  turns: Array.from({ length: 43 }, (_, index) => [
    { role: "customer", text: index === 6 ? "let me talk to a human" : ["yes", "ok thanks", "Tuesday", `${index}`][index % 4] },
    { role: "bot", text: "Thank you. Is there anything else?" },
  ]).flat(),
};

/** A chat model with neither attention nor causes, barely trained. */
export function trainPlainModel() {
  const [folder, chats] = [scratch(), readFileSync(repoPath("data/support-chats.jsonl"), "utf8").split("\n").slice(0, 200)];
  turnlight(["train", "-", "--preset", "ep", "--epochs", "1", "--out", "plain.safetensors"], { cwd: folder, input: chats.join("\n") });
  return readFileSync(join(folder, "plain.safetensors"));
}
