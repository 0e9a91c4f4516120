import { median } from 'simple-statistics';
import { undisturbedValues } from '~/features/trace/analysis/loop/disturbed';
import { busyNsOf } from '~/features/trace/analysis/host/late';
import type { FrameSpread } from '~/core/session/earlier';
import type { Recording } from '~/core/session/events';
import type { Session } from '~/core/session/schema';
import { runSeries } from './run-series';
import { isTime, type ResultSeries } from './series';
import { frameSeries, traceSeries } from './trace-series';
import type { SessionKind } from './types';

/** All that a comparison needs of a recording. It is small, so that many can be held. */
export interface Digest {
  session: Session;
  kind: SessionKind;
  cells: ResultSeries[];
  /** A paced trace's frames with their pacing left in, to set against a trace that cannot tell its own. */
  wholeFrames?: ResultSeries[];
  /** The median time of the fixed host workload. A trace has none. */
  referenceNs: number | null;
  /** The hottest that any zone was, at the start or later. */
  peakCelsius: number | null;
  throttled: boolean;
  /** Null unless it is a trace with a loop. */
  frames: FrameSpread | null;
}

/** The sessions on one side of a comparison: repeats of the same measurement. */
export type Side = readonly [Digest, ...Digest[]];

function resultsOf(recording: Recording): ResultSeries[] {
  const { session, trace } = recording;
  if (!session.trace) return runSeries({ ...recording, session });
  if (!trace) throw new Error('A trace cannot be compared without its tables.');
  return traceSeries(session.trace, trace);
}

function spreadOf({ session, trace }: Recording): FrameSpread | null {
  if (!trace || session.trace?.frames.loop === 'none' || trace.frames.startNs.length === 0) return null;
  const sorted = undisturbedValues(
    session.trace?.frames ?? {},
    trace.frames.endNs.map((_, row) => busyNsOf(trace.frames, row)),
  ).sort();
  const count = sorted.length;
  const rankOf = (percent: number): number => Math.max(0, Math.ceil((count * percent) / 100) - 1);
  const percentilesNs = Array.from({ length: 101 }, (_, percent) => sorted[rankOf(percent)]!);
  return { count, budgetNs: session.settings.budgetNs, percentilesNs };
}

export function digestOf(recording: Recording): Digest {
  const { session, tables } = recording;
  const read = (wanted: string): number[] => tables.clocks.flatMap((row) => (row.quantity === wanted ? row.value : []));
  const references = tables.bursts.map(({ referenceNs }) => referenceNs).filter((ns) => isTime(ns) && ns > 0);
  const heat = [...session.board.thermal.flatMap(({ celsius }) => celsius ?? []), ...read('celsius')];
  return {
    session,
    kind: session.kind,
    cells: resultsOf(recording),
    ...(session.trace?.frames.paced &&
      recording.trace && { wholeFrames: frameSeries(session.trace, recording.trace, true) }),
    referenceNs: references.length > 0 ? median(references) : null,
    peakCelsius: heat.length > 0 ? heat.reduce((most, celsius) => (celsius > most ? celsius : most)) : null,
    throttled: session.board.throttled === true || read('throttled').includes(1),
    frames: spreadOf(recording),
  };
}
