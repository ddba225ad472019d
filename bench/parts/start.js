// From navigation to the first score, in a fresh profile.
import { firstScore, gzipped, ourSite, peerSite } from "../browser.js";
import { interleave, mapValues, versus } from "../figures.js";
import { count } from "../setup.js";

const THROTTLED = { downloadThroughput: 50e6 / 8, latency: 20 };

async function compare(label, ours, peer, network) {
  const urls = { page: ours.url, minimal: `${ours.url}minimal.html`, peer: `${peer.url}minimal.html` };
  // An untimed visit lets the servers read and compress their files.
  for (const url of Object.values(urls)) await firstScore(url);
  const times = await interleave(count(5, 1), mapValues(urls, (url) => () => firstScore(url, network)));
  return [
    versus(`First score, whole page, ${label}`, times.page, times.peer, "ms", { must: 2, goal: 4 }),
    versus(`First score, package alone, ${label}`, times.minimal, times.peer, "ms", { must: 2, goal: 4 }),
  ];
}

export default async function start() {
  const [ours, peer] = [await ourSite(), await peerSite("small.onnx")];
  const loopback = await compare("loopback", ours, peer);
  const throttled = await compare("throttled", await gzipped(ours), await gzipped(peer), THROTTLED);
  return {
    rows: [...loopback, ...throttled],
    note:
      "First score: against a minimal onnxruntime-web page that scores one turn. The whole page counts until its scored " +
      "example is in the document. Loopback is uncompressed; throttled is gzip at 50 Mbit/s with 20 ms of latency.",
  };
}
