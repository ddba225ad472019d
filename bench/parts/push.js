// One `Scorer.push` against onnxruntime-web's bare forward pass.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { chatOf } from "../../tests/support/cli.js";
import { ourSite, peerSite, startSide } from "../browser.js";
import { interleave, mapValues, versus } from "../figures.js";
import { CHATS, NDARRAY_DIST, asLines, count, spread, tokenise, turnsIn } from "../setup.js";

const TWELVE_WORDS = "I have already told you twice that my parcel never arrived here";
const TARGETS = { must: 2, goal: 4 };

export const SAMPLE = spread(CHATS, count(400, 10));

/** Microseconds a turn, over whole chats. */
export const warm = async ({ call }) => (1e3 * (await call("timeChats", SAMPLE))) / turnsIn(SAMPLE);

/** Runs a side until the browser has had time to optimise its code. */
export async function warmUp(side) {
  const until = performance.now() + count(2500, 0);
  do await warm(side);
  while (performance.now() < until);
}

const firstPass = async ({ call }) => (1e3 * (await call("timeCold", SAMPLE))) / turnsIn(SAMPLE);

async function firstChat({ page }) {
  const chats = spread(SAMPLE, count(30, 2));
  const elapsed = await page.evaluate(async (chats) => {
    const { timeCold } = await import("./side.js");
    let sum = 0;
    for (const chat of chats) sum += await timeCold([chat]);
    return sum;
  }, chats);
  return (1e3 * elapsed) / turnsIn(chats);
}

export default async function push() {
  const sides = { ours: await startSide(await ourSite()), peer: await startSide(await peerSite("fast.onnx")) };
  if (existsSync(join(NDARRAY_DIST, "turnlight.js"))) sides.ndarray = await startSide(await ourSite(NDARRAY_DIST));
  for (const side of Object.values(sides)) await warmUp(side);

  const [fixed] = tokenise(asLines([chatOf([...CHATS.flatMap(({ texts }) => texts).slice(0, 7), TWELVE_WORDS])]));
  const times = count(500, 5);
  const lastTurn = async ({ call }) => (1e3 * (await call("timeLastTurn", fixed, times))) / times;
  const cases = [
    ["warm", warm, TARGETS],
    [`cold: a fresh model, then ${SAMPLE.length} chats`, firstPass, TARGETS],
    ["coldest: a fresh model for every chat", firstChat],
    ["a 12-word turn as turn 8, warm", lastTurn, TARGETS],
  ];
  const [rows, ndarrayRows] = [[], []];
  for (const [what, measure, targets] of cases) {
    const { ours, peer, ndarray } = await interleave(count(7, 1), mapValues(sides, (side) => () => measure(side)));
    rows.push(versus(`Push, ${what}`, ours, peer, "µs", targets));
    if (ndarray) ndarrayRows.push(versus(`Push on ndarray, ${what}`, ndarray, peer, "µs"));
  }
  for (const { page } of Object.values(sides)) await page.close();
  const note =
    "Push: against onnxruntime-web, one thread. Ours tokenises and gives the whole analysis, `new Scorer` and `free` included. " +
    "The peer runs the plain HAN on ready token ids and cached turn vectors, in one `run`.";
  return { rows: [...rows, ...ndarrayRows], note: sides.ndarray ? note : `${note} \`make bench-ndarray\` adds that backend.` };
}
