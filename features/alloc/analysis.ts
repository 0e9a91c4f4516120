import type { Result, MeasuredSession } from '~/core/session/schema';
import { isFaster } from '~/core/stats/estimate';
import { verdictBetween } from '~/core/stats/verdict';
import { counted } from '~/core/text';
import { formatBytes, formatNs, formatShare } from '~/core/units/format';
import { resultOf, resultsOf, sizesOf } from '~/core/results/select';
import { capitalised, verdictClause, withRerun, type Answers } from '~/core/results/verdict-text';

export const ALLOC_STEPS = ['create', 'first-use', 'release'] as const;

/** The share of a cell's CPU time that Linux itself took; null if too brief to tell. */
export function systemShare({ systemNs, userNs }: Pick<Result, 'systemNs' | 'userNs'>): number | null {
  return systemNs === null || userNs === null || systemNs + userNs === 0 ? null : systemNs / (systemNs + userNs);
}

function pageFaults(result: Result): string {
  const faults = Math.round(result.pageFaults);
  return faults === 0 ? 'no page faults' : counted(faults, 'page fault');
}

/** Why a buffer costs what it does, as a clause. */
function cause(session: MeasuredSession, total: Result): string {
  const key = { experiment: 'alloc', variant: total.variant, bytes: total.bytes };
  const steps = ALLOC_STEPS.flatMap((metric) => resultOf(session, { ...key, metric }) ?? []);
  const sumNs = steps.reduce((sum, { medianNs }) => sum + medianNs, 0);
  const costliest = steps.sort((a, b) => b.medianNs - a.medianNs)[0];
  if (!costliest) return '';
  const share = systemShare(total);
  return (
    `${formatShare(costliest.medianNs / sumNs)} falls on ${costliest.metric.replace('-', ' ')}, ` +
    `with ${pageFaults(total)}` +
    (share === null ? '' : ` and ${formatShare(share)} of the CPU time spent as system time`)
  );
}

/** An allocator that recycles memory hides what the first buffers cost. */
function whenCold(session: MeasuredSession, total: Result): string {
  const cold = resultOf(session, { experiment: 'alloc', variant: total.variant, bytes: total.bytes, metric: 'cold' });
  if (!cold || !isFaster(total, cold) || cold.medianNs < 2 * total.medianNs) return '';
  return `in memory never used before it costs ${formatNs(cold.medianNs)}, with ${pageFaults(cold)}`;
}

/** What a fresh buffer costs and why, at the given size or the largest. Null without results. */
export function allocAnswer(session: MeasuredSession, bytes?: number): string | null {
  return allocAnswers(session, bytes)?.whole ?? null;
}

export function allocAnswers(session: MeasuredSession, bytes?: number): Answers | null {
  const totals = resultsOf(session, { experiment: 'alloc', metric: 'total' });
  const size = bytes ?? sizesOf(totals).at(-1);
  const atSize = totals.filter((result) => result.bytes === size);
  const reused = atSize.find(({ variant }) => variant === 'reuse');
  const fresh = atSize.find(({ variant }) => variant === 'default') ?? atSize.find((result) => result !== reused);
  if (!fresh) {
    const whole = reused && `Filling a reused ${formatBytes(reused.bytes)} buffer costs ${formatNs(reused.medianNs)}.`;
    return whole ? { whole, brief: whole, rest: null } : null;
  }

  const kind = fresh.variant === 'default' ? '' : ` ${fresh.variant}`;
  const versus = reused ? `, against ${formatNs(reused.medianNs)} for a reused one` : '';
  const cost = `costs ${formatNs(fresh.medianNs)} to create, fill and release`;
  const opening = `A fresh ${formatBytes(fresh.bytes)}${kind} buffer ${cost}${versus}`;
  const why = [cause(session, fresh), whenCold(session, fresh)].filter(Boolean).join('; ');
  const verdict = reused && verdictBetween(fresh, reused);
  const doubt = reused && verdict !== 'helps' ? ` ${capitalised(verdictClause('reusing', fresh, reused))}.` : '';
  const ended = (text: string): string => withRerun(`${text}.${doubt}`, session, verdict === 'cannot tell');
  return {
    whole: ended(why ? `${opening}: ${why}` : opening),
    brief: ended(opening),
    rest: why ? `${capitalised(why)}.` : null,
  };
}
