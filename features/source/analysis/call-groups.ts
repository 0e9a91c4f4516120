// Sums up a trace's calls by the site that made them, in one pass.
import { sum } from 'simple-statistics';
import type { Trace, TraceData } from '~/core/session/trace';
import type { Site } from '~/core/session/trace/sites';
import { NONE } from '~/core/session/trace/tables';
import { Calls } from '~/features/trace/analysis/calls';
import { Kernels } from '~/features/trace/analysis/kernels';
import { isDisturbed } from '~/features/trace/analysis/loop/disturbed';
import { Role } from '~/features/trace/analysis/meanings';
import { sane } from '~/features/trace/analysis/numbers';
import { siteOf, sitesOf } from '~/features/trace/analysis/sites';
import { usualFrames } from '~/features/trace/analysis/split/site-times';

/** Without a loop, every call is of `frames`. */
export type Phase = 'frames' | 'start-up' | 'shut-down';

/** The calls of one entry point from one site in one phase, and for launches those of one kernel. */
export interface CallGroup {
  site: Site;
  phase: Phase;
  name: string;
  /** A place in the list of kernels, or NONE. */
  kernel: number;
  count: number;
  totalNs: number;
  /** These count only the middle half of the frames, as a line's time does. */
  usualCount: number;
  usualNs: number;
  /** This is their part of start-up. A moment in which several threads are in calls goes to the first of them. */
  startUpNs: number;
  /** For launches in the frames, this is their part of the kernel's time on the device in a frame. */
  deviceNs: number;
  /** This row of `calls` is the longest of them in the frame that is nearest the median, and `object` is its object. */
  call: number;
  object: number;
}

export interface LaunchedKernel {
  name: string;
  label: string;
  buildOptions: string;
  /** The row of `objects` of the first launch. */
  object: number;
  /** Its places in the trace's `kernels`, which has a row for each work size. */
  rows: number[];
}

export interface GroupedCalls {
  groups: CallGroup[];
  kernels: LaunchedKernel[];
  /** For each of the trace's `lines`, this is the site at which its longest stretch began, if that is known. */
  sitesBefore: (Site | null)[];
  /** For each row of `objects`, this holds a place in `kernels`, or NONE. */
  kernelOfObject: Int32Array;
}

interface Tally {
  group: CallGroup;
  api: number;
  /** These say how far the frame of `group.call` is from the median, and how long that call took. */
  offNs: number;
  longestNs: number;
  /** These count the launches that have device times. */
  timed: number;
  timedNs: number;
}

/** Only a damaged or generated trace has more. The page gets them all at once. */
const MOST_GROUPS = 20_000;

/** Shares each kernel's time among the sites that launch it, so that they add up to its figure in the tables. */
function shareDeviceTimes(trace: Trace, kernels: readonly LaunchedKernel[], tallies: Iterable<Tally>): void {
  const launchers = kernels.map((): Tally[] => []);
  for (const tally of tallies) if (tally.group.phase === 'frames') launchers[tally.group.kernel]?.push(tally);
  launchers.forEach((own, kernel) => {
    const rows = kernels[kernel]!.rows.map((row) => trace.kernels[row]!);
    const totalNs = sum(rows.map((row) => (trace.frames.loop === 'none' ? row.deviceNs : row.perFrameNs) ?? 0));
    const meanNs = sum(own.map(({ timedNs }) => timedNs)) / sum(own.map(({ timed }) => timed));
    const weights = own.map(({ group, timed, timedNs }) => group.count * (timed > 0 ? timedNs / timed : meanNs));
    const whole = sum(weights);
    if (whole > 0) own.forEach(({ group }, at) => (group.deviceNs = (totalNs * weights[at]!) / whole));
  });
}

