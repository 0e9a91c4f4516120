// What the rules of a device run share: only intervals rank two ways, and only under the user's own governors.
import { underMode } from '~/features/governor/analysis';
import { resultOf, resultsOf, sizesOf } from '~/core/results/select';
import type { MeasuredSession } from '~/core/session/schema';
import type { Estimate } from '~/core/stats/estimate';
import { savingBetween, verdictBetween } from '~/core/stats/verdict';
import { listed } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import type { Saving } from '../finding';
import type { Judgement, SessionRule } from '../rule';

export function deviceRule(name: string, judge: (session: MeasuredSession) => Judgement): SessionRule {
  return { name, judge: (session) => (session.trace ? null : judge(underMode(session, 'present'))) };
}

export function isRanked({ ciLowNs, ciHighNs }: Estimate): boolean {
  return ciLowNs !== null && ciHighNs !== null;
}

/** Whether one is faster than the other beyond noise, and by enough to be worth a change. */
export function beats(one: Estimate, other: Estimate): boolean {
  return verdictBetween(other, one) === 'helps';
}

/** Gives null unless `better` beats `usual`. The range runs between the far ends of the two intervals. */
export function savingOver(usual: Estimate, better: Estimate): Saving | null {
  if (!beats(better, usual)) return null;
  const { medianNs, ciLowNs, ciHighNs } = savingBetween(usual, better);
  return { ns: medianNs, lowNs: ciLowNs!, highNs: ciHighNs! };
}

export function isUndecided({ usual, alternative }: Pick<Pair, 'usual' | 'alternative'>): boolean {
  return verdictBetween(usual, alternative) === 'cannot tell';
}

/** Lists a change that was not shown to help: under "cannot tell" if any of these pairs is undecided. */
export function checkedBy(pairs: readonly Pick<Pair, 'usual' | 'alternative'>[], reason: string): Judgement {
  return pairs.some(isUndecided) ? { reason, unjudged: true, cause: 'noise' } : { reason };
}

/** Names the sizes at which `change` could not be judged, if there are any. */
export function undecidedSizes(change: string, pairs: readonly Pair[]): string[] {
  const sizes = pairs.filter(isUndecided).map(({ bytes }) => formatBytes(bytes));
  return sizes.length > 0 ? [`Cannot tell whether ${change} helps at ${listed(sizes)}.`] : [];
}

export interface Pair {
  bytes: number;
  usual: Estimate;
  alternative: Estimate;
}

/** Two variants at each size where both have all of `metrics`, which are added up. Ascending. */
export function pairsOf(
  session: MeasuredSession,
  experiment: string,
  variants: [string, string],
  metrics = ['total'],
): Pair[] {
  return sizesOf(resultsOf(session, { experiment })).flatMap((bytes) => {
    const [usual, alternative] = variants.map((variant) => {
      const parts = metrics.flatMap((metric) => resultOf(session, { experiment, variant, metric, bytes }) ?? []);
      const sum = (key: keyof Estimate): number => parts.reduce((ns, part) => ns + (part[key] ?? 0), 0);
      const [ciLowNs = null, ciHighNs = null] = parts.every(isRanked) ? [sum('ciLowNs'), sum('ciHighNs')] : [];
      return parts.length === metrics.length ? { medianNs: sum('medianNs'), ciLowNs, ciHighNs } : null;
    });
    return usual && alternative ? [{ bytes, usual, alternative }] : [];
  });
}
