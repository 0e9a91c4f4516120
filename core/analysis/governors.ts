// What a governor comparison found.
import type { Arm, Comparison, Energy, Session } from '../session/schema';
import { formatBytes, formatJoules, formatNs, formatShare } from '../units/format';

export function isComparison(session: Session): boolean {
  return session.settings.governor === 'compare';
}

/** One side of a comparison as a session of its own, which every view and answer can take. Others pass unchanged. */
export function armOf(session: Session, arm: Arm): Session {
  if (!isComparison(session)) return session;
  return {
    ...session,
    results: session.results.filter(({ conditions }) => conditions.governor === arm),
    skipped: session.skipped.filter(({ governor }) => governor === arm),
  };
}

/** What performance does to a cell. Only the interval can call it faster or slower. */
export function effectOf({
  ciLowNs,
  ciHighNs,
}: Comparison): 'faster' | 'slower' | 'no clear change' | 'too few rounds' {
  if (ciLowNs === null || ciHighNs === null) return 'too few rounds';
  if (ciLowNs > 0) return 'faster';
  return ciHighNs < 0 ? 'slower' : 'no clear change';
}

/** Each experiment's figures of most interest, the weightiest first. The other metrics are parts of these. */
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

export function headlineComparisons(session: Session): Comparison[] {
  return HEADLINES.flatMap(([experiment, metric]) =>
    session.comparisons.filter((each) => each.experiment === experiment && each.metric === metric),
  );
}

/** The variants that stand for an ordinary program. */
const ORDINARY = ['copy', 'paced', 'finish-each', 'default'];

/** The cell is chosen by name and never by its outcome: among many, one in twenty differs by luck. */
export function leadingComparison(session: Session): Comparison | undefined {
  const headlines = headlineComparisons(session);
  const kin = headlines.filter(
    ({ experiment, metric }) => experiment === headlines[0]?.experiment && metric === headlines[0].metric,
  );
  const largest = kin.filter(({ bytes }) => bytes === kin.at(-1)?.bytes);
  return largest.find(({ variant }) => ORDINARY.includes(variant)) ?? largest[0];
}

/** Such as "frame copy at 2.97 MiB". */
export function comparisonLabel({ experiment, variant, metric, bytes }: Comparison): string {
  const size = experiment === 'launch' || experiment === 'dvfs' ? '' : ` at ${formatBytes(bytes)}`;
  return `${experiment} ${variant}${experiment === 'transfer' ? ` ${metric}` : ''}${size}`;
}

/** Whether the governors matter, and by how much. Null without a comparison. */
export function comparisonAnswer(session: Session): string | null {
  const leading = leadingComparison(session);
  if (!leading) return null;
  const { presentNs, performanceNs, savingNs, ciLowNs, ciHighNs } = leading;
  const figures = `${formatNs(presentNs)} under the present governors and ${formatNs(performanceNs)} under performance`;
  const opening = `${comparisonLabel(leading).replace(/^./, (letter) => letter.toUpperCase())} takes ${figures}`;
  if (ciLowNs === null || ciHighNs === null) return `${opening}, with too few rounds to tell them apart.`;
  const effect = effectOf(leading);
  if (effect === 'no clear change')
    return `${opening}: no clear difference, and a saving of at most ${formatNs(ciHighNs)}.`;
  const [least, most] = effect === 'faster' ? [ciLowNs, ciHighNs] : [-ciHighNs, -ciLowNs];
  const change = `${formatNs(Math.abs(savingNs))} (${formatShare(Math.abs(savingNs) / presentNs)})`;
  return `${opening}, which ${effect === 'faster' ? 'saves' : 'costs'} ${change}, with an interval of ${formatNs(least)} to ${formatNs(most)}.`;
}

function areApart(a: Energy, b: Energy): boolean {
  return a.ciHighJoules !== null && b.ciLowJoules !== null && a.ciHighJoules < b.ciLowJoules;
}

/** What a frame costs in energy on either side. Null where the board has no meter. */
export function energyAnswer({ energy }: Session): string | null {
  const present = energy.find(({ governor }) => governor === 'present');
  const pinned = energy.find(({ governor, variant }) => governor === 'performance' && variant === present?.variant);
  if (!present || !pinned) return null;
  let doubt = areApart(present, pinned) || areApart(pinned, present) ? '' : '; the two are too close to tell apart';
  if (present.stale || pinned.stale) doubt = '; it seldom changed, so it may be too slow to tell the two apart';
  return (
    `A ${present.variant} frame takes ${formatJoules(present.joulesPerFrame)} under the present governors and ` +
    `${formatJoules(pinned.joulesPerFrame)} under performance, by the meter ${present.meter}${doubt}.`
  );
}
