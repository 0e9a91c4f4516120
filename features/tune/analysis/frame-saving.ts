// What a change saves of a whole replayed frame.
import { median } from 'simple-statistics';
import type { FrameRounds } from '~/core/session/tuning';
import { medianInterval, type Estimate } from '~/core/stats/estimate';
import { verdictOf, type Verdict } from '~/core/stats/verdict';

export interface FrameSaving extends Estimate {
  /** This is the time of the replayed frame without the change. */
  frameNs: number;
  verdict: Verdict;
}

/** The frames are compared within each round, so drift cancels. */
export function frameSaving({ capturedNs, changedNs }: FrameRounds): FrameSaving {
  const savingsNs = changedNs.slice(0, capturedNs.length).map((ns, round) => capturedNs[round]! - ns);
  const [medianNs, frameNs] = savingsNs.length > 0 ? [median(savingsNs), median(capturedNs)] : [0, 0];
  const [ciLowNs, ciHighNs] = medianInterval(savingsNs) ?? [null, null];
  const saving = { medianNs, ciLowNs, ciHighNs };
  return { ...saving, frameNs, verdict: verdictOf(saving, frameNs) };
}

/** A replay whose frame is within this share of the traced one is as good a guide as a proxy. */
const LIKE_SHARE = 0.15;

export function isLikeTraced(replayedNs: number, tracedNs: number): boolean {
  return Math.abs(replayedNs / tracedNs - 1) <= LIKE_SHARE;
}
