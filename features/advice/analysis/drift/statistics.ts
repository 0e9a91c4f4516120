// Tests that tell a program's habits from a machine's noise.
import { combinations, gammaln, median } from 'simple-statistics';

function logChoose(count: number, chosen: number): number {
  return gammaln(count + 1) - gammaln(chosen + 1) - gammaln(count - chosen + 1);
}

/** Gives the chance of at least so many hits, if each try hits with that chance. */
export function binomialTail(hits: number, tries: number, chance: number): number {
  if (hits <= 0 || chance >= 1) return 1;
  let tail = 0;
  for (let count = hits; count <= tries && chance > 0; count++)
    tail += Math.exp(logChoose(tries, count) + count * Math.log(chance) + (tries - count) * Math.log1p(-chance));
  return Math.min(1, tail);
}

/** This is Fisher's exact test, on one side: the chance that so many of those with a trait fall in the first group. */
export function fisherTail([hits, count]: [number, number], [otherHits, others]: [number, number]): number {
  const all = hits + otherHits;
  let tail = 0;
  for (let some = hits; some <= Math.min(all, count); some++)
    tail += Math.exp(logChoose(count, some) + logChoose(others, all - some) - logChoose(count + others, all));
  return Math.min(1, tail);
}

/** Kendall's tau against time is 1 for a series that only rises, and -1 for one that only falls. Ties count as 0. */
export function kendallTau(values: readonly number[]): number {
  const pairs = values.length < 2 ? [] : combinations([...values], 2);
  return pairs.reduce((sum, [first, second]) => sum + Math.sign(second! - first!) / pairs.length, 0);
}

const [SHORTEST_STRIDE, LONGEST_STRIDE, FEWEST_BEATS, MOST_BEATS] = [3, 600, 4, 200];
const LEAST_HITS = 0.75;

/**
 * Finds the stride at which marked frames recur, or null. `examples` are marked frames, of which half must keep it.
 * `chance` is allowed for a series that is marked at random, and is shared among all the strides that are tried.
 */
export function strideOf(marks: Uint8Array, examples: readonly number[], chance: number): number | null {
  const rate = marks.reduce((count, mark) => count + mark, 0) / marks.length;
  const longest = Math.min(LONGEST_STRIDE, Math.floor(marks.length / FEWEST_BEATS));
  for (let stride = SHORTEST_STRIDE; stride <= longest && examples.length > 0; stride++) {
    const phases = examples.map((frame) => frame % stride).sort((a, b) => a - b);
    const phase = phases[phases.length >> 1]!;
    if (phases.filter((each) => each === phase).length <= phases.length / 2) continue;
    let [hits, beats] = [0, 0];
    for (let frame = phase; frame < marks.length && beats < MOST_BEATS; frame += stride, beats++) hits += marks[frame]!;
    if (hits >= LEAST_HITS * beats && binomialTail(hits, beats, rate) * stride * longest <= chance) return stride;
  }
  return null;
}

/** Cuts a series into blocks of `length`, and gives for an index the largest median of its block and of those beside it. */
export function neighbourMedians(
  count: number,
  length: number,
  valueAt: (index: number) => number,
): (index: number) => number {
  const last = Math.max(0, Math.floor(count / length) - 1);
  const medians = new Map<number, number>();
  const medianOf = (given: number): number => {
    const block = Math.max(0, Math.min(given, last));
    const size = block < last ? length : count - block * length;
    if (!medians.has(block))
      medians.set(block, median(Array.from({ length: size }, (_, at) => valueAt(block * length + at))));
    return medians.get(block)!;
  };
  return (index) => Math.max(...[-1, 0, 1].map((step) => medianOf(Math.floor(index / length) + step)));
}

/** Picks up to `most` indexes below `count`, ascending. An irrational step does not fall in with any stride of a program's. */
export function spreadOver(count: number, most: number): number[] {
  if (count <= most) return Array.from({ length: count }, (_, at) => at);
  const picks = Array.from({ length: most }, (_, at) => Math.floor((((at + 1) * Math.SQRT2) % 1) * count));
  return [...new Set(picks)].sort((a, b) => a - b);
}
