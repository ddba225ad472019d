// Taking samples, and wording them.

/** The nearest-rank percentile. */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
}

/** The results of measuring `rounds` times, one after another. */
export async function repeat(rounds, measure) {
  const samples = [];
  while (samples.length < rounds) samples.push(await measure());
  return samples;
}

/** Each contender's median. They take turns, and a different one goes first in each round. */
export async function interleave(rounds, contenders) {
  const names = Object.keys(contenders);
  const samples = Object.fromEntries(names.map((name) => [name, []]));
  for (let round = 0; round < rounds; round++) {
    for (const place of names.keys()) {
      const name = names[(place + round) % names.length];
      samples[name].push(await contenders[name]());
    }
  }
  return mapValues(samples, median);
}

export const mapValues = (object, change) =>
  Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value)]));

export const figure = (value, unit = "") => `${value.toLocaleString("en", { maximumSignificantDigits: 3 })} ${unit}`.trim();
export const whole = (value) => value.toLocaleString("en");
export const duration = (milliseconds) => (milliseconds < 1000 ? figure(milliseconds, "ms") : figure(milliseconds / 1000, "s"));
export const ratio = (value, other) => `${figure(value / other)}x`;

export const PEER_COLUMNS = ["Turnlight", "onnxruntime-web", "Ratio", "rten", "Ratio"];

/** A row under `PEER_COLUMNS`, of figures in which less is better. */
export const besidePeers = (what, { ours, onnxruntime, rten }, unit) => [
  what,
  figure(ours, unit),
  ...[onnxruntime, rten].flatMap((peer) => [figure(peer, unit), ratio(peer, ours)]),
];
