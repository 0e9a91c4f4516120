// How much sampling a cell gets.
import type { RunSettings } from '~/core/session/schema';
import { MIN_ROUNDS } from '~/core/stats/estimate';
import type { Stage } from '../experiment/stage';

export interface Effort {
  /** A burst holds as many runs as fit in this. */
  sliceNs: number;
  /** A cell that has enough rounds for an interval stops at this, precise or not. */
  softNs: number;
  /** The most that a cell may take to gather the rounds for an interval. */
  hardNs: number;
  /** `softNs` holds from this many rounds on. */
  leastRounds: number;
  maxRounds: number;
  /** Whether a stage ends as soon as all its cells are precise. */
  stopsWhenPrecise: boolean;
  /** The most that a stage may take beyond all that, for a comparison that cannot be told. */
  furtherNs: number;
  /** Whether that further time also goes to cells that are already precise. */
  refines: boolean;
  warmUps: number;
}

const MS = 1e6;
const MIB = 2 ** 20;
/** A round of a comparison also waits for the clocks to settle, so there are fewer. */
const FULL = { sliceNs: 3 * MS, softNs: 50 * MS, hardNs: 2700 * MS, maxRounds: 60, comparedRounds: 12 };
const QUICK = { sliceNs: 1 * MS, softNs: 15 * MS, hardNs: 300 * MS, maxRounds: 20, comparedRounds: 9 };
/** What happens once may need a new worker each time, which the cell's own time does not count. */
const ONCE = { hardNs: { full: 300 * MS, quick: 70 * MS }, maxRounds: 15 };
/** A comparison of governors has one such stage, and any other run has one for each experiment. */
const FURTHER_NS = { full: 5000 * MS, quick: 1000 * MS };
const FURTHER_COMPARED_NS = { full: 15_000 * MS, quick: 3000 * MS };

/** The share of `hardNs` that a cell may spend even if it cannot reach an interval. */
const HOPELESS_SHARE = 0.4;

/** Past the largest cache, and past the largest block that glibc recycles, a run leaves nothing for the next. */
function warmUpsFor(stage: Stage): number {
  return stage.kind === 'repeated' && (stage.bytes <= 32 * MIB || stage.breakdown) ? 1 : 0;
}

export function effortFor(stage: Stage, settings: Pick<RunSettings, 'quick' | 'governor' | 'effort'>): Effort {
  const { quick, governor, effort = 1 } = settings;
  const { sliceNs, softNs, hardNs, maxRounds, comparedRounds } = quick ? QUICK : FULL;
  const { kind, timeFactor = 1 } = stage;
  const pace = quick ? 'quick' : 'full';
  const rounds = kind === 'repeated' ? maxRounds : (stage.rounds ?? ONCE.maxRounds);
  const isLong = 'lengthNs' in stage;
  return {
    sliceNs: sliceNs * timeFactor,
    softNs: isLong ? Infinity : softNs * timeFactor * effort,
    hardNs: isLong ? Infinity : (kind === 'once' ? ONCE.hardNs[pace] : hardNs) * timeFactor * effort,
    leastRounds: MIN_ROUNDS * effort,
    maxRounds: (governor === 'compare' ? Math.min(rounds, comparedRounds) : rounds) * effort,
    stopsWhenPrecise: effort === 1,
    furtherNs: (governor === 'compare' ? FURTHER_COMPARED_NS : FURTHER_NS)[pace] * effort,
    refines: !quick,
    warmUps: warmUpsFor(stage),
  };
}

/** Whether a cell that has had these rounds in this time gets another. */
export function allowsRound(
  { softNs, hardNs, leastRounds, maxRounds }: Effort,
  rounds: number,
  spentNs: number,
): boolean {
  if (rounds >= maxRounds) return false;
  if (rounds >= MIN_ROUNDS) return spentNs < (rounds < leastRounds ? hardNs : softNs);
  // A cell that cannot reach an interval in time gives up early, and does not fall just short of one.
  return spentNs < hardNs * Math.max(rounds / MIN_ROUNDS, HOPELESS_SHARE);
}

/** A rough guess at a cell's time, in which each round goes over its memory once. Nothing that is measured depends on it. */
export function expectedNs(stage: Stage, { softNs, hardNs, leastRounds, maxRounds }: Effort, nsPerByte = 1): number {
  if ('lengthNs' in stage) return stage.lengthNs * maxRounds;
  return Math.min(Math.max(softNs, stage.bytes * leastRounds * nsPerByte), hardNs);
}
