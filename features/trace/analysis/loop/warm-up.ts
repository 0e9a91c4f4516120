// A library builds its kernels when they are first needed, and a driver may put off compiling until a kernel's first
// launch at each work size. The first frames that pay for this are part of start-up.
import type { Calls } from '../calls';
import { Role } from '../meanings';
import { Sample } from '../numbers';
import type { WorkSizes } from '../work-sizes';
import type { Loop } from './loop';

/** Tukey's fence for values that are far out lies this many interquartile ranges above the upper quartile. */
const FAR_OUT = 3;

/** The length beyond which a frame is far slower than the rest: far out among them, and twice their median. */
function farSlowerNs(edgesNs: Float64Array): number {
  const lengths = new Sample();
  for (let frame = 1; frame < edgesNs.length - 1; frame++) lengths.add(edgesNs[frame + 1]! - edgesNs[frame]!);
  const [lowNs, highNs] = [lengths.quantile(0.25), lengths.quantile(0.75)];
  return Math.max(2 * lengths.median(), highNs + FAR_OUT * (highNs - lowNs));
}

/** The frames that build, and those that are far slower than the rest while they launch something new. Both ascend. */
function coldFrames(calls: Calls, sized: WorkSizes, { edgesNs, enqueued }: Loop): { building: number; cold: number[] } {
  const slowNs = farSlowerNs(edgesNs);
  const isLaunched = new Uint8Array(sized.list.length);
  const cold: number[] = [];
  let building = 0;
  for (let [frame, call] = [-1, 0]; frame < edgesNs.length - 1; frame++) {
    let [builds, isNew] = [false, false];
    for (
      const endNs = (enqueued?.edgesNs ?? edgesNs)[frame + 1]!;
      call < calls.count && calls.startNs(call) < endNs;
      call++
    ) {
      builds ||= calls.roles[call] === Role.build;
      if (calls.roles[call] !== Role.kernel) continue;
      isNew ||= !isLaunched[sized.numberOf(call)];
      isLaunched[sized.numberOf(call)] = 1;
    }
    if (frame < 0) continue;
    if (builds) building++;
    if (builds || (isNew && edgesNs[frame + 1]! - edgesNs[frame]! > slowNs)) cold.push(frame);
  }
  return { building, cold };
}

/**
 * Moves the warm-up out of a loop. It is the longest run of first frames of which at least half are cold, as its last is.
 * A program that builds in most frames, or is still cold half way through, never warms up.
 */
export function withoutWarmUp(calls: Calls, sized: WorkSizes, loop: Loop): Loop {
  const frames = loop.edgesNs.length - 1;
  if (loop.how === 'none' || calls.beginsMidway) return loop;
  const { building, cold } = coldFrames(calls, sized, loop);
  const warmUp = cold.reduce((most, frame, earlier) => (2 * (earlier + 1) > frame ? frame + 1 : most), 0);
  if (2 * Math.max(building, warmUp) > frames) return loop;
  const enqueued = loop.enqueued && { ...loop.enqueued, edgesNs: loop.enqueued.edgesNs.subarray(warmUp) };
  return { ...loop, warmUp, edgesNs: loop.edgesNs.subarray(warmUp), enqueued };
}
