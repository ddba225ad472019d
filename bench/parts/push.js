// A turn in Chromium: the Scorer against the same network on each peer.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { ourSite, peerSites, startSide } from "../browser.js";
import { PEER_COLUMNS, besidePeers, interleave, mapValues } from "../figures.js";
import { CHATS, spread, turnsIn, withoutReplies } from "../inputs.js";
import { NDARRAY_DIST, count } from "../setup.js";

const SAMPLE = spread(CHATS, count(200, 10)).map(({ messages }) => ({ messages }));
const TOLERANCE = 1e-3;

/** Runs a side until the browser has had time to optimise its code. */
async function warmUp({ call }) {
  const until = performance.now() + count(2500, 0);
  do await call("timeChats", SAMPLE);
  while (performance.now() < until);
}

/**
 * On how many chats both peers give our risks and attention. The rest are those in which the Scorer
 * leaves out a signature or hears a late alarm, which are no part of the network.
 */
async function chatsThatAgree({ ours, onnxruntime, rten }) {
  const [expected, ...peers] = await Promise.all([ours, onnxruntime, rten].map(({ call }) => call("scoreChats", SAMPLE)));
  const numbers = ({ risk, attention }) => [...risk, ...attention];
  const isClose = (a, b) => numbers(a).every((value, index) => Math.abs(value - numbers(b)[index]) <= TOLERANCE);
  const agreeing = expected.filter((analysis, chat) => peers.every((peer) => isClose(analysis, peer[chat]))).length;
  if (agreeing < SAMPLE.length / 2) throw new Error(`the peers run another network: they agree on ${agreeing} of ${SAMPLE.length} chats`);
  return agreeing;
}

export default async function push() {
  const sites = { ours: await ourSite(), ...(await peerSites("fast.onnx")) };
  if (existsSync(join(NDARRAY_DIST, "turnlight.js"))) sites.ndarray = await ourSite(NDARRAY_DIST);
  const sides = {};
  for (const [name, site] of Object.entries(sites)) sides[name] = await startSide(site);
  const agreeing = await chatsThatAgree(sides);
  for (const side of Object.values(sides)) await warmUp(side);

  const [rows, ndarrayRows] = [[], []];
  for (const [sample, all] of [["With replies", SAMPLE], ["Without replies", SAMPLE.map(withoutReplies)]]) {
    const cases = [["warm", "timeChats", all], ["a fresh model for every chat", "timeFresh", spread(all, count(40, 2))]];
    for (const [state, method, chats] of cases) {
      const microsecondsATurn = ({ call }) => async () => (1e3 * (await call(method, chats))) / turnsIn(chats);
      const times = await interleave(count(7, 1), mapValues(sides, microsecondsATurn));
      rows.push(besidePeers(`${sample}, ${state}`, times, "µs"));
      if (times.ndarray) ndarrayRows.push(besidePeers(`${sample}, ${state}, on ndarray`, { ...times, ours: times.ndarray }, "µs"));
    }
  }
  for (const { page } of Object.values(sides)) await page.close();
  const note = `Both peers give Turnlight's risks and attention, within ${TOLERANCE}, on ${agreeing} of the ${SAMPLE.length} chats.`;
  return { title: "A turn in the browser", columns: PEER_COLUMNS, rows: [...rows, ...ndarrayRows], note };
}
