import { median } from 'simple-statistics';
import type { TraceSummary } from '~/core/session/trace/summary';
import { commandOf, type Calls } from '../calls';
import { grouped, sane } from '../numbers';
import { Role } from '../meanings';
import type { Schedule } from '../split/schedule';
import type { WorkSizes } from '../work-sizes';
import type { LoopRange } from '../loop/range';
import { resourceFigures } from './kernel-resources';

const LAUNCHES_LOOKED_AT = 10_000;
const DELAYS_LOOKED_AT = 255;

/** A launch with the work sizes that are most used in the loop, from the middle of their use. */
function typicalLaunch(calls: Calls, all: Int32Array): number {
  const launches = all.subarray(Math.max(0, (all.length - LAUNCHES_LOOKED_AT) >> 1)).subarray(0, LAUNCHES_LOOKED_AT);
  const counts = new Map<number, number>();
  for (const call of launches) counts.set(calls.text(call), (counts.get(calls.text(call)) ?? 0) + 1);
  const [text, count] = [...counts].reduce((most, each) => (each[1] > most[1] ? each : most));
  let before = count >> 1;
  return launches.find((call) => calls.text(call) === text && before-- === 0)!;
}

/** The median time from enqueue to start, over timed launches from all over `launches`. */
function queueDelayNs({ tables }: Calls, schedule: Schedule, launches: Int32Array): number | null {
  const { queuedNs, startNs } = tables.commands;
  const timed = launches.reduce((count, call) => count + schedule.timed[call]!, 0);
  const step = Math.ceil(timed / DELAYS_LOOKED_AT);
  const delays: number[] = [];
  let seen = 0;
  for (const call of launches) {
    if (!schedule.timed[call] || seen++ % step !== 0) continue;
    const row = commandOf(tables, call);
    delays.push(sane(startNs[row]! - queuedNs[row]!));
  }
  return delays.length > 0 ? median(delays) : null;
}

export function kernelRows(
  calls: Calls,
  sized: WorkSizes,
  schedule: Schedule,
  range: LoopRange,
  waitedNs: Float64Array,
): TraceSummary['kernels'] {
  const numberOf = (call: number): number => (calls.roles[call] === Role.kernel ? sized.numberOf(call) : -1);
  const rows = grouped(calls.count, sized.list.length, numberOf).map((launches, number) => {
    let [timedLaunches, deviceNs, inLoopNs, estimated] = [0, 0, 0, false];
    let [firstInLoop, inLoop, disturbed, disturbedNs] = [0, 0, 0, 0];
    for (let at = 0; at < launches.length; at++) {
      const call = launches[at]!;
      const { runNs, deferred } = schedule.kindOf(call)!;
      const ns = (schedule.timed[call] ? schedule.runNs(call) : runNs) * (1 - (deferred?.run ?? 0));
      timedLaunches += schedule.timed[call]!;
      deviceNs += ns;
      if (range.isDisturbed(call)) [disturbed, disturbedNs] = [disturbed + 1, disturbedNs + ns];
      if (!range.has(call)) continue;
      if (inLoop++ === 0) firstInLoop = at;
      inLoopNs += ns;
      estimated ||= at > 0 && Boolean(deferred?.run);
    }
    // A launch that a capture has disturbed counts as a mean one of the other frames.
    if (disturbed > 0 && inLoop > 0) deviceNs += (disturbed * inLoopNs) / inLoop - disturbedNs;
    const looped = launches.subarray(firstInLoop, firstInLoop + inLoop + disturbed);
    const ordinary = inLoop === 0 ? launches : disturbed > 0 ? looped.filter((call) => range.has(call)) : looped;
    const call = typicalLaunch(calls, ordinary);
    const { global, local } = calls.facts(call);
    const { name, label, hasSource } = sized.kernels.of(call);
    const object = calls.tables.calls.object[call]!;
    const ifTimed = (ns: number): number | null => (timedLaunches > 0 ? sane(ns) : null);
    return {
      ...{ name, label, object, program: calls.tables.objects.parent[object] ?? -1, call },
      ...{ launches: launches.length, timedLaunches, launchesPerFrame: range.perFrame(inLoop) },
      deviceNs: ifTimed(deviceNs),
      meanNs: ifTimed(deviceNs / launches.length),
      perFrameNs: ifTimed(range.perFrame(inLoopNs)),
      estimated: timedLaunches > 0 && (estimated || timedLaunches < launches.length),
      waitedPerFrameNs: range.perFrame(waitedNs[number]!),
      ...{ global: global ?? [], local: local ?? null, workSizes: sized.list[number]!.workSizes, hasSource },
      queueDelayNs: queueDelayNs(calls, schedule, ordinary),
    };
  });
  const weight = (row: (typeof rows)[number]): number => row.perFrameNs ?? row.waitedPerFrameNs;
  rows.sort((a, b) => weight(b) - weight(a) || (b.deviceNs ?? 0) - (a.deviceNs ?? 0) || b.launches - a.launches);
  const figures = resourceFigures(
    calls,
    rows.map(({ call }) => ({ call, resources: sized.kernels.of(call).resources })),
  );
  return rows.map((row, at) => ({ ...row, ...figures[at]! }));
}
