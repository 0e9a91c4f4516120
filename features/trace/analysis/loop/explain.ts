// How much of a loop is explained by saying that each of its rounds is a frame like the usual one.
import type { Calls } from '../calls';
import { Sample } from '../numbers';
import type { Repeat } from './repeats';
import { neededTokens, type Sequence } from './sequences';
import type { StepKind, StepKinds } from './step-kinds';

/** A repeat, read as the program's frames. */
export interface Reading extends Repeat {
  /** The tokens of the kernels that a usual round launches. */
  kernels: number[];
  /** Its anchor is a step that no frame can do without. */
  hasFirmAnchor: boolean;
  waits: boolean;
  sends: boolean;
  /** It launches, and moves data to or from the host: the mark of real work, as against tuning or a benchmark. */
  isRealWork: boolean;
  /** A round takes bulk data in and gives a result back, or moves bulk data one way, or moves none, as a mere step does. */
  shape: 'whole' | 'partial' | 'step';
  /** The rounds' time, were the slowest few like the rest. */
  steadyNs: number;
  /** This is 1 if every round does all that the loop does, and nears 0 as more is left to a few of them. */
  explained: number;
}

/** A kind of step is usual if clearly more than every other round has it. */
const USUAL_SHARE = 0.6;
/** Cutting every other frame in two leaves each command in two thirds of the rounds, so a common one is in clearly more. */
const COMMON_SHARE = 0.75;
/** No one measure leaves less than this, so that a reading which fails only one is still worth offering. */
const LEAST_SHARE = 1 / 8;
/** Time alone takes no more than a tenth from a whole frame: a long kernel in a few of them is a stutter. */
const LEAST_TIME_SHARE_OF_WHOLE = 0.9;
/** Real frames may vary in their number of commands without limit, so that takes away at most half. */
const LEAST_EVENNESS = 0.5;

interface Tally {
  kind: StepKind;
  steps: number;
  rounds: number;
}

function shareIn(usual: readonly Tally[], all: readonly Tally[], amount: (kind: StepKind) => number): number {
  const [part, whole] = [usual, all].map((each) =>
    each.reduce((sum, { kind, steps }) => sum + steps * amount(kind), 0),
  );
  return whole! > 0 ? Math.max(LEAST_SHARE, part! / whole!) : 1;
}

/** The share of the rounds that launch no rare kernel, and the share of the time that rounds of their length account for. */
function plainShares(
  kinds: StepKinds,
  anchors: Int32Array,
  isRare: Uint8Array,
  lengthNs: (round: number) => number,
): [rounds: number, time: number] {
  if (!isRare.includes(1)) return [1, 1];
  const [plain, others] = [new Sample(), new Sample()];
  const rounds = anchors.length - 1;
  for (let round = 0; round < rounds; round++) {
    let at = anchors[round]!;
    while (at < anchors[round + 1]! && !isRare[kinds.of(at)]) at++;
    (at === anchors[round + 1] ? plain : others).add(lengthNs(round));
  }
  const plainNs = rounds * plain.median();
  const excessNs = others.count * Math.max(0, others.median() - plain.median());
  return [Math.max(LEAST_SHARE, plain.count / rounds), Math.max(LEAST_SHARE ** 2, plainNs / (plainNs + excessNs || 1))];
}

export function readingOf(calls: Calls, sequence: Sequence, kinds: StepKinds, repeat: Repeat): Reading {
  const { steps, tokens } = sequence;
  const { anchors } = repeat;
  const rounds = anchors.length - 1;
  const lengthNs = (round: number): number =>
    calls.startNs(steps[anchors[round + 1]!]!) - calls.startNs(steps[anchors[round]!]!);
  const [stepCounts, roundCounts, seenIn] = [0, 0, -1].map((value) => new Int32Array(kinds.list.length).fill(value));
  const isCommand = Uint8Array.from(kinds.list, (kind) => Number(kind.isCommand));
  const [lengths, commandCounts] = [new Sample(), new Sample()];
  for (let round = 0; round < rounds; round++) {
    let commands = 0;
    for (let at = anchors[round]!, end = anchors[round + 1]!; at < end; at++) {
      const kind = kinds.of(at);
      stepCounts![kind]!++;
      commands += isCommand[kind]!;
      if (seenIn![kind] !== round) roundCounts![kind]!++;
      seenIn![kind] = round;
    }
    lengths.add(lengthNs(round));
    commandCounts.add(commands);
  }

  // What only one round does, such as the first one's setting up, is no part of the loop.
  const tallies = kinds.list.map((kind, at) => ({ kind, steps: stepCounts![at]!, rounds: roundCounts![at]! }));
  const all = tallies.filter((tally) => tally.rounds > 1);
  const isUsual = (tally: Tally): boolean => tally.rounds >= USUAL_SHARE * rounds;
  const usual = all.filter(isUsual);
  const has = (test: (kind: StepKind) => boolean, among = usual): boolean => among.some(({ kind }) => test(kind));
  const [sends, fetches] = [has((kind) => kind.sends), has((kind) => kind.fetches)];
  const kernels = usual.flatMap(({ kind }) => (kind.launches ? [kind.token] : []));
  const isWhole = kernels.length > 0 && fetches && has((kind) => kind.sends && kind.bulkBytes > 0);

  const isRare = Uint8Array.from(tallies, (each) => Number(each.kind.launches && each.rounds > 1 && !isUsual(each)));
  const [plainRounds, plainTime] = plainShares(kinds, anchors, isRare, lengthNs);
  const work = shareIn(usual, all, (kind) => Number(kind.isCommand)) * shareIn(usual, all, (kind) => kind.bulkBytes);
  const lacks = (['launches', 'fetches', 'waits', 'submits'] as const).filter(
    (act) => has((kind) => kind[act], all) && !has((kind) => kind[act]),
  );
  // Some command is in every real frame. Else the rounds are pieces of frames, cut where an object is made or released.
  const arePieces =
    has((kind) => kind.isCommand) && !all.some((each) => each.kind.isCommand && each.rounds >= COMMON_SHARE * rounds);
  const evenness = Math.sqrt((commandCounts.quantile(0.25) + 1) / (commandCounts.quantile(0.75) + 1));
  return {
    ...repeat,
    kernels,
    hasFirmAnchor: neededTokens(calls, sequence, repeat.commonTokens).has(tokens[anchors[0]!]!),
    waits: has((kind) => kind.waits),
    sends,
    isRealWork: kernels.length > 0 && (sends || fetches),
    shape: isWhole ? 'whole' : has((kind) => kind.bulkBytes > 0) ? 'partial' : 'step',
    steadyNs: repeat.regularRounds * lengths.typical(),
    explained:
      plainRounds *
      (arePieces ? LEAST_SHARE ** 2 : 1) *
      LEAST_SHARE ** lacks.length *
      Math.max(LEAST_EVENNESS, evenness) *
      // A whole frame stands by itself, so it takes more to show that it is only a part of one.
      (isWhole ? Math.sqrt(work) * Math.max(LEAST_TIME_SHARE_OF_WHOLE, plainTime) : work * Math.sqrt(plainTime)),
  };
}
