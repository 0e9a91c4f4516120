// The strip of all frames gives each bar the same width, so that one long stall does not squeeze the rest.
import { firstWhere } from '../../analysis/numbers';
import type { TimeRange } from '../../analysis/timeline/model';

function clamped(share: number): number {
  return Math.min(1, Math.max(0, share));
}

/** Where a moment lies, as a share of the strip's width. */
export function shareAt(bars: readonly TimeRange[], timeNs: number): number {
  const bar = firstWhere(bars.length - 1, (at) => bars[at]!.toNs > timeNs);
  const { fromNs, toNs } = bars[bar]!;
  return (bar + clamped((timeNs - fromNs) / (toNs - fromNs || 1))) / bars.length;
}

export function barAt(bars: readonly TimeRange[], share: number): number {
  return Math.min(bars.length - 1, Math.floor(clamped(share) * bars.length));
}

export function momentAt(bars: readonly TimeRange[], share: number): number {
  const bar = barAt(bars, share);
  const { fromNs, toNs } = bars[bar]!;
  return fromNs + (clamped(share) * bars.length - bar) * (toNs - fromNs);
}
