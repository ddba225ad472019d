// Everything that is fetched before the first score, gzipped.
import { firstScore, gzipped, ourSite, peerSite } from "../browser.js";
import { within } from "../figures.js";

async function megabytes(site, path) {
  const { url, sent } = await gzipped(site);
  await firstScore(url + path);
  return sent.reduce((sum, bytes) => sum + bytes) / 1e6;
}

export default async function size() {
  const ours = await megabytes(await ourSite(), "");
  const other = await megabytes(await peerSite("small.onnx"), "minimal.html");
  return {
    rows: [within("Download before the first score", ours, "MB", { other, must: 2.5, goal: 1.9 })],
    note:
      "Download: every response, at gzip level 9. Ours is the whole page. The peer is onnxruntime-web's wasm-only bundle " +
      "and a model with int8 embeddings and half-precision weights, without a vocabulary, tokeniser or interface.",
  };
}
