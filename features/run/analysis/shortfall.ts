import type { MeasuredSession } from '~/core/session/schema';
import { listed } from '~/core/text';

/** Says that a run was stopped, and which experiments it never reached. Null for any other session. */
export function shortfallOf({ kind, status, settings, results, skipped }: MeasuredSession): string | null {
  if (kind !== 'run' || status !== 'stopped') return null;
  const reached = new Set([...results, ...skipped].map(({ experiment }) => experiment));
  const missed = settings.experiments.filter((name) => !reached.has(name));
  return missed.length > 0 ? `The run was stopped before ${listed(missed)}.` : 'The run was stopped before its end.';
}
