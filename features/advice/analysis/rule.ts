// What a rule is. A new one is a file in rules/ and a line in list.ts.
import type * as z from 'zod';
import type { Session, TraceSession } from '~/core/session/schema';
import type { Row } from '~/core/session/tables';
import type { Part } from '~/core/session/trace/summary';
import type { TraceData } from '~/core/session/trace';
import type { CapturedLaunch, SizeChange } from '~/core/session/tuning';
import type { Checked, Evidence, Finding } from './finding';
import type { Benchmark, BenchmarkRequest } from '~/core/session/advice';

/** These facts fill a library's remedy, and a code sample in its language. A rule gives those that it has. */
export interface Traced {
  /** This tells a rule's kinds of finding apart. */
  variant?: string;
  kernels?: readonly string[];
  count?: number;
  /** These are the size and the flags of the chief buffer or transfer, such as "READ_ONLY". */
  bytes?: number;
  flags?: readonly string[];
  largestBytes?: number;
  totalBytes?: number;
  sentBytes?: number;
  fetchedBytes?: number;
  global?: readonly number[];
  local?: readonly number[] | null;
  rounded?: readonly number[];
  /** This change of a launch's work sizes was measured. */
  tuned?: { launch: CapturedLaunch; change: SizeChange };
}

/** A rule that advises a change to calls or kernels gives these, so that a library's remedy can take that advice's place. */
interface Diagnosis {
  /** This says what the trace shows, with no advice and no full stop. */
  fault?: string;
  traced?: Traced;
}

export interface DraftEvidence extends Evidence {
  isAdvice?: true;
}

/** Marks evidence that holds only for calls and kernels which the user can edit. */
export function advice(text: string | false | null | undefined): DraftEvidence | null {
  return text ? { text, isAdvice: true } : null;
}

/** `call` is the one that it is about, if that is not every call of the rule's pattern. */
export interface Refusal extends Omit<Checked, 'rule'>, Diagnosis {
  call?: number;
  kernel?: string;
}

/** In a rule's own finding, a bare sentence is evidence with no link, and what is false or absent is left out. */
export interface Draft extends Omit<Finding, 'rule' | 'evidence' | 'sites'>, Diagnosis {
  evidence: (DraftEvidence | string | false | null | undefined)[];
}

export function evidenceIn({ evidence }: Draft): DraftEvidence[] {
  return evidence.flatMap((each) => (typeof each === 'string' ? { text: each } : each || []));
}

/** A judgement is null where the rule has nothing to say. */
export type Judgement = Draft | Refusal | null;

export type RuleRequest = Omit<BenchmarkRequest, 'id'>;

/** A rule that needs nothing but session.json. */
export interface SessionRule {
  name: string;
  judge(session: Session): Judgement;
}

/** A rule that looks for a pattern in a trace's tables, and may have it measured. */
export interface PatternRule<Pattern> {
  name: string;
  /** The pattern is saved with the session, so it is small and plain JSON. It holds a proxy's parameters as `replay`. */
  pattern: z.ZodType<Pattern>;
  /** `clocks` are the board's readings during the trace. */
  find(data: TraceData, session: TraceSession, clocks: readonly Row<'clocks'>[]): Pattern | null;
  /** The part of the frame that its ceiling is taken from, if a trace without device times can only guess at that. */
  restsOn?: Part;
  requests?(pattern: Pattern): RuleRequest[];
  /** `benchmarks` follows the requests that were made when the pattern was found. One that was not measured is undefined. */
  judge(pattern: Pattern, benchmarks: (Benchmark | undefined)[], session: TraceSession, inWindow: boolean): Judgement;
}

export type Rule = SessionRule | PatternRule<unknown>;