export function groupCalls(trace: Trace, data: TraceData): GroupedCalls {
  const calls = new Calls({ header: trace, tables: data });
  const launched = new Kernels(calls);
  const kernels = launched.list.map(({ name, label, buildOptions }): LaunchedKernel => {
    return { name, label, buildOptions, object: NONE, rows: [] };
  });
  trace.kernels.forEach(({ call }, row) => kernels[launched.numberOf(call)]?.rows.push(row));
  const kernelOfObject = new Int32Array(data.objects.kind.length).fill(NONE);

  const { sites, siteOfStack } = sitesOf(data);
  const { startNs: startsNs, endNs: endsNs } = data.frames;
  const hasLoop = trace.frames.loop !== 'none' && startsNs.length > 0;
  const loopFromNs = hasLoop ? startsNs[0]! : 0;
  const edgesNs = new Float64Array(startsNs.length + 1).fill(loopFromNs);
  edgesNs.set(endsNs, 1);
  const isUsual = usualFrames(edgesNs, trace.frames);
  const tallies = new Map<string, Tally>();
  // A stack nearly always makes the same call as last time, which saves a look-up.
  const lastOfStack = new Map<number, Tally>();
  const { commands } = data;
  let [frame, coveredNs, command] = [0, 0, 0];
  for (let call = 0; call < calls.count; call++) {
    const object = data.calls.object[call]!;
    const kernel = calls.roles[call] === Role.kernel ? launched.numberOf(call) : NONE;
    if (kernel >= 0) {
      kernelOfObject[object] = kernel;
      if (kernels[kernel]!.object === NONE) kernels[kernel]!.object = object;
    }
    const stack = data.calls.stack[call] ?? NONE;
    const site = sites[siteOfStack[stack] ?? NONE];
    if (!site) continue;
    const [api, startNs, ns] = [data.calls.api[call]!, calls.startNs(call), calls.durationNs(call)];
    while (hasLoop && frame < endsNs.length && startNs >= endsNs[frame]!) frame++;
    const phase = startNs < loopFromNs ? 'start-up' : hasLoop && frame === endsNs.length ? 'shut-down' : 'frames';

    let tally = lastOfStack.get(stack);
    if (tally?.api !== api || tally.group.phase !== phase || tally.group.kernel !== kernel) {
      const key = `${siteOfStack[stack]} ${api} ${phase} ${kernel}`;
      tally = tallies.get(key);
      if (!tally && tallies.size === MOST_GROUPS) continue;
      const name = trace.apis[api] ?? 'unknown call';
      const group = {
        site,
        phase,
        name,
        kernel,
        count: 0,
        totalNs: 0,
        usualCount: 0,
        usualNs: 0,
        startUpNs: 0,
        deviceNs: 0,
        call,
        object,
      } as const;
      tally ??= { group, api, offNs: Infinity, longestNs: -1, timed: 0, timedNs: 0 };
      tallies.set(key, tally);
      lastOfStack.set(stack, tally);
    }
    const { group } = tally;
    group.count++;
    group.totalNs += ns;
    if (phase === 'start-up') {
      const toNs = Math.max(coveredNs, Math.min(startNs + ns, loopFromNs));
      group.startUpNs += toNs - Math.max(coveredNs, startNs);
      coveredNs = toNs;
    }
    if (kernel >= 0 && !(hasLoop && isDisturbed(trace.frames, frame))) {
      while (command < commands.call.length && commands.call[command]! < call) command++;
      if (commands.call[command] === call && commands.fault[command] === 0) {
        tally.timed++;
        tally.timedNs += sane(commands.endNs[command]! - commands.startNs[command]!);
      }
    }
    let offNs = 0;
    if (hasLoop && phase === 'frames') {
      group.usualCount += isUsual[frame]!;
      group.usualNs += isUsual[frame]! * ns;
      const lengthNs = isDisturbed(trace.frames, frame) ? Infinity : endsNs[frame]! - startsNs[frame]!;
      offNs = Math.abs(lengthNs - trace.frames.medianNs);
    }
    if (offNs < tally.offNs || (offNs === tally.offNs && ns > tally.longestNs)) {
      [tally.offNs, tally.longestNs, group.call, group.object] = [offNs, ns, call, object];
    }
  }
  shareDeviceTimes(trace, kernels, tallies.values());
  const { thread } = data.calls;
  const sitesBefore = trace.lines.map(({ call }) =>
    call > 0 ? siteOf(data, thread.lastIndexOf(thread[call]!, call - 1)) : null,
  );
  return { groups: [...tallies.values()].map(({ group }) => group), kernels, sitesBefore, kernelOfObject };
}
