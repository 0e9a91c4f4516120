// Finds the stretches of a sequence that repeat. Each token is tried as an anchor: the steps with that token cut the
// sequence into rounds.
import type { Calls } from '../calls';
import { grouped, indexesWhere, Sample } from '../numbers';
import { isEnqueue, Role } from '../meanings';
import { neededTokens, type Sequence } from './sequences';
import type { StepKinds } from './step-kinds';

export interface Rounds {
  /** The anchors' places in the sequence. A round runs from one anchor to the next. */
  anchors: Int32Array;
  /** The tokens that most rounds have. */
  commonTokens: Set<number>;
}

export interface Repeat extends Rounds {
  /** How many rounds are like the rest, and how long those last. */
  regularRounds: number;
  regularNs: number;
  startNs: number;
  endNs: number;
}

const MIN_ANCHORS = 3;
/** A round is like the rest if it has this share of the needed tokens, and is at most so many times as long. */
const COMMON_SHARE = 0.7;
const LENGTH_FACTOR = 4;
/** With up to three frames in flight, the first two have no earlier one to wait for. */
const PROLOGUE_ROUNDS = 2;
/** The common tokens are taken from so many rounds: spread over all, and at the end, where the loop lies after a tuning pass. */
const SPREAD_ROUNDS = 31;
const LAST_ROUNDS = 7;
/** Bounds on the search, which keep it linear: anchors tried, and passes over the sequence beyond a free allowance. */
const MAX_ANCHORS_TRIED = 64;
const MAX_PASSES = 8;
const FREE_STEPS = 4e6;

interface Pattern {
  commonTokens: Set<number>;
  length: number;
}

function patternOf({ tokens }: Sequence, anchors: Int32Array, rounds: readonly number[]): Pattern {
  const counts = new Map<number, number>();
  const lengths = new Sample();
  for (const round of rounds) {
    const steps = tokens.subarray(anchors[round], anchors[round + 1]);
    lengths.add(steps.length);
    for (const token of new Set(steps)) counts.set(token, (counts.get(token) ?? 0) + 1);
  }
  const commonTokens = new Set([...counts].flatMap(([token, count]) => (2 * count > rounds.length ? [token] : [])));
  return { commonTokens, length: lengths.median() };
}

/** Picks rounds spread over all. A fixed stride could keep step with an occasional call, so there is none. */
function spreadRounds(count: number): number[] {
  if (count <= SPREAD_ROUNDS) return Array.from({ length: count }, (_, round) => round);
  return Array.from({ length: SPREAD_ROUNDS }, (_, at) =>
    Math.floor((count * (at + ((at * at * 0.618) % 1))) / SPREAD_ROUNDS),
  );
}

export function roundsOf(sequence: Sequence, anchors: Int32Array): Rounds {
  return { anchors, commonTokens: patternOf(sequence, anchors, spreadRounds(anchors.length - 1)).commonTokens };
}

/** Frames may vary widely in their number of steps, but one round that dwarfs all the others holds something else. */
function secondLongest(anchors: Int32Array): number {
  let [first, second] = [0, 0];
  for (let at = 1; at < anchors.length; at++) {
    const length = anchors[at]! - anchors[at - 1]!;
    second = Math.max(second, Math.min(first, length));
    first = Math.max(first, length);
  }
  return second;
}

