// What a governor comparison found.
import type { GovernorMode, Comparison, Energy, MeasuredSession, Session } from '~/core/session/schema';
import type { Estimate } from '~/core/stats/estimate';
import { savingWithin, verdictOf, type Verdict } from '~/core/stats/verdict';
import { formatBytes, formatJoules, formatNs, formatShare } from '~/core/units/format';
import { capitalised, rangeText, withRerun } from '~/core/results/verdict-text';

export function isComparison(session: Session): boolean {
  return session.settings.governor === 'compare';
}

/** One side of a comparison as a session of its own, which every view and answer can take. Others pass unchanged. */
export function underMode(session: MeasuredSession, mode: GovernorMode): MeasuredSession {
  if (!isComparison(session)) return session;
  return {
    ...session,
    results: session.results.filter(({ conditions }) => conditions.governor === mode),
    skipped: session.skipped.filter(({ governor }) => governor === mode),
  };
}

export interface JudgedComparison extends Comparison {
  /** The verdict is on changing to the performance governor. */
  verdict: Verdict;
}

function savingOf({ savingNs, ciLowNs, ciHighNs, presentNs }: Comparison): Estimate {
  return savingWithin({ medianNs: savingNs, ciLowNs, ciHighNs }, presentNs);
}

/** One slow round can differ by more than the usual time, which no governor can save. So the interval is cut to that time. */
export function judged(comparison: Comparison): JudgedComparison {
  const saving = savingOf(comparison);
  const { ciLowNs, ciHighNs } = saving;
  return { ...comparison, ciLowNs, ciHighNs, verdict: verdictOf(saving, comparison.presentNs) };
}

/** Whether performance is faster or slower beyond noise, for the colour of a bar. */
export function effectOf({ verdict, ciHighNs }: JudgedComparison): 'faster' | 'slower' | 'neither' {
  if (verdict === 'helps') return 'faster';
  return ciHighNs !== null && ciHighNs < 0 ? 'slower' : 'neither';
}

/** Each experiment's figures of most interest, the weightiest first. For any other experiment it is `total`. */
const HEADLINES = [
  ['frame', 'total'],
  ['dvfs', 'settled'],
  ['launch', 'round-trip'],
  ['transfer', 'to-device'],
  ['transfer', 'to-host'],
  ['alloc', 'total'],
  ['fill', 'total'],
  ['image', 'total'],
] as const;

export function headlineMetricsOf(experiment: string): string[] {
  const metrics = HEADLINES.flatMap(([name, metric]) => (name === experiment ? [metric] : []));
  return metrics.length > 0 ? metrics : ['total'];
}

type Key = Pick<Comparison, 'experiment' | 'variant' | 'metric' | 'bytes'>;

function headlinesOf<Each extends Key>(all: readonly Each[]): Each[] {
  const listed = HEADLINES.flatMap(([experiment, metric]) =>
    all.filter((each) => each.experiment === experiment && each.metric === metric),
  );
  const isUnlisted = ({ experiment }: Key): boolean => HEADLINES.every(([name]) => name !== experiment);
  return [...listed, ...all.filter((each) => each.metric === 'total' && isUnlisted(each))];
}

export function headlineComparisons(session: MeasuredSession): JudgedComparison[] {
  return headlinesOf(session.comparisons).map(judged);
}

/** The variants that stand for an ordinary program. */
const ORDINARY = ['copy', 'paced', 'finish-each', 'default'];

/** The cell is chosen by name and never by its outcome: among many, one in twenty differs by luck. */
export function leadingOf<Each extends Key>(all: readonly Each[]): Each | undefined {
  const headlines = headlinesOf(all);
  const kin = headlines.filter(
    ({ experiment, metric }) => experiment === headlines[0]?.experiment && metric === headlines[0].metric,
  );
  const largest = kin.filter(({ bytes }) => bytes === kin.at(-1)?.bytes);
  return largest.find(({ variant }) => ORDINARY.includes(variant)) ?? largest[0];
}

export function leadingComparison(session: MeasuredSession): JudgedComparison | undefined {
  const leading = leadingOf(session.comparisons);
  return leading && judged(leading);
}

/** Such as "frame copy at 2.97 MiB". */
export function comparisonLabel({ experiment, variant, metric, bytes }: Comparison): string {
  const size = ['launch', 'dvfs', 'replay'].includes(experiment) ? '' : ` at ${formatBytes(bytes)}`;
  return `${experiment} ${variant}${experiment === 'transfer' ? ` ${metric.replace('-', ' ')}` : ''}${size}`;
}

/** A comparison's two times and its verdict. */
export function comparisonText(comparison: JudgedComparison): string {
  const { presentNs, performanceNs, savingNs, ciLowNs, ciHighNs, verdict } = comparison;
  const figures = `${formatNs(presentNs)} under the present governors and ${formatNs(performanceNs)} under performance`;
  const opening = `${capitalised(comparisonLabel(comparison))} takes ${figures}`;
  if (verdict === 'helps') {
    const change = `${formatNs(savingNs)} (${formatShare(savingNs / presentNs)})`;
    return `${opening}, which saves ${change}, with an interval of ${formatNs(ciLowNs!)} to ${formatNs(ciHighNs!)}.`;
  }
  const outcome = verdict === 'cannot tell' ? 'Cannot tell whether performance helps' : 'Performance does not help';
  return `${opening}. ${outcome}: ${rangeText(savingOf(comparison))}.`;
}

/** Whether the governors matter, and by how much. Null without a comparison. */
export function comparisonAnswer(session: MeasuredSession): string | null {
  const leading = leadingComparison(session);
  return leading ? withRerun(comparisonText(leading), session, leading.verdict === 'cannot tell') : null;
}

function areApart(a: Energy, b: Energy): boolean {
  return a.ciHighJoules !== null && b.ciLowJoules !== null && a.ciHighJoules < b.ciLowJoules;
}

/** What a frame costs in energy on either side. Null where the board has no meter. */
export function energyAnswer({ energy }: MeasuredSession): string | null {
  const present = energy.find(({ governor }) => governor === 'present');
  const pinned = energy.find(({ governor, variant }) => governor === 'performance' && variant === present?.variant);
  if (!present || !pinned) return null;
  let doubt =
    areApart(present, pinned) || areApart(pinned, present) ? '' : '; the noise is too large to tell the two apart';
  if (present.stale || pinned.stale) doubt = '; it seldom changed, so it may be too slow to tell the two apart';
  return (
    `A ${present.variant} frame takes ${formatJoules(present.joulesPerFrame)} under the present governors and ` +
    `${formatJoules(pinned.joulesPerFrame)} under performance, by the meter ${present.meter}${doubt}.`
  );
}
