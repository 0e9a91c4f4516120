import { PARTS, type FrameTable, type PartTimes, type TraceSummary } from '~/core/session/trace/summary';
import type { RunOrders } from '../split/run-order';
import type { Schedule } from '../split/schedule';
import type { LoopRange } from '../loop/range';

type FrameTimes = Omit<TraceSummary['frames'], 'loop' | 'warmUp' | 'other' | 'enqueueNs' | 'thread' | 'estimates'>;

/** Means over the middle half of the frames, ranked by their length, as estimatePart takes them for an experiment. */
function middleParts(frames: FrameTable, sortedNs: Float64Array): PartTimes {
  const partsNs = { host: 0, allocate: 0, transfer: 0, launch: 0, compute: 0 };
  const cut = Math.floor((sortedNs.length + 1) / 4);
  const middle = sortedNs.subarray(cut, sortedNs.length - cut);
  const [leastNs, mostNs] = [middle[0] ?? 0, middle.at(-1) ?? 0];
  // Frames of the same length as the first or the last of the middle may lie outside it too.
  let [leastRank, mostRank] = [sortedNs.indexOf(leastNs), sortedNs.indexOf(mostNs)];
  const chosen = new Uint8Array(sortedNs.length);
  frames.endNs.forEach((endNs, frame) => {
    const ns = endNs - frames.startNs[frame]!;
    const rank = ns === leastNs ? leastRank++ : ns === mostNs ? mostRank++ : cut;
    if (ns < leastNs || ns > mostNs || rank < cut || rank >= cut + middle.length) return;
    chosen[frame] = 1;
  });
  for (const part of PARTS)
    partsNs[part] = frames[part].reduce((sum, ns, frame) => sum + ns * chosen[frame]!, 0) / Math.max(1, middle.length);
  return partsNs;
}

export function frameTimes(frames: FrameTable): FrameTimes {
  const lengthNs = (endNs: number, frame: number): number => endNs - frames.startNs[frame]!;
  const sortedNs = frames.endNs.map(lengthNs).sort();
  const count = sortedNs.length;
  const percentile = (share: number): number => sortedNs[Math.ceil(share * count) - 1] ?? 0;
  const worstNs = percentile(1);
  const medianNs = (percentile(0.5) + (sortedNs[count >> 1] ?? 0)) / 2;
  return {
    count,
    medianNs,
    hostNs: null,
    paced: false,
    busyNs: medianNs,
    ratePerSecond: null,
    late: null,
    partsNs: middleParts(frames, sortedNs),
    p90Ns: percentile(0.9),
    p99Ns: percentile(0.99),
    worstNs,
    worstFrame: frames.endNs.findIndex((endNs, frame) => lengthNs(endNs, frame) === worstNs),
  };
}

export function busyTime(schedule: Schedule, { all }: RunOrders, range: LoopRange): TraceSummary['busy'] {
  if (schedule.timedCount === 0) return null;
  let [totalNs, inLoopNs, atNs, estimated] = [0, 0, 0, false];
  for (let at = 0; at < all.commands.length; at++) {
    const command = all.commands[at]!;
    estimated ||= !schedule.timed[command];
    if (schedule.kindOf(command)!.basis !== 'sample') continue;
    const fromNs = Math.max(atNs, schedule.startNs[command]!);
    const toNs = schedule.endNs[command]!;
    totalNs += toNs - fromNs;
    inLoopNs += Math.max(0, Math.min(toNs, range.endNs) - Math.max(fromNs, range.startNs));
    atNs = toNs;
  }
  return { totalNs, perFrameNs: range.perFrame(inLoopNs), estimated };
}
