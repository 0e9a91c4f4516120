import type { KernelIdentity } from '~/core/session/earlier';
import { withInterval } from '~/core/stats/estimate';
import type { ComparedKey, Figure } from './types';

/** One result of one session, with what shows its noise. */
export interface ResultSeries {
  key: ComparedKey;
  figure: Figure;
  /** The figure as each round alone gives it, or each block of frames. */
  roundsNs: number[];
  /** Host time stood in for the driver's stamps. */
  hostTimed: boolean;
  kernel?: KernelIdentity;
}

/** The frames from `first` up to `end`, and the calls made in them. */
export interface SampleBlock {
  first: number;
  end: number;
  firstCall: number;
  endCall: number;
}

/** The metrics of a trace that time whole frames, and what a sentence calls them. The others are pieces of a frame. */
export const FRAME_MEASURES: Record<string, string> = {
  total: 'a frame',
  mean: 'the mean frame',
  'slowest-tenth': 'the slowest tenth of the frames',
  'slowest-hundredth': 'the slowest hundredth of the frames',
};

export function timesWholeFrames({ experiment, variant, metric }: ComparedKey): boolean {
  return experiment === 'trace' && variant === 'frame' && metric in FRAME_MEASURES;
}

export function isMedianFrame(key: ComparedKey): boolean {
  return timesWholeFrames(key) && key.metric === 'total';
}

/** A damaged table may hold any number, so each time is checked. */
export function isTime(ns: number): boolean {
  return ns >= 0 && ns <= Number.MAX_SAFE_INTEGER;
}

export function traceResult(
  variant: string,
  metric: string,
  medianNs: number,
  blocksNs: number[],
  countPerFrame?: number,
): ResultSeries {
  const roundsNs = blocksNs.filter(isTime);
  return {
    key: { experiment: 'trace', variant, metric, bytes: 0, conditions: {} },
    figure: {
      ...withInterval(
        medianNs,
        roundsNs.map((ns) => [ns]),
      ),
      rounds: roundsNs.length,
      ...(countPerFrame !== undefined && { countPerFrame }),
    },
    roundsNs,
    hostTimed: false,
  };
}
