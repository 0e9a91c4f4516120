// Whether the fixes of a trace are worth measuring afterwards, and for how long.
import type { Advice } from './finding';
import { hasRounds } from '~/core/session/advice';
import type { Warning } from '~/core/diagnostics/warnings';
import type { Session } from '~/core/session/schema';

/** The measuring takes about this long on a quick, quiet device. */
export const USUAL_SECONDS = 5;
export const MOST_SECONDS = 3600;
/** Each try may take this many times as long as the last one took, or as the usual time. */
const GROWTH = 4;

/** The session keeps this, so that whoever reads its savings knows. */
export const DISTURBED: Warning = { code: 'program-running' };

export function wasDisturbed({ warnings }: Pick<Session, 'warnings'>): boolean {
  return warnings.some(({ code }) => code === DISTURBED.code);
}

/** How many fixes have figures from the latest measuring, and how many have kept those that they had before it. */
export function countFigures(
  before: Pick<Session, 'advice'>,
  after: Pick<Session, 'advice'>,
): { fresh: number; kept: number } {
  const measured = after.advice?.benchmarks.filter(hasRounds) ?? [];
  const kept = measured.filter((each) => before.advice?.benchmarks.includes(each)).length;
  const isTuned = after.advice?.tuning !== before.advice?.tuning;
  return { fresh: measured.length - kept + Number(isTuned), kept };
}

/** Whether a trace with frames has fixes that were never measured, or were measured too briefly to judge. */
export function lacksFigures(
  { advice: record }: Pick<Session, 'advice'>,
  { checked }: Pick<Advice, 'checked'>,
): boolean {
  if (!record || record.unmeasured !== null) return true;
  return (record.benchmarks.length > 0 || record.tuning !== undefined) && checked.some(({ cause }) => cause);
}

/** The most time for the next measuring, or undefined for the usual. */
export function nextSeconds(session: Pick<Session, 'advice' | 'warnings'>): number | undefined {
  const { benchmarks = [], durationNs = 0, tuning } = session.advice ?? {};
  // Disturbed figures need another try, not a longer one, and the usual time grows with a slow device by itself.
  if (wasDisturbed(session) || !(benchmarks.some(hasRounds) || tuning)) return undefined;
  const seconds = Math.round(durationNs / 1e9);
  return Math.min(GROWTH * Math.max(seconds, USUAL_SECONDS), MOST_SECONDS);
}
