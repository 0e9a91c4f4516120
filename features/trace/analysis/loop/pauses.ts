// A frame may be many like steps and then the host's own work or sleep. Only time shows where such a frame ends.
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '../calls';
import { descheduledIn, gapBefore } from '../host/gaps';
import { Role } from '../meanings';
import { indexesWhere, Sample } from '../numbers';
import type { Cuts } from './cut';
import type { Reading } from './explain';
import type { Sequence } from './sequences';

/** Rounds that are joined into frames at the host's pauses. */
export interface Joined {
  cuts: Cuts;
  /** How much of the loop the rounds explain by themselves, from 0 to 1. */
  explained: number;
}

/** A pause outlasts so many rounds, and so many times the longest gap between the calls of a usual one. */
const PAUSE_ROUNDS = 2;
const PAUSE_GAPS = 8;
/** A shorter gap may be an interrupt, a page fault or another thread's turn, since Linux's least time slice is 0.75 ms. */
const LEAST_PAUSE_NS = 750_000;
/** Pauses are of one sort if their lengths are within this factor. */
const ALIKE = 4;
const MIN_PAUSES = 3;
/** Without a period it takes so many pauses, and nine in ten frames must be within this factor of the median. */
const MANY_PAUSES = 6;
const UNEVEN = 3;
/** A period is tried for each pair among so many of the first pauses. */
const PAUSES_PAIRED = 48;
/** Stalls at random may be taken for a period in at most this share of traces. */
const CHANCE = 0.01;
/** The share of time outside pauses is raised to this power. The less a round is like a frame, the less it takes to join them. */
const DOUBT = { whole: 0.5, partial: 1, step: 8 };

/** The time between two steps for which their thread was kept off its core, or NONE if that was not read. */
function descheduledNs({ tables }: Calls, fromCall: number, toCall: number): number {
  let ns = NONE;
  for (let call = fromCall + 1; call <= toCall; call++) {
    const gap = tables.calls.thread[call] === tables.calls.thread[toCall] ? gapBefore(tables, call) : null;
    if (gap) ns = Math.max(0, ns) + gap.descheduledNs + (call < toCall ? descheduledIn(tables, call) : 0);
  }
  return ns;
}

/** The step after a round's longest stretch outside calls, which may be the next round's first. A spin is a wait. */
function afterLongestGap(calls: Calls, { steps }: Sequence, cuts: Cuts, round: number): number {
  let [place, longestNs] = [NONE, 0];
  for (let at = cuts[round]! + 1; at <= cuts[round + 1]! && at < steps.length; at++) {
    const ns = calls.startNs(steps[at]!) - calls.endNs(steps[at - 1]!);
    if (ns <= longestNs || calls.roles[steps[at]!] === Role.poll) continue;
    place = at;
    longestNs = ns;
  }
  return place;
}

/** The rounds that end frames of the shortest period that the pauses keep. A busy machine adds pauses, but removes none. */
function periodicEnds(paused: Int32Array, rounds: number): number[] | null {
  const isPaused = new Uint8Array(rounds);
  for (const round of paused) isPaused[round] = 1;
  const keeps = (first: number, period: number): boolean => {
    let [hits, misses] = [0, 0];
    for (let round = first; round < rounds - 1 && misses <= 1 + hits / 8; round += period) {
      if (isPaused[round]) hits++;
      else misses++;
    }
    if (hits < MIN_PAUSES || misses > hits / 8 || first > 2 * period) return false;
    // There are about so many periods and phases up to this one, and each could have been hit by chance.
    return (paused.length / rounds) ** (hits - misses) * period ** 2 < CHANCE;
  };
  let best = { first: NONE, period: Infinity };
  const early = paused.subarray(0, PAUSES_PAIRED);
  for (const first of early) {
    const next = early.find((each) => each > first + 1 && each - first < best.period && keeps(first, each - first));
    if (next !== undefined) best = { first, period: next - first };
  }
  const { first, period } = best;
  if (first === NONE) return null;
  return Array.from({ length: Math.floor((rounds - 1 - first) / period) + 1 }, (_, at) => first + at * period);
}

