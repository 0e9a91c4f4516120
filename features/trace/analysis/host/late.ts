// Which frames are late. There is no budget unless one is given, or the pacing shows one.
import type { FrameTable, TraceSummary } from '~/core/session/trace/summary';
import { isDisturbed } from '../loop/disturbed';
import { MISSED_BEAT } from './pacing';

type Pace = Pick<TraceSummary['frames'], 'periodNs' | 'loop' | 'disturbed'>;
type Frames = Pick<FrameTable, 'startNs' | 'endNs' | 'pacing'>;
type Timed = Frames & Pick<FrameTable, 'tracer'>;

/** A frame's length less its pacing. */
export function busyNsOf({ startNs, endNs, pacing }: Frames, frame: number): number {
  return endNs[frame]! - startNs[frame]! - pacing[frame]!;
}

/** A frame's length less the tracer's reading of uploads. */
export function ownLengthNs({ startNs, endNs, tracer }: Timed, frame: number): number {
  return endNs[frame]! - startNs[frame]! - tracer[frame]!;
}

/** What a frame's busy time is held against: the budget that was given, or else a paced loop's own period. */
export function deadlineNs({ periodNs, loop }: Pace, budgetNs: number | null): number | null {
  return loop === 'none' ? null : (budgetNs ?? periodNs);
}

/** Says of a frame whether it is late. Without a budget, a paced frame is also late if it missed its beat. */
export function lateTest(frames: Timed, pace: Pace, budgetNs: number | null): ((frame: number) => boolean) | null {
  const limitNs = deadlineNs(pace, budgetNs);
  if (limitNs === null) return null;
  const longestNs = budgetNs === null ? MISSED_BEAT * limitNs : Infinity;
  return (frame) =>
    ownLengthNs(frames, frame) > Math.min(limitNs + frames.pacing[frame]!, longestNs) && !isDisturbed(pace, frame);
}

export function countLate(frames: Timed, pace: Pace, budgetNs: number | null): number | null {
  const isLate = lateTest(frames, pace, budgetNs);
  return isLate && frames.startNs.reduce((count, _, frame) => count + Number(isLate(frame)), 0);
}
