const UNITS = [
  ['s', 9],
  ['ms', 6],
  ['µs', 3],
  ['ns', 0],
] as const;

function powerBelow(ns: number): number {
  return Math.max(0, Math.floor(Math.log10(ns) + 1e-9));
}

/** A moment of the trace, with as many digits as tell it from one `stepNs` away. Its unit is the one that suits `likeNs`. */
export function formatMoment(ns: number, stepNs = 1000, likeNs = ns): string {
  const [unit, power] = UNITS.find(([, each]) => Math.abs(likeNs) >= 10 ** each) ?? UNITS[3];
  return `${(ns / 10 ** power).toFixed(Math.max(0, power - powerBelow(stepNs)))} ${unit}`;
}

/** The ruler counts from a round time before its first tick, which stays the same while a pan goes a little way. */
export function rulerLabels(ticks: readonly number[], stepNs: number): { base: string | null; labels: string[] } {
  const [firstNs = 0, lastNs = 0] = [ticks[0], ticks.at(-1)];
  const roundNs = 10 ** (powerBelow(stepNs) + 2);
  const baseNs = Math.floor(firstNs / roundNs) * roundNs;
  const label = (tick: number): string =>
    `${baseNs > 0 ? '+' : ''}${tick === baseNs ? '0' : formatMoment(tick - baseNs, stepNs, lastNs - baseNs)}`;
  const base = formatMoment(baseNs, roundNs).replace(/\.0+ |(\.\d*[1-9])0+ /, '$1 ');
  return { base: baseNs > 0 ? base : null, labels: ticks.map(label) };
}
