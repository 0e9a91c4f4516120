// How one configuration stands against the rest, in words and in shades.
import { withControlNames } from '~/core/diagnostics/controls';
import { ranked, verdictOfBest } from '../analysis/answer';
import type { Configuration, Workbench } from '~/core/session/workbench';
import { formatNs } from '~/core/units/format';
import { speedAgainst } from '~/core/units/ratio';

export const FATES: Record<Configuration['fate'], string> = {
  finalist: 'measured again',
  measured: 'measured',
  dropped: 'dropped early',
  'wrong-output': 'wrong output',
  failed: 'failed',
  untried: 'not tried',
};

/** The slowest that each shade stands for, as a multiple of the leader's time. One more shade takes the rest. */
export const SHADE_LIMITS = [1.05, 1.25, 1.5, 2, 4];

/** The leader is the best, or until that is settled the fastest so far. */
export function leaderOf(workbench: Workbench): Configuration | undefined {
  const measured = ranked(workbench);
  return measured.find(({ variant }) => variant === workbench.best?.variant) ?? measured[0];
}

/** The configuration to use is the best if it helps, and else the baseline. */
export function adviceOf({ best, configurations }: Workbench): Configuration | undefined {
  const name = best && verdictOfBest(best) === 'helps' ? best.variant : best?.baseline;
  return configurations.find(({ variant }) => variant === name);
}

export function ratioTo(leader: Configuration | undefined, { medianNs }: Configuration): number | null {
  return medianNs !== null && leader?.medianNs ? medianNs / leader.medianNs : null;
}

export function shadeOf(ratio: number): number {
  return SHADE_LIMITS.filter((limit) => ratio > limit).length;
}

/** Gives its part in the answer, if it has one, and what became of it. */
export function rolesOf({ best }: Workbench, { variant, local, fate, global, globalChange }: Configuration): string {
  const rounded = globalChange === 'rounded' && `rounded up to ${global?.join('x')}`;
  return [variant === best?.variant && 'best', !local && 'driver’s choice', rounded, FATES[fate]]
    .filter(Boolean)
    .join(', ');
}

export function described(workbench: Workbench, leader: Configuration | undefined, each: Configuration): string {
  const { variant, medianNs, reason } = each;
  const ratio = variant === leader?.variant ? null : ratioTo(leader, each);
  const against = ratio !== null && speedAgainst(ratio, `${leader?.variant}`);
  const facts = [medianNs !== null && formatNs(medianNs), against, rolesOf(workbench, each)].filter(Boolean);
  return `${variant}: ${facts.join(', ')}.${reason ? ` ${withControlNames(reason)}` : ''}`;
}
