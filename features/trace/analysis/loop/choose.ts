// Decides which of a sequence's repeats is its main loop, if any is. Each is scored by the time that it is the first to
// explain: what it explains, less what a loop inside it already does. So the frame is the shortest repeat that explains
// most of the loop, and another that scores nearly as well is a second plausible reading.
import type { Calls } from '../calls';
import { firstWhere } from '../numbers';
import { readingOf, type Reading } from './explain';
import { isMainLoop, MANY_ROUNDS } from './main-loop';
import { findRepeats } from './repeats';
import type { Sequence } from './sequences';
import { StepKinds } from './step-kinds';

export interface Choice {
  best: Reading;
  /** A plausible loop inside the best, or round it. */
  other: Reading | null;
}

/** A reading is worth offering from this share of the best one's score up, as one that fails a single measure is. */
export const PLAUSIBLE = 1 / 12;
/** One repeat lies inside another's rounds if its anchor comes this many times as often. */
export const NESTED = 1.5;
/** Time in a loop that launches counts for more than time in one that only moves data. */
const LAUNCHING_WEIGHT = 10;

/** The steps that a reading covers. Its first and last rounds lie partly outside its anchors, by one round in all. */
function stepsOf({ anchors }: Reading): number {
  return (anchors.at(-1)! - anchors[0]!) * (1 + 1 / (anchors.length - 1));
}

/** The share of one reading's steps that lie in another, or within a round of its ends. */
function shareWithin({ anchors: own }: Reading, { anchors }: Reading): number {
  const round = (anchors.at(-1)! - anchors[0]!) / (anchors.length - 1);
  const shared = Math.min(own.at(-1)!, anchors.at(-1)! + round) - Math.max(own[0]!, anchors[0]! - round);
  return Math.max(0, shared) / (own.at(-1)! - own[0]!);
}

function encloses({ anchors: outer }: Reading, { anchors: inner }: Reading): boolean {
  const before = (place: number): number => firstWhere(inner.length, (anchor) => inner[anchor]! >= place);
  return before(outer.at(-1)!) - before(outer[0]!) >= NESTED * (outer.length - 1);
}

/** Whether one repeat only prepares for a later one, as a tuning pass or an upload does. It is then part of start-up. */
function preparesFor(earlier: Reading, later: Reading): boolean {
  if (earlier.isRealWork || later.startNs <= earlier.startNs || later.kernels.length === 0) return false;
  if (encloses(later, earlier) && shareWithin(earlier, later) > 0.5) return false;
  if (later.endNs + (later.endNs - later.startNs) / later.regularRounds < earlier.endNs) return false;
  if (later.regularRounds < MANY_ROUNDS && later.regularNs < earlier.regularNs / 10) return false;
  const addsTo =
    later.commonTokens.size > earlier.commonTokens.size &&
    earlier.kernels.every((token) => later.commonTokens.has(token));
  return later.isRealWork || (addsTo && (earlier.kernels.length > 0 || earlier.sends));
}

function scoreOf(reading: Reading, all: readonly Reading[]): number {
  // Readings of one stretch share its time by their steps, so that a stall cannot decide between them.
  const widest = all.reduce((a, b) => (shareWithin(reading, b) > 0.5 && stepsOf(b) > stepsOf(a) ? b : a), reading);
  const stepNs = widest.steadyNs / stepsOf(widest);
  const inner = all.filter((each) => encloses(reading, each));
  const already = Math.max(0, ...inner.map((each) => each.explained * shareWithin(reading, each)));
  const weight = reading.kernels.length > 0 ? LAUNCHING_WEIGHT : 1;
  return weight * stepNs * stepsOf(reading) * (reading.explained - already);
}

/** Of the anchors of one loop, the best is firm, has the most regular rounds, and takes in the least of the start-up. */
function bestAnchored(reading: Reading, all: readonly Reading[]): Reading {
  const isSameLoop = (each: Reading): boolean =>
    Math.min(shareWithin(each, reading), shareWithin(reading, each)) > 0.5 &&
    !encloses(each, reading) &&
    !encloses(reading, each) &&
    each.explained > reading.explained * (1 - 1 / reading.regularRounds) * 0.9;
  const gain = (a: Reading, b: Reading): number =>
    Number(b.hasFirmAnchor) - Number(a.hasFirmAnchor) ||
    b.regularRounds - a.regularRounds ||
    a.anchors.length - b.anchors.length ||
    stepsOf(a) - stepsOf(b);
  return all.filter(isSameLoop).reduce((a, b) => (gain(a, b) > 0 ? b : a), reading);
}

export function chooseLoop(calls: Calls, sequence: Sequence): Choice | null {
  const kinds = new StepKinds(calls, sequence);
  const all = findRepeats(calls, sequence, kinds).map((repeat) => readingOf(calls, sequence, kinds, repeat));
  const running = all.filter((reading) => !all.some((later) => preparesFor(reading, later)));
  const ranked = running
    .map((reading) => ({ reading, score: scoreOf(reading, running) }))
    .sort((a, b) => b.score - a.score);
  if (!ranked[0]) return null;
  const best = bestAnchored(ranked[0].reading, running);
  if (!isMainLoop(calls, sequence, best, all)) return null;
  const other = ranked.find(
    ({ reading, score }) =>
      score >= PLAUSIBLE * ranked[0]!.score &&
      reading.kernels.length > 0 &&
      reading.waits &&
      Math.min(shareWithin(reading, best), shareWithin(best, reading)) > 0.5 &&
      (encloses(best, reading) || encloses(reading, best)),
  );
  return { best, other: other ? bestAnchored(other.reading, running) : null };
}
