// How long the measuring for advice may take.
import type { RequestArgs } from '~/core/protocol/requests';
import { MOST_SECONDS, USUAL_SECONDS } from '../analysis/measure-fixes';

/** Unless the user gives a limit, a slow device may go past the usual time up to this, to reach its intervals. */
const LONGEST_SECONDS = 120;
/** This much of the time is kept back for ending the worker. */
const CLOSING_MS = 200;

interface Limits {
  /** The limit that is named when it is reached. */
  seconds: number;
  /** Both count from now. The first is shared out among the benchmarks, and the second ends all measuring. */
  usualMs: number;
  mostMs: number;
}

/** Further looks together get as long as the first took, or the usual time if that is longer. */
export function limitsOf({
  seconds: asked,
  earlier,
}: Pick<RequestArgs<'measureAdvice'>, 'seconds' | 'earlier'>): Limits {
  const given = asked ?? Number(process.env.CLGAUGE_ADVICE_SECONDS);
  const seconds = given > 0 ? Math.min(given, MOST_SECONDS) : LONGEST_SECONDS;
  if (!earlier) {
    const mostMs = seconds * 1000 - CLOSING_MS;
    return { seconds, usualMs: given > 0 ? mostMs : USUAL_SECONDS * 1000 - CLOSING_MS, mostMs };
  }
  const { firstMs, spentMs } = earlier;
  const mostMs = Math.min(seconds * 1000, firstMs + Math.max(firstMs, USUAL_SECONDS * 1000)) - spentMs - CLOSING_MS;
  return { seconds, usualMs: mostMs, mostMs };
}
