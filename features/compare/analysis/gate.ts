// The decision of --fail-over.
import { sum } from 'simple-statistics';
import { InputError } from '~/core/errors';
import { counted, quoted } from '~/core/text';
import type { Digest } from './digest';
import { frameBasis, mayHidePacing } from './pacing';
import type { Change, ComparedResult, SessionComparison } from './types';
import { changesBySize, formatPercent } from './wording';

export interface Gate {
  /** The slowdown that is allowed, as a share. */
  limit: number;
  /** "undecided" if the sessions cannot answer. A regression that did show outranks that. */
  outcome: 'passed' | 'failed' | 'undecided';
  /** The labels of the results and pools that are slower by more than the limit, the largest first. */
  regressions: string[];
  /** The labels of the results that had a figure before, and now fail. */
  broken: string[];
  /** Sentences on why it ended so. */
  reasons: string[];
}

/** Reads "10%" or "2.5". A bare number is per cent, but one below 1 may have been meant as a share. */
export function parsePercent(text: string, option: string): number {
  const [, digits = '', sign] = /^\+?(\d+(?:[.,]\d{1,2})?|\.\d+)\s*(%)?$/.exec(text.normalize('NFKC').trim()) ?? [];
  if (!digits) throw new InputError(`Cannot read ${option} ${quoted(text)}. Write it like 10%.`);
  const percent = Number(digits.replace(',', '.'));
  if (!sign && percent > 0 && percent < 1) {
    throw new InputError(`${option} ${quoted(text)} is ambiguous. Write ${percent}% or ${formatPercent(percent)}.`);
  }
  if (percent > 10_000) throw new InputError(`${option} ${quoted(text)} is out of range: it must be 0% to 10000%.`);
  return percent / 100;
}

function isOver({ verdict, ratio }: Change, limit: number): boolean {
  return verdict === 'slower' && (ratio ?? Infinity) > 1 + limit;
}

function growthNs({ before, after }: ComparedResult): number {
  return after.medianNs - before.medianNs;
}

/** Time that only moved from one part to another is no regression, so a part counts if it alone takes its total over the limit. */
function weighs(result: ComparedResult, whole: ComparedResult | undefined, limit: number): boolean {
  if (!whole) return true;
  return growthNs(result) > limit * whole.before.medianNs && (whole.ratio ?? 1) > 1 + limit;
}

/**
 * Kernels that run during a loop's pacing are in no busy time, and a trace that cannot tell its pacing has no such time.
 * So there, unless the frame got faster, they count if their growth, less what other parts clearly saved, takes the work
 * over the limit. That is the busy time or else the frame less the host's part, or all the kernels if they take longer.
 */
function slowsHiddenKernels(
  result: ComparedResult,
  cells: readonly ComparedResult[],
  limit: number,
  isBusyTime: boolean,
): boolean {
  const frame = cells.find(({ label }) => label === result.partOf);
  const kernels = cells.find(({ variant }) => variant === 'kernels');
  const isKernelTime = kernels ? ['kernel', 'kernels'].includes(result.variant) : result.metric === 'compute';
  if (result.experiment !== 'trace' || !isKernelTime || frame?.verdict === 'faster') return false;
  const parts = cells.filter(({ variant, metric, partOf }) => variant === 'frame' && partOf && metric !== 'host');
  const work = isBusyTime && frame ? [frame] : parts;
  const workNs = Math.max(sum(work.map(({ before }) => before.medianNs)), kernels?.before.medianNs ?? 0);
  const savedNs = -sum(parts.filter(({ verdict }) => verdict === 'faster').map(growthNs));
  return Math.min(growthNs(result), growthNs(kernels ?? result) - savedNs) > limit * workNs;
}

function shortfall({ session: { status, trace } }: Digest, side: string): string[] {
  if (status === 'complete' && (trace?.complete ?? true)) return [];
  return [`The session ${side} was cut short, so a regression may have gone unmeasured.`];
}

function endedBadly({ session: { trace } }: Digest): boolean {
  return trace !== undefined && trace.exit !== null && trace.exit.code !== 0;
}

export function gateOf(
  comparison: SessionComparison,
  before: readonly Digest[],
  after: readonly Digest[],
  limit: number,
): Gate {
  const { cells, pooled, unmatched } = comparison;
  const byLabel = new Map(cells.map((result) => [result.label, result]));
  const basis = frameBasis([...before, ...after]);
  const mayHideKernels = basis !== null || [...before, ...after].some(mayHidePacing);
  const regressions = changesBySize([
    ...cells.filter(
      (result) =>
        isOver(result, limit) &&
        (weighs(result, byLabel.get(result.partOf ?? ''), limit) ||
          (mayHideKernels && slowsHiddenKernels(result, cells, limit, basis === 'busy'))),
    ),
    ...pooled.filter((pool) => isOver(pool, limit) && !pool.isPart),
  ]).map(({ label }) => label);
  const broken = unmatched.filter(({ side, failed }) => side === 'before' && failed).map(({ label }) => label);
  const over = `slower by more than ${formatPercent(limit)}`;
  const named = (labels: string[]): string =>
    `${labels[0]}${labels.length > 1 ? `, and ${labels.length - 1} more` : ''}`;

  const added = unmatched.filter(({ side, variant }) => side === 'after' && variant === 'kernel');
  const failures = [
    ...(regressions.length > 0 ? [`Clearly ${over}: ${named(regressions)}.`] : []),
    ...(regressions.length > 0 && added.length > 0 ? [`New: ${named(added.map(({ label }) => label))}.`] : []),
    ...(broken.length > 0 ? [`Measured before, and now failing: ${named(broken)}.`] : []),
    ...(after.some(endedBadly) && !before.some(endedBadly) ? ['The program now ends in failure.'] : []),
  ];
  const judged = cells.filter(({ ratioHigh }) => ratioHigh !== null);
  const doubts = new Set([
    ...before.flatMap((digest) => shortfall(digest, 'before')),
    ...after.flatMap((digest) => shortfall(digest, 'after')),
    ...(judged.length === 0 ? ['No result could be judged.'] : []),
  ]);
  const gate = { limit, regressions, broken };
  if (failures.length > 0) return { ...gate, outcome: 'failed', reasons: [...failures, ...doubts] };
  if (doubts.size > 0) return { ...gate, outcome: 'undecided', reasons: [...doubts] };

  const open = judged.filter(({ ratioHigh }) => (ratioHigh ?? 0) > 1 + limit).length;
  const unjudged =
    cells.filter(({ ratioHigh, verdict }) => ratioHigh === null && verdict !== 'unchanged').length +
    unmatched.filter(({ side }) => side === 'before').length;
  const reasons = [
    `No total is clearly ${over}.`,
    ...(open > 0 ? [`For ${open} of ${counted(judged.length, 'result')} such a slowdown is not ruled out.`] : []),
    ...(unjudged > 0 ? [`${counted(unjudged, 'result')} of the session before could not be judged.`] : []),
  ];
  return { ...gate, outcome: 'passed', reasons };
}
