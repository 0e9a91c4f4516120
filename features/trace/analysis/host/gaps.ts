// What a thread did between two of its calls.
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { firstWhere, sane } from '../numbers';

/** The thread itself worked for the rest of its gap. */
export interface GapSplit {
  /** It slept, and nothing in its process worked for it. */
  sleepingNs: number;
  /** It slept while other threads of its process worked, which counts as the host's work. */
  helpedNs: number;
  /** It was ready to run, and waited for a core. */
  descheduledNs: number;
}

/** The row of `gaps` for a call, or NONE. */
export function gapRowOf({ gaps }: Pick<TraceTables, 'gaps'>, call: number): number {
  const row = firstWhere(gaps.call.length, (at) => gaps.call[at]! >= call);
  return gaps.call[row] === call ? row : NONE;
}

/** Divides the gap between a call and its thread's previous one. It is null for a short gap, and where nothing was read. */
export function gapBefore(tables: Pick<TraceTables, 'gaps'>, call: number): GapSplit | null {
  const row = gapRowOf(tables, call);
  if (row === NONE) return null;
  const { sleepingNs, helpedNs, descheduledNs } = tables.gaps;
  return { sleepingNs: sane(sleepingNs[row]), helpedNs: sane(helpedNs[row]), descheduledNs: sane(descheduledNs[row]) };
}

/** How long a thread waited for a core within a call. */
export function descheduledIn(tables: Pick<TraceTables, 'gaps'>, call: number): number {
  return sane(tables.gaps.descheduledInCallNs[gapRowOf(tables, call)]);
}
