// Whether the best repeat explains the run: it may be one benchmark of many, or a few like calls, or the tiles of one
// stage, in a program that does its work once.
import type { Calls } from '../calls';
import { isTransfer, Role } from '../meanings';
import type { Reading } from './explain';
import type { Sequence } from './sequences';

/** So many rounds are a loop by themselves. Fewer must make up much of the program. */
export const MANY_ROUNDS = 8;

/** Of the kernels that are launched from a place on, the share that the loop launches in more than one of its rounds. */
function kernelShare(calls: Calls, { tokens, examples }: Sequence, { anchors }: Reading, from: number): number {
  const [seenIn, rounds] = [new Int32Array(examples.length).fill(-1), new Int32Array(examples.length)];
  // The round that the last anchor begins is taken to be as long as the one before.
  const lastEnd = Math.min(tokens.length, 2 * anchors.at(-1)! - anchors.at(-2)!);
  for (let round = 0; round < anchors.length; round++) {
    for (let at = anchors[round]!, end = anchors[round + 1] ?? lastEnd; at < end; at++) {
      if (seenIn[tokens[at]!] !== round) rounds[tokens[at]!]!++;
      seenIn[tokens[at]!] = round;
    }
  }
  const isLaunched = new Uint8Array(examples.length);
  for (let at = from; at < tokens.length; at++) isLaunched[tokens[at]!] = 1;
  const kernels = rounds.filter((_, token) => isLaunched[token] && calls.roles[examples[token]!] === Role.kernel);
  return kernels.length === 0 ? 1 : kernels.filter((count) => count > 1).length / kernels.length;
}

/** Whether two or more other loops, which do not lead up to this one, take half as long as it does. */
function isOneOfMany(calls: Calls, { steps }: Sequence, best: Reading, all: readonly Reading[]): boolean {
  const others: Reading[] = [];
  const apart = (a: Reading, b: Reading): boolean => a.endNs <= b.startNs || b.endNs <= a.startNs;
  for (const other of [...all].sort((a, b) => b.regularNs - a.regularNs)) {
    const leadsUp =
      other.endNs <= best.startNs && (best.isRealWork || other.kernels.some((token) => best.commonTokens.has(token)));
    if (!leadsUp && [best, ...others].every((each) => apart(each, other))) others.push(other);
  }
  const withWaitNs = ({ regularNs, waits, anchors }: Reading): number =>
    regularNs + (waits ? 0 : calls.durationNs(steps[anchors.at(-1)! + 1] ?? steps[anchors.at(-1)!]!));
  return others.length >= 2 && others.reduce((sum, other) => sum + withWaitNs(other), 0) >= best.regularNs / 2;
}

export function isMainLoop(calls: Calls, sequence: Sequence, best: Reading, all: readonly Reading[]): boolean {
  const { steps, examples } = sequence;
  const launches = (call: number): boolean => calls.roles[call] === Role.kernel;
  const enqueues = examples.filter((call) => launches(call) || isTransfer(calls.roles[call]!));
  const lastNs = calls.endNs(steps.at(-1)!);
  const rounds = best.anchors.length - 1;
  const loopNs = (best.endNs - best.startNs) * (1 + 1 / rounds);
  const timeShare = loopNs / (lastNs - calls.startNs(enqueues[0] ?? 0));
  const stepShare = ((best.anchors.at(-1)! - best.anchors[0]!) * (1 + 1 / rounds)) / steps.length;
  const isFew = rounds < MANY_ROUNDS;
  if (best.kernels.length === 0 && enqueues.some(launches) && timeShare < 0.8) return false;
  if (best.kernels.length === 0 && isFew && best.commonTokens.size === 1) return false;
  if (isFew && stepShare < 0.25 && timeShare < 0.5) return false;
  // A burst of one launch that the program then waits for is one piece of work. Rounds of several commands are frames.
  const isBurst = !best.waits && (isFew || best.commonTokens.size === 1);
  if (isBurst && loopNs < (lastNs - best.startNs) / 2) return false;
  // A pipeline that runs once launches many kernels, and repeats only a few.
  if (isFew && kernelShare(calls, sequence, best, best.anchors[1]!) < 0.5) return false;
  if (timeShare < 0.5 && kernelShare(calls, sequence, best, 0) < (isFew ? 0.5 : 0.25)) return false;
  return !isOneOfMany(calls, sequence, best, all);
}
