import { PARTS, type FrameTable, type PartTimes, type TraceSummary } from '~/core/session/trace/summary';
import type { HostTime } from '../host';
import { busyNsOf, countLate, ownLengthNs } from '../host/late';
import type { RunOrders } from '../split/run-order';
import type { Schedule } from '../split/schedule';
import type { Loop } from '../loop/loop';
import { isDisturbed, undisturbedFrames, undisturbedValues } from '../loop/disturbed';
import type { LoopRange } from '../loop/range';

type FrameTimes = Omit<TraceSummary['frames'], 'loop' | 'warmUp' | 'other' | 'enqueueNs' | 'thread' | 'estimates'>;

/** Gives means over the middle half of the frames, ranked by their busy time, as estimatePart takes them for an experiment. */
function middleMeans(frames: FrameTable, sortedNs: Float64Array): (column: Float64Array) => number {
  const cut = Math.floor((sortedNs.length + 1) / 4);
  const middle = sortedNs.subarray(cut, sortedNs.length - cut);
  const [leastNs, mostNs] = [middle[0] ?? 0, middle.at(-1) ?? 0];
  // Frames of the same length as the first or the last of the middle may lie outside it too.
  let [leastRank, mostRank] = [sortedNs.indexOf(leastNs), sortedNs.indexOf(mostNs)];
  const chosen = new Uint8Array(sortedNs.length);
  for (let frame = 0; frame < chosen.length; frame++) {
    const ns = busyNsOf(frames, frame);
    const rank = ns === leastNs ? leastRank++ : ns === mostNs ? mostRank++ : cut;
    if (ns >= leastNs && ns <= mostNs && rank >= cut && rank < cut + middle.length) chosen[frame] = 1;
  }
  return (column) => column.reduce((sum, ns, frame) => sum + ns * chosen[frame]!, 0) / Math.max(1, middle.length);
}

function medianOf(sortedNs: Float64Array): number {
  return ((sortedNs[(sortedNs.length - 1) >> 1] ?? 0) + (sortedNs[sortedNs.length >> 1] ?? 0)) / 2;
}

export function frameTimes(
  all: FrameTable,
  host: HostTime | null,
  { how: loop, disturbed }: Pick<Loop, 'how' | 'disturbed'>,
): FrameTimes {
  const frames = undisturbedFrames({ disturbed }, all);
  const lengthNs = (endNs: number, frame: number): number => endNs - frames.startNs[frame]!;
  const sortedNs = frames.endNs.map(lengthNs).sort();
  const count = sortedNs.length;
  const medianNs = medianOf(sortedNs);
  const ownNs = frames.tracer.some(Boolean) ? sortedNs.map((_, frame) => ownLengthNs(frames, frame)).sort() : sortedNs;
  const percentile = (share: number): number => Math.max(medianNs, ownNs[Math.ceil(share * count) - 1] ?? 0);
  const periodNs = host?.periodNs ?? null;
  const sortedBusyNs = periodNs === null ? sortedNs : sortedNs.map((_, frame) => busyNsOf(frames, frame)).sort();
  const meanOf = middleMeans(frames, sortedBusyNs);
  const partsNs = Object.fromEntries(PARTS.map((part) => [part, meanOf(frames[part])])) as PartTimes;
  // With whole nanoseconds for the others, the three add up to the host's part exactly.
  const wholeMeanOf = (column: Float64Array): number => Math.floor(meanOf(column));
  const [sleeping, descheduled] = [wholeMeanOf(frames.sleeping), wholeMeanOf(frames.descheduled)];
  return {
    count,
    medianNs,
    partsNs,
    hostNs: host && { working: partsNs.host - sleeping - descheduled, sleeping, descheduled },
    helpedNs: host ? wholeMeanOf(undisturbedValues({ disturbed }, host.helped)) : 0,
    paced: periodNs !== null,
    pacingNs: wholeMeanOf(frames.pacing),
    periodNs,
    busyNs: medianOf(sortedBusyNs),
    ratePerSecond: loop !== 'none' && medianNs > 0 ? 1e9 / (periodNs ?? medianNs) : null,
    late: countLate(frames, { periodNs, loop }, null),
    p90Ns: percentile(0.9),
    p99Ns: percentile(0.99),
    worstNs: percentile(1),
    worstFrame: all.endNs.findIndex(
      (_, row) => ownLengthNs(all, row) === ownNs[count - 1] && !isDisturbed({ disturbed }, row),
    ),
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
    inLoopNs += range.overlapNs(fromNs, toNs);
    atNs = toNs;
  }
  return { totalNs, perFrameNs: range.perFrame(inLoopNs), estimated };
}
