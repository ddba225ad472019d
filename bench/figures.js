// Taking samples, and turning them into rows of the table.

/** The nearest-rank percentile. */
export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(share * values.length) - 1];

export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(values.length - 1) >> 1] + sorted[values.length >> 1]) / 2;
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

const target = (text, met) => `${text} ${met ? "✓" : "✗"}`;

/** A row of two figures. The ratio is above 1 when ours is the better, and `must` and `goal` are least ratios. */
export function versus(what, ours, other, unit, { must, goal } = {}) {
  const ratio = unit.endsWith("/s") ? ours / other : other / ours;
  const targets = [must, goal].map((least) => (least ? target(`${least}x`, ratio >= least) : ""));
  return [what, figure(ours, unit), figure(other, unit), `${figure(ratio)}x`, ...targets];
}

/** A row whose `must` and `goal` are the most that our figure may be. */
export function within(what, ours, unit, { other, must, goal } = {}) {
  const figures = other ? versus(what, ours, other, unit).slice(0, 4) : [what, figure(ours, unit), "", ""];
  return [...figures, ...[must, goal].map((most) => (most ? target(figure(most, unit), ours <= most) : ""))];
}
