import type { Result, MeasuredSession, Skipped, TimestampVerdict } from '~/core/session/schema';
import { verdictBetween } from '~/core/stats/verdict';
import { formatNs } from '~/core/units/format';
import { resultsOf, variantsOf } from '~/core/results/select';
import { capitalised, verdictClause, withRerun, type Answers } from '~/core/results/verdict-text';

export const STAMP_SPANS = ['queued-to-submit', 'submit-to-start', 'start-to-end'] as const;

const TRUST: Record<TimestampVerdict['verdict'], string> = {
  valid: "the driver's timestamps can be trusted",
  partial: "some of the driver's timestamps are invalid",
  invalid: "the driver's timestamps are invalid",
  unavailable: 'the driver gives no timestamps',
};

export function launchResult(session: MeasuredSession, variant: string, metric: string): Result | undefined {
  return resultsOf(session, { experiment: 'launch', variant, metric })[0];
}

export const SHORT_CUTS = { 'command-buffer': 'a command buffer', 'device-enqueue': 'device-side enqueue' };

function skipOf(session: MeasuredSession, variant: string): Skipped | undefined {
  return session.skipped.find((each) => each.experiment === 'launch' && each.variant === variant);
}

/** Whether a way around the host's enqueue calls beats `baseline`. Null if the run left it out. */
function shortCutClause(session: MeasuredSession, variant: keyof typeof SHORT_CUTS, baseline: Result): string | null {
  const name = SHORT_CUTS[variant];
  const result = launchResult(session, variant, 'round-trip');
  if (!result) {
    const skip = skipOf(session, variant);
    return skip ? `${name} ${skip.kind === 'unsupported' ? 'is not available' : 'could not be measured'}` : null;
  }
  if (result === baseline) return null;
  if (verdictBetween(baseline, result) !== 'helps') return verdictClause(name, baseline, result);
  return `${name} ${baseline.variant === 'batched' ? 'helps further' : 'helps'} (${formatNs(result.medianNs)})`;
}

/** What a launch costs, whether batching and the ways around the host help, and whether to trust the stamps. Null without results. */
export function launchAnswer(session: MeasuredSession): string | null {
  return launchAnswers(session)?.whole ?? null;
}

export function launchAnswers(session: MeasuredSession): Answers | null {
  const [base, ...others] = variantsOf(session, 'launch').flatMap(
    (variant) => launchResult(session, variant, 'round-trip') ?? [],
  );
  if (!base) return null;
  const enqueue = launchResult(session, base.variant, 'enqueue');
  const batched = others.find(({ variant }) => variant === 'batched');
  const usual = `A launch takes ${formatNs(base.medianNs)} with ${base.variant}`;
  let batching = '';
  if (batched) {
    batching = ` and ${formatNs(batched.medianNs)} batched`;
    if (verdictBetween(base, batched) !== 'helps') batching += `; ${verdictClause('batching', base, batched)}`;
  }
  const shortCuts = (Object.keys(SHORT_CUTS) as (keyof typeof SHORT_CUTS)[]).flatMap(
    (variant) => shortCutClause(session, variant, batched ?? base) ?? [],
  );
  const isLacking = (variant: string): boolean =>
    !launchResult(session, variant, 'round-trip') && skipOf(session, variant)?.kind === 'unsupported';
  const ways = Object.keys(SHORT_CUTS).every(isLacking)
    ? `neither ${Object.values(SHORT_CUTS).join(' nor ')} is available`
    : shortCuts.join(', and ');
  const isUndecided = others.some((other) => {
    if (other !== batched && !(other.variant in SHORT_CUTS)) return false;
    return verdictBetween(other === batched ? base : (batched ?? base), other) === 'cannot tell';
  });
  const ended = (...clauses: (string | false)[]): string =>
    withRerun(`${clauses.filter(Boolean).join('; ')}.`, session, isUndecided);
  const trust = session.timestamps ? TRUST[session.timestamps.verdict] : '';
  const inCall = enqueue ? ` (${formatNs(enqueue.medianNs)} in the enqueue call)` : '';
  return {
    whole: ended(usual + inCall + batching, ways, trust),
    brief: ended(usual + batching, session.timestamps?.verdict !== 'valid' && trust),
    rest: ways ? `${capitalised(ways)}.` : null,
  };
}
