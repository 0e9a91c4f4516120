// The sessions that are compared with one baseline. The command line compares two, and the window up to eight.
import type { FrameSpread } from '~/core/session/earlier';
import { kindOf } from '~/core/session/subject';
import type { Digest } from './digest';
import type { SessionComparison } from './types';

/** There are as many colours and markers that can be told apart. */
export const MAX_COMPARED = 8;

export interface ComparedSession {
  /** The slot is below MAX_COMPARED, lasts while the session is in the set, and picks its colour and marker. */
  slot: number;
  /** No two sessions of a set have the same name. */
  name: string;
  /** The user's own title, which may be empty. */
  title: string;
  /** The version that measured it. */
  clgauge: string;
  /** What was measured: "Quick run", "Trace of camera". */
  subject: string;
  device: string | null;
  startedAt: string;
  /** Null unless it is a trace with a loop. */
  frames: FrameSpread | null;
  /** The comparison with the baseline. It is null for the baseline itself, and where `refusal` says why there is none. */
  comparison: SessionComparison | null;
  refusal: string | null;
}

export interface ComparisonSet {
  /** The sessions are in the order that they were added. */
  sessions: ComparedSession[];
  /** The baseline's slot; null in an empty set. */
  baseline: number | null;
  /** The name of the file that is being read. */
  reading: string | null;
  /** A sentence for each of the last additions that failed. */
  problems: string[];
  /** The ids of the tabs that have been added. */
  tabs: number[];
}

export type SetSessions = Pick<ComparisonSet, 'sessions' | 'baseline'>;

export const EMPTY_SET: ComparisonSet = { sessions: [], baseline: null, reading: null, problems: [], tabs: [] };

export function comparedSession(
  { session, frames }: Digest,
  own: Pick<ComparedSession, 'slot' | 'name' | 'comparison' | 'refusal'>,
): ComparedSession {
  const { title, clgauge, startedAt, device } = session;
  return { title, clgauge, startedAt, subject: kindOf(session), device: device?.name ?? null, frames, ...own };
}

/** The two sides of the command line, in slots 0 and 1. */
export function pairAsSet(before: Digest, after: Digest, comparison: SessionComparison): SetSessions {
  const sessions = [
    comparedSession(before, { slot: 0, name: 'before', comparison: null, refusal: null }),
    comparedSession(after, { slot: 1, name: 'after', comparison, refusal: null }),
  ];
  return { sessions, baseline: 0 };
}