function spacingOf(ends: ArrayLike<number>): Sample {
  const spacing = new Sample();
  for (let at = 1; at < ends.length; at++) spacing.add(ends[at]! - ends[at - 1]!);
  return spacing;
}

/** Cuts after each of the rounds `ends`. What lies before the first and after the last is a frame if it is long enough. */
function cutsAfter(calls: Calls, cuts: Cuts, ends: number[], isPeriodic: boolean): Cuts {
  const rounds = cuts.length - 1;
  const spacing = spacingOf(ends);
  const least = spacing.quantile(0);
  const edges = ends.map((round) => round + 1);
  // The pause may fall anywhere in a frame, and a whole run shows where the first one begins.
  if (isPeriodic && rounds % least === 0 && !calls.beginsMidway && !calls.endsMidway)
    return cuts.filter((_, round) => round % least === 0);
  if (edges[0]! >= least && !calls.beginsMidway) edges.unshift(isPeriodic ? edges[0]! - least : 0);
  if (rounds - edges.at(-1)! >= least && !calls.endsMidway) edges.push(rounds);
  return Int32Array.from(edges, (round) => cuts[round]!);
}

export function joinAtPauses(calls: Calls, sequence: Sequence, cuts: Cuts, shape: Reading['shape']): Joined | null {
  const { steps } = sequence;
  const rounds = cuts.length - 1;
  const gapsNs = new Float32Array(Math.max(0, rounds));
  const [lengths, gaps] = [new Sample(), new Sample()];
  for (let round = 0; round < rounds - 1; round++) {
    const at = afterLongestGap(calls, sequence, cuts, round);
    if (at !== NONE) gapsNs[round] = calls.startNs(steps[at]!) - calls.endNs(steps[at - 1]!);
    lengths.add(calls.startNs(steps[cuts[round + 1]!]!) - calls.startNs(steps[cuts[round]!]!));
    gaps.add(gapsNs[round]!);
  }
  // Up to half of the rounds may hold a pause, so the lower quartile is of those that do not.
  const roundNs = lengths.quantile(0.25);
  const leastNs = Math.max(LEAST_PAUSE_NS, PAUSE_ROUNDS * roundNs, PAUSE_GAPS * gaps.quantile(0.25));
  const paused = indexesWhere(rounds, (round) => gapsNs[round]! > leastNs);
  if (paused.length < MIN_PAUSES) return null;
  const unpausedShare = (ends: number[]): number => {
    const pauses = new Sample();
    for (const round of ends) pauses.add(gapsNs[round]!);
    return roundNs / (roundNs + (pauses.median() * ends.length) / rounds);
  };

  // Short stalls can hide the period of long pauses, so they are dropped step by step until one shows.
  let periodic: number[] | null = null;
  for (let [long, ns] = [paused, leastNs]; !periodic && long.length >= MIN_PAUSES; ns *= 2) {
    periodic = periodicEnds(long, rounds);
    long = long.filter((round) => gapsNs[round]! > 2 * ns);
  }
  if (periodic)
    return { cuts: cutsAfter(calls, cuts, periodic, true), explained: unpausedShare(periodic) ** DOUBT[shape] };

  // Frames of varying numbers of steps have no period, so each pause must be known to be the program's own.
  if (calls.header.scheduling !== 'exact') return null;
  const ownPauses = new Sample();
  for (const round of paused) {
    const at = afterLongestGap(calls, sequence, cuts, round);
    const offNs = descheduledNs(calls, steps[at - 1]!, steps[at]!);
    gapsNs[round] = offNs === NONE ? 0 : gapsNs[round]! - offNs;
    if (gapsNs[round]! > leastNs) ownPauses.add(gapsNs[round]!);
  }
  const ownFromNs = Math.max(leastNs, ownPauses.quantile(0.75) / ALIKE);
  const own = [...paused].filter((round) => gapsNs[round]! > ownFromNs);
  const spacing = spacingOf(own);
  if (own.length < MANY_PAUSES || spacing.median() < 2 || spacing.quantile(0.9) > UNEVEN * spacing.median())
    return null;
  const explained = unpausedShare(own) ** Math.min(1, DOUBT[shape]);
  return explained < 0.5 ? { cuts: cutsAfter(calls, cuts, own, false), explained } : null;
}
