// What a comparison of sessions gives. It is plain JSON, and `compare --json` prints it: keys are only ever added.
import type { Result } from '~/core/session/schema';

export const COMPARISON_FORMAT = 1;

export const VERDICTS = {
  slower: 'slower',
  faster: 'faster',
  unchanged: 'unchanged',
  noisy: 'too noisy to tell',
  incomparable: 'not comparable',
} as const;

export type ChangeVerdict = keyof typeof VERDICTS;
export type SessionKind = 'run' | 'sweep' | 'trace';

/**
 * A result's key. A trace's results have the experiment `trace` and 0 bytes. Their variant is `frame`, with a part or
 * one of FRAME_MEASURES as the metric; `kernels`, with `total`; or `kernel` or `call`, with a name.
 */
export type ComparedKey = Pick<Result, 'experiment' | 'variant' | 'metric' | 'bytes' | 'conditions'>;

/** One side's figure, with its interval within that session. For a trace it is a time per frame. */
export interface Figure extends Pick<Result, 'medianNs' | 'ciLowNs' | 'ciHighNs' | 'rounds'> {
  /** Only a trace's kernels and calls have it. */
  countPerFrame?: number;
}

export interface Change {
  /** The time after, over the time before: 2 is twice as slow. Null where a figure is 0, or the two do not mean the same. */
  ratio: number | null;
  /** The ratio's interval, which allows for drift and for the number of results. Null if there is none. */
  ratioLow: number | null;
  ratioHigh: number | null;
  verdict: ChangeVerdict;
  /** A sentence on why there is no interval, or on what else decided the verdict; else null. */
  reason: string | null;
}

/** `conditions` holds those that both sides share. */
export interface ComparedResult extends ComparedKey, Change {
  /** Such as "transfer copy to-device at 4 MiB". No two results of a comparison have the same. */
  label: string;
  before: Figure;
  after: Figure;
  /** The label of the total that it is a part of; else null. */
  partOf: string | null;
}

/** The evidence of many results together: one metric of a variant at all its sizes, or a whole experiment. */
export interface PooledChange extends Change {
  /** Such as "transfer copy to-device, over 3 sizes". */
  label: string;
  experiment: string;
  /** Both are null for a whole experiment. */
  variant: string | null;
  metric: string | null;
  /** The labels of its results. */
  cells: string[];
  /** Its results are parts of totals. */
  isPart: boolean;
}

/** A result with a figure on one side only. */
export interface UnmatchedResult extends ComparedKey {
  label: string;
  side: 'before' | 'after';
  figure: Figure;
  /** Why the other side skipped it; null if it never tried. */
  reason: string | null;
  /** On the other side the driver failed, or gave wrong output. */
  failed: boolean;
}

/** Something beside the figures that is not the same on both sides. */
export interface Difference {
  /** A stable name, such as "driver" or "method". */
  kind: string;
  /** The name that a reader sees, such as "Governor of GPU". */
  label: string;
  before: string;
  after: string;
}

export const FINDING_VERDICTS = {
  'came-true': 'came true',
  partly: 'partly',
  'did-not': 'did not come true',
  helped: 'helped',
  gone: 'no longer found',
  'still-there': 'still there',
  'cannot-tell': 'cannot tell',
} as const;

export type FindingVerdict = keyof typeof FINDING_VERDICTS;

/** Its times are per frame. */
export interface NamedFinding {
  rule: string;
  kernel: string | null;
  /** Such as "blur.c:12". */
  place: string | null;
  /** A finding has an estimate, or an upper bound, or neither. */
  predictedNs: number | null;
  boundNs: number | null;
  /** The time that it accounts for, where that is not its saving. */
  aboutNs: number | null;
}

export interface FollowedFinding extends NamedFinding {
  /** Its share of what the frame saved. It is null where none can be told. */
  savedNs: number | null;
  verdict: FindingVerdict;
  reason: string | null;
}

/** A place is null on the side that lacks the line. */
export interface ChangedLine {
  before: string | null;
  after: string | null;
  beforeNs: number;
  afterNs: number;
}

export interface FollowUp {
  /** These are the earlier trace's findings, in its order. */
  findings: FollowedFinding[];
  newFindings: NamedFinding[];
  lines: ChangedLine[];
}

export interface SessionComparison {
  format: typeof COMPARISON_FORMAT;
  kind: SessionKind;
  /** The outcome, in one sentence. */
  answer: string;
  /** These are shown before any figure. */
  differences: Difference[];
  /** A result is unchanged if its interval lies within this share of 1. */
  tolerance: number;
  /** The results that both sides have, in the order of the session before. */
  cells: ComparedResult[];
  pooled: PooledChange[];
  unmatched: UnmatchedResult[];
  /** How many of `cells` have each verdict. */
  counts: Record<ChangeVerdict, number>;
  /** The ratio that a typical variant needed to be called slower. Null if no result has an interval. */
  detectableRatio: number | null;
  /** Sentences on what limits the answer. */
  notes: string[];
  /** It is null unless both sides are traces with frames. */
  followUp: FollowUp | null;
}
