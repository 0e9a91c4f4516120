// How far an axis reaches. One wild figure must not flatten the rest, so it runs off the scale and is marked there.
import { lastWhere } from '../groups';

/** A value is wild beyond so many times the upper quartile, which then still has a quarter of the axis. */
const WILD = 4;
/** Cutting a value short has its price, so it must make the rest at least so many times as large. */
const LEAST_GAIN = 2;
/** An interval may stretch the axis to so many times the reach of the values. */
export const INTERVAL_REACH = 2;
/** Of two values neither is the odd one out. */
const FEWEST = 3;

/** The greatest of the values that a linear axis should show. */
export function reachOf(values: readonly number[]): number {
  const sorted = values.filter(Number.isFinite).sort((a, b) => a - b);
  const greatest = sorted.at(-1) ?? 0;
  const quartile = sorted[Math.floor((sorted.length - 1) * 0.75)] ?? 0;
  if (sorted.length < FEWEST || quartile <= 0) return greatest;
  const tame = lastWhere(sorted, (value) => value <= WILD * quartile) ?? greatest;
  return greatest > LEAST_GAIN * tame ? tame : greatest;
}

/** Bars that are cut short all look alike, so only a few are, and only if they are an order of magnitude beyond the rest. */
export function barReachOf(values: readonly number[]): number {
  const sorted = [...values].sort((a, b) => b - a);
  const few = sorted.slice(0, Math.floor(sorted.length / FEWEST) + 1);
  const isAfterGap = (value: number, at: number): boolean => value > 0 && (few[at - 1] ?? 0) > 10 * value;
  return few.filter(isAfterGap).at(-1) ?? sorted[0] ?? 0;
}

/** The values, and those ends of their intervals that are near enough to be given room. */
export function withNearEnds(values: readonly number[], ends: readonly number[], log = false): number[] {
  const low = values.reduce((a, b) => Math.min(a, b), Infinity);
  const high = values.reduce((a, b) => Math.max(a, b), -Infinity);
  const far = INTERVAL_REACH * Math.max(Math.abs(low), Math.abs(high));
  return [...values, ...ends.filter((end) => end <= far && end >= (log ? low / INTERVAL_REACH : -far))];
}
