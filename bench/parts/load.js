// What is fetched before the first score, and how long that takes in a fresh profile.
import { firstScore, gzipped, ourSite, peerSites, scorerSite } from "../browser.js";
import { PEER_COLUMNS, besidePeers, interleave, mapValues } from "../figures.js";
import { count } from "../setup.js";

const THROTTLED = { downloadThroughput: 50e6 / 8, latency: 20 };

const firstPage = (name, { url }) => (name === "page" ? url : `${url}minimal.html`);
const total = (sent, isCounted) => [...sent].reduce((sum, [path, bytes]) => sum + (isCounted(path) ? bytes : 0), 0);

function forPageAndScorer(what, figures, unit) {
  return [
    besidePeers(`${what}, the page`, { ...figures, ours: figures.page }, unit),
    besidePeers(`${what}, \`turnlight/scorer\``, { ...figures, ours: figures.scorer }, unit),
  ];
}

async function timeFirstScores(sites, network) {
  const urls = Object.fromEntries(Object.entries(sites).map(([name, site]) => [name, firstPage(name, site)]));
  // An untimed visit lets the servers read and compress their files.
  for (const url of Object.values(urls)) await firstScore(url);
  return interleave(count(5, 1), mapValues(urls, (url) => () => firstScore(url, network)));
}

export default async function load() {
  const plain = { page: await ourSite(), scorer: await scorerSite(), ...(await peerSites("small.onnx")) };
  const packed = {};
  for (const [name, site] of Object.entries(plain)) packed[name] = await gzipped(site);
  const [loopback, throttled] = [await timeFirstScores(plain), await timeFirstScores(packed, THROTTLED)];

  const engines = mapValues(packed, ({ sent }) => total(sent, (path) => path.endsWith(".wasm")) / 1e3);
  const rows = [
    ...forPageAndScorer("Download", mapValues(packed, ({ sent }) => total(sent, () => true) / 1e6), "MB"),
    besidePeers("The wasm alone, `turnlight/scorer`", { ...engines, ours: engines.scorer }, "kB"),
    ...forPageAndScorer("First score on loopback", loopback, "ms"),
    ...forPageAndScorer("First score at 50 Mbit/s", throttled, "ms"),
  ];
  return { title: "Loading", columns: PEER_COLUMNS, rows };
}
