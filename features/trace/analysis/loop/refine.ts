// Tokens ignore sizes and programs, so frames with the same tokens may be parts of one frame, or a tuning pass. This
// corrects the cuts by looking at sizes, programs and call sites.
import type { Calls } from '../calls';
import type { Kernels } from '../kernels';
import { isTransfer, Role } from '../meanings';
import { sitesOf } from '../sites';
import type { Cuts } from './cut';
import type { Sequence } from './sequences';

const MAX_PARTS = 256;
const FRAMES_COMPARED = 2048;
const MIN_FRAMES = 3;

/** For each frame, a number that tells its kernels, sizes and sites from another's, however many times it uses each. */
function fingerprintsOf(
  calls: Calls,
  kernels: Kernels,
  { steps, tokens, examples }: Sequence,
  cuts: Cuts,
  commonTokens: ReadonlySet<number>,
  siteOfStack: Int32Array = new Int32Array(),
): Int32Array {
  const isCommon = Uint8Array.from(examples, (_, token) => Number(commonTokens.has(token)));
  return cuts.subarray(1).map((end, frame) => {
    let least = 2 ** 31;
    let most = -(2 ** 31);
    for (let at = cuts[frame]!; at < end; at++) {
      const call = steps[at]!;
      const role = calls.roles[call]!;
      if (!isCommon[tokens[at]!] || (role !== Role.kernel && !isTransfer(role))) continue;
      const what = role === Role.kernel ? kernels.numberOf(call) * 7919 + calls.text(call) + 2 : -calls.bytes(call);
      const site = siteOfStack.length > 0 ? (siteOfStack[calls.tables.calls.stack[call]!] ?? 0) : 0;
      const mark = (what + site * 1_000_003) | 0;
      least = Math.min(least, mark);
      most = Math.max(most, mark);
    }
    return Math.imul(least, 0x9e3779b1) ^ most;
  });
}

/** How many of the frames make a real one, as when one kernel runs on each plane or layer in turn. */
function partsPerFrame(fingerprints: Int32Array): number {
  const tail = fingerprints.subarray(-FRAMES_COMPARED);
  const agreement = (lag: number): number => {
    let same = 0;
    for (let at = lag; at < tail.length; at++) if (tail[at] === tail[at - lag]) same++;
    return same / (tail.length - lag);
  };
  if (tail.length < 2 * MIN_FRAMES || agreement(1) > 0.45) return 1;
  for (let lag = 2; lag <= Math.min(MAX_PARTS, tail.length / MIN_FRAMES); lag++) if (agreement(lag) > 0.95) return lag;
  return 1;
}

/** The first frame after a pass that tried several settings, each for less long than the last is kept; else 0. */
function firstSettled(fingerprints: Int32Array): number {
  const settled = fingerprints.subarray(-5).slice().sort()[Math.min(fingerprints.length, 5) >> 1];
  let first = fingerprints.length;
  for (let at = first - 1; at >= 0 && first - at <= 2; at--) if (fingerprints[at] === settled) first = at;
  const tried = new Set<number>();
  let [run, longestRun, same] = [0, 0, 0];
  for (let at = 0; at < first; at++) {
    run = at > 0 && fingerprints[at] === fingerprints[at - 1] ? run + 1 : 1;
    longestRun = Math.max(longestRun, run);
    if (fingerprints[at] === settled) same++;
    else if (tried.size < 2) tried.add(fingerprints[at]!);
  }
  const kept = fingerprints.length - first;
  return tried.size === 2 && same < first / 2 && kept > Math.max(2 * MIN_FRAMES, longestRun) ? first : 0;
}

export function refineCuts(
  calls: Calls,
  kernels: Kernels,
  sequence: Sequence,
  cuts: Cuts,
  commonTokens: ReadonlySet<number>,
): { cuts: Cuts; parts: number } {
  const plain = fingerprintsOf(calls, kernels, sequence, cuts, commonTokens);
  const { siteOfStack } = sitesOf(calls.tables);
  const bySite = siteOfStack.length > 0 && fingerprintsOf(calls, kernels, sequence, cuts, commonTokens, siteOfStack);
  const fingerprints = bySite && partsPerFrame(bySite) > 1 ? bySite : plain;
  const parts = partsPerFrame(fingerprints);
  if (parts === 1) return { cuts: cuts.subarray(firstSettled(plain)), parts };
  let first = 0;
  for (let at = 0; at - first < 2 * parts && at + parts < fingerprints.length; at++) {
    if (fingerprints[at] !== fingerprints[at + parts]) first = at + 1;
  }
  const frames = Math.floor((fingerprints.length - first) / parts);
  return { cuts: Int32Array.from({ length: frames + 1 }, (_, frame) => cuts[first + frame * parts]!), parts };
}
