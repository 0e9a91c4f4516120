// Which frames are worth a look: three typical ones, and those that were late or slow.
import type { Trace } from '~/core/session/trace';
import type { FrameTable } from '~/core/session/trace/summary';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { busyNsOf, deadlineNs, lateTest, ownLengthNs } from '../host/late';
import { isDisturbed, undisturbedValues } from '../loop/disturbed';
import { firstWhere, indexesWhere } from '../numbers';
import { frameBars } from './frame-bars';
import type { FrameOutline, TimeRange } from './model';

type Summary = Trace['frames'];

const TYPICAL_FRAMES = 3;
/** Tukey calls a value "far out" from so many interquartile ranges above the upper quartile. */
const FAR_OUT = 3;
const MOST_BARS = 400;

export interface FrameGuide {
  outline: FrameOutline;
  /** The rows of the frames that are late or slow, ascending. */
  flagged: Int32Array;
}

/** Of all runs of three frames, gives the one whose least typical frame is nearest to the median. */
function typicalRun(frames: FrameTable, summary: Summary, isFlagged: (row: number) => boolean): TimeRange {
  const { startNs, endNs } = frames;
  const size = Math.min(TYPICAL_FRAMES, startNs.length);
  // These two outweigh any other distance, so such frames are taken only where there is no choice.
  const [disturbedNs, flaggedNs] = [8 * endNs.at(-1)!, 4 * endNs.at(-1)!];
  const distanceNs = (row: number): number =>
    Math.abs(endNs[row]! - startNs[row]! - summary.medianNs) +
    Math.abs(busyNsOf(frames, row) - summary.busyNs) +
    frames.tracer[row]! +
    (isDisturbed(summary, row) ? disturbedNs : isFlagged(row) ? flaggedNs : 0);
  let [best, leastNs] = [0, Infinity];
  for (let first = 0; first + size <= startNs.length; first++) {
    let ns = 0;
    for (let row = first; row < first + size && ns < leastNs; row++) ns = Math.max(ns, distanceNs(row));
    if (ns < leastNs) [best, leastNs] = [first, ns];
  }
  return { fromNs: startNs[best]!, toNs: endNs[best + size - 1]! };
}

/** In a very steady loop the fence is raised to the least difference that clgauge ever calls one. */
function slowLimitNs(frames: FrameTable, summary: Summary): number {
  const lengthsNs = frames.startNs.map((_, row) => ownLengthNs(frames, row));
  const sortedNs = undisturbedValues(summary, lengthsNs).sort();
  const quartile = (share: number): number => sortedNs[Math.round(share * (sortedNs.length - 1))]!;
  return Math.max(quartile(0.75) + FAR_OUT * (quartile(0.75) - quartile(0.25)), (1 + LEAST_SHARE) * quartile(0.5));
}

/** Gives null if there is no loop. */
export function frameGuide(frames: FrameTable, summary: Summary, budgetNs: number | null): FrameGuide | null {
  const count = frames.startNs.length;
  if (summary.loop === 'none' || count === 0) return null;
  const isLate = lateTest(frames, summary, budgetNs);
  const limitNs = deadlineNs(summary, budgetNs) ?? slowLimitNs(frames, summary);
  const isFlagged = isLate ?? ((row: number) => ownLengthNs(frames, row) > limitNs && !isDisturbed(summary, row));
  const flagged = indexesWhere(count, isFlagged);
  const { bars, framesPerBar } = frameBars(frames, MOST_BARS, summary);
  const marked = new Uint8Array(bars.length);
  for (const row of flagged) marked[Math.floor(row / framesPerBar)] = 1;
  const outline: FrameOutline = {
    typical: typicalRun(frames, summary, isFlagged),
    flagged: { why: isLate ? (budgetNs === null ? 'period' : 'budget') : 'outlier', limitNs, count: flagged.length },
    bars: bars.map(({ frame, totalNs }, bar) => ({
      fromNs: frames.startNs[bar * framesPerBar]!,
      toNs: frames.endNs[Math.min(count, (bar + 1) * framesPerBar) - 1]!,
      frame,
      busyNs: totalNs,
      isFlagged: marked[bar] === 1,
    })),
  };
  return { outline, flagged };
}

/** The flagged frame that begins after a moment, or before it, going round at either end. */
export function flaggedBeside({ flagged }: FrameGuide, { startNs }: FrameTable, timeNs: number, step: -1 | 1): number {
  const isPast = (at: number): boolean =>
    step > 0 ? startNs[flagged[at]!]! > timeNs : startNs[flagged[at]!]! >= timeNs;
  const at = firstWhere(flagged.length, isPast);
  return flagged.at(step > 0 ? at % flagged.length : at - 1) ?? -1;
}
