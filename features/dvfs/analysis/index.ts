// Whether the clock ramps, holds or throttles, told from the time of a kernel that depends on nothing else.
import type { Result, MeasuredSession } from '~/core/session/schema';
import type { Row, Tables } from '~/core/session/tables';
import { isFaster } from '~/core/stats/estimate';
import { formatNs } from '~/core/units/format';
import { burstsOf, type ResultKey } from '~/core/results/samples';
import { resultsOf } from '~/core/results/select';
import { formatSpeed } from '~/core/units/ratio';

/** A launch must take this much longer before the clock is blamed. Few governors have smaller steps to fall by. */
export const SLOWDOWN = 1.15;

export interface DvfsVerdict {
  /** Throttling outranks ramping; `reason` names both. */
  verdict: 'ramping' | 'steady' | 'throttling';
  reason: string;
}

export function dvfsResult(session: MeasuredSession, variant: string, metric: string): Result | undefined {
  return resultsOf(session, { experiment: 'dvfs', variant, metric })[0];
}

function slower(slow: Result, fast: Result): string {
  return formatSpeed(slow.medianNs / fast.medianNs);
}

type Observation = { found: boolean; clause: string } | null;

function ramping(session: MeasuredSession): Observation {
  const [ramp, early, settled] = ['ramp', 'early', 'settled'].map((metric) => dvfsResult(session, 'from-idle', metric));
  if (!ramp || !early || !settled || ramp.ciLowNs === null) return null;
  if (ramp.ciLowNs > 0) {
    const clause = `after idle a launch is ${slower(early, settled)}, and needs ${formatNs(ramp.medianNs)} of work to settle at ${formatNs(settled.medianNs)}`;
    return { found: true, clause };
  }
  const clause =
    ramp.medianNs > 0
      ? 'launches start slowly after idle in some rounds only'
      : 'launches reach their speed at once after idle';
  return { found: false, clause };
}

function throttling(session: MeasuredSession): Observation {
  const [late, best] = ['late', 'best'].map((metric) => dvfsResult(session, 'sustained', metric));
  if (!late || !best) return null;
  const load = `${formatNs(Number(late.conditions.sustainNs))} of full load`;
  if (late.medianNs >= SLOWDOWN * best.medianNs)
    return { found: true, clause: `after ${load} a launch is ${slower(late, best)}` };
  return late.marks.includes('throttled')
    ? { found: true, clause: `the board reports throttling during ${load}, although launches kept their speed` }
    : { found: false, clause: `launches keep their speed through ${load}` };
}

/** A light load may never wake the governor at all. */
function pacing(session: MeasuredSession): string[] {
  const [paced, busy] = ['paced', 'from-idle'].map((variant) => dvfsResult(session, variant, 'settled'));
  if (!paced || !busy || !isFaster(busy, paced) || paced.medianNs < SLOWDOWN * busy.medianNs) return [];
  const rate = Math.round(1e9 / Number(paced.conditions.periodNs));
  return [
    `at ${rate} frames a second one takes ${formatNs(paced.medianNs)}, ${slower(paced, busy)}, from a low clock or from waking up`,
  ];
}

const OPENINGS: Record<DvfsVerdict['verdict'], string> = {
  ramping: 'The clock is ramping',
  steady: 'The clock is steady under load',
  throttling: 'The device is throttling',
};

/**
 * The session must hold only one side of a governor comparison.
 * The verdict is null unless `from-idle` has an interval or `sustained` throttled, since nothing else shows a steady clock.
 */
export function dvfsVerdict(session: MeasuredSession): DvfsVerdict | null {
  const [ramp, heat] = [ramping(session), throttling(session)];
  if (!ramp && !heat?.found) return null;
  const verdict = heat?.found ? 'throttling' : ramp?.found ? 'ramping' : 'steady';
  const clauses = [ramp?.clause ?? 'a ramp was not looked for', heat?.clause ?? 'throttling was not looked for'];
  if (verdict === 'throttling') clauses.reverse();
  return { verdict, reason: `${OPENINGS[verdict]}: ${[...clauses, ...pacing(session)].join('; ')}.` };
}

/** The verdict, or what there is to say without one. Null without results. */
export function dvfsAnswer(session: MeasuredSession): string | null {
  const [settled] = resultsOf(session, { experiment: 'dvfs', metric: 'settled' });
  if (!settled) return null;
  const known = throttling(session)?.clause ?? `a ${settled.variant} launch settles at ${formatNs(settled.medianNs)}`;
  const partial = `There is no verdict, which needs six rounds of from-idle; ${known}.`;
  return dvfsVerdict(session)?.reason ?? partial;
}

/** One round of a variant. Times run from its first launch, so that rounds can be laid over each other. */
export interface Episode {
  launches: { timeNs: number; ns: number }[];
  /** The board's readings from just before the first launch to just after the last. */
  clocks: Row<'clocks'>[];
}

const CLOCK_MARGIN_NS = 100e6;

/** Each round's launches, for the cell of a `dvfs` result. */
export function dvfsEpisodes(tables: Tables, key: ResultKey): Episode[] {
  return burstsOf(tables, key).flatMap(({ burst }) => {
    const launches = tables.launches.filter((row) => row.burst === burst);
    const [first, last] = [launches[0], launches.at(-1)];
    if (!first || !last) return [];
    const clocks = tables.clocks
      .filter(({ timeNs }) => timeNs >= first.timeNs - CLOCK_MARGIN_NS && timeNs <= last.timeNs + last.ns)
      .map((row) => ({ ...row, timeNs: row.timeNs - first.timeNs }));
    return [{ launches: launches.map(({ timeNs, ns }) => ({ timeNs: timeNs - first.timeNs, ns })), clocks }];
  });
}