/** The stretch in which time in rounds like the pattern most outweighs time in rounds of something else. */
function bestStretch(
  calls: Calls,
  sequence: Sequence,
  anchors: Int32Array,
  { commonTokens, length }: Pattern,
): Repeat | null {
  const { tokens, steps, examples } = sequence;
  const needed = neededTokens(calls, sequence, commonTokens);
  const isNeeded = Uint8Array.from(examples, (_, token) => Number(needed.has(token)));
  const isExtra = Uint8Array.from(examples, (call, token) =>
    Number(!commonTokens.has(token) && (isEnqueue(calls.roles[call]!) || commonTokens.size === 1)),
  );
  const mostExtra = commonTokens.size === 1 ? 0 : Math.max(2, commonTokens.size / 2);
  // So many tokens seldom come together by chance, so a round with all of them is a frame, whatever else it does.
  const isRich = needed.size > 2;
  const eventWait = [...needed].find((token) => calls.roles[examples[token]!] === Role.wait);
  const longest = secondLongest(anchors);
  const seenIn = new Int32Array(examples.length).fill(-1);
  const timeAt = (anchor: number): number => calls.startNs(steps[anchors[anchor]!]!);
  const run = { first: 0, last: 0, gainNs: 0, regularRounds: 0, regularNs: 0 };
  const best = { ...run };
  for (let round = 0; round < anchors.length - 1; round++) {
    const from = anchors[round]!;
    const to = anchors[round + 1]!;
    let shared = 0;
    let extra = 0;
    for (let at = from; at < to; at++) {
      const token = tokens[at]!;
      if (seenIn[token] === round) continue;
      seenIn[token] = round;
      shared += isNeeded[token]!;
      extra += isExtra[token]!;
    }
    if (round < PROLOGUE_ROUNDS && eventWait !== undefined && seenIn[eventWait] !== round) shared++;
    const ns = timeAt(round + 1) - timeAt(round) + 1;
    const limit = extra === 0 || (isRich && shared === needed.size) ? longest : length;
    if (shared < COMMON_SHARE * needed.size || to - from > LENGTH_FACTOR * limit + 8) {
      run.gainNs -= ns;
    } else if (extra <= mostExtra) {
      if (run.gainNs <= 0) Object.assign(run, { first: round, gainNs: 0, regularRounds: 0, regularNs: 0 });
      run.last = round + 1;
      run.gainNs += ns;
      run.regularNs += ns;
      run.regularRounds++;
      if (run.gainNs <= best.gainNs) continue;
      best.first = run.first;
      best.last = run.last;
      best.gainNs = run.gainNs;
      best.regularNs = run.regularNs;
      best.regularRounds = run.regularRounds;
    }
  }
  const { regularRounds, regularNs } = best;
  if (regularRounds < MIN_ANCHORS - 1) return null;
  const isFrame = (round: number): boolean => {
    if (!isRich || round < 0 || round + 1 >= anchors.length) return false;
    const own = tokens.subarray(anchors[round], anchors[round + 1]);
    return own.length <= LENGTH_FACTOR * longest + 8 && [...needed].every((token) => own.includes(token));
  };
  const [first, last] = [best.first - Number(isFrame(best.first - 1)), best.last + Number(isFrame(best.last))];
  return {
    anchors: anchors.subarray(first, last + 1),
    commonTokens,
    regularRounds,
    regularNs,
    startNs: timeAt(first),
    endNs: timeAt(last),
  };
}

/** Lists the places of each token and of each kind of step and, where it comes several times running, the first of each run. The widest come first. */
function anchorsToTry(calls: Calls, { tokens, steps, examples }: Sequence, kinds: StepKinds): Int32Array[] {
  const spanNs = (anchors: Int32Array): number =>
    calls.startNs(steps[anchors.at(-1)!]!) - calls.startNs(steps[anchors[0]!]!);
  const tried: Int32Array[] = [];
  const ofTokens = grouped(tokens.length, examples.length, (at) => tokens[at]!);
  // A kind with most of its token's steps would cut much as the token does.
  const isMinor = kinds.list.map(
    ({ token, steps }) => steps >= MIN_ANCHORS && 2 * steps <= ofTokens[token]!.length + 2,
  );
  const ofKinds = isMinor.includes(true)
    ? grouped(tokens.length, isMinor.length, (at) => (isMinor[kinds.of(at)] ? kinds.of(at) : -1))
    : [];
  const all = [...ofTokens, ...ofKinds].filter(({ length }) => length >= MIN_ANCHORS);
  for (const places of all.sort((a, b) => spanNs(b) - spanNs(a))) {
    if (tried.length >= MAX_ANCHORS_TRIED) break;
    const keepsStep = (other: Int32Array): boolean =>
      other.length === places.length &&
      [0, places.length >> 1, places.length - 2].every(
        (at) => other[at]! < places[at + 1]! && places[at]! < other[at + 1]!,
      );
    if (tried.some(keepsStep)) continue;
    tried.push(places);
    const starts = indexesWhere(places.length, (at) => at === 0 || places[at - 1]! + 1 !== places[at]);
    if (starts.length >= MIN_ANCHORS && starts.length < places.length) tried.push(starts.map((at) => places[at]!));
  }
  return tried;
}

export function findRepeats(calls: Calls, sequence: Sequence, kinds: StepKinds): Repeat[] {
  const repeats: Repeat[] = [];
  let allowance = MAX_PASSES * sequence.tokens.length + FREE_STEPS;
  for (const anchors of anchorsToTry(calls, sequence, kinds)) {
    const rounds = anchors.length - 1;
    const overall = patternOf(sequence, anchors, spreadRounds(rounds));
    const lastRounds = spreadRounds(Math.min(rounds, LAST_ROUNDS)).map((back) => rounds - 1 - back);
    const final = patternOf(sequence, anchors, lastRounds);
    const differs =
      final.commonTokens.size !== overall.commonTokens.size ||
      [...final.commonTokens].some((token) => !overall.commonTokens.has(token));
    for (const pattern of differs ? [overall, final] : [overall]) {
      if (![...pattern.commonTokens].some((token) => isEnqueue(calls.roles[sequence.examples[token]!]!))) continue;
      const repeat = bestStretch(calls, sequence, anchors, pattern);
      if (repeat) repeats.push(repeat);
      allowance -= anchors.at(-1)! - anchors[0]!;
    }
    if (allowance < 0) break;
  }
  return repeats;
}
