// One frame's commands in order, with each wait and what it waited for.
import { InputError } from '~/core/errors';
import type { Trace, TraceData } from '~/core/session/trace';
import type { Site } from '~/core/session/trace/sites';
import { NONE } from '~/core/session/trace/tables';
import { counted, withCommas } from '~/core/text';
import { Calls } from './calls';
import { gapBefore } from './host/gaps';
import { Kernels } from './kernels';
import { findLoop } from './loop';
import { isEnqueue, Role } from './meanings';
import { siteOf } from './sites';
import { findRunOrders, type RunOrder } from './split/run-order';
import { Schedule } from './split/schedule';
import { TraceSource } from './timeline/source';
import { WorkSizes } from './work-sizes';

/** A call that is no command, or a stretch outside OpenCL, is listed from this share of the frame up. */
const WORTH_LISTING = 0.02;

export interface FrameStep {
  /** A row of `calls`, and its entry point. Both are null for a stretch outside OpenCL. */
  call: number | null;
  api: string | null;
  /** A kernel's name, a command with its size such as "ReadBuffer 4 KiB", or what the host did. */
  name: string;
  thread: number;
  /** The time from the frame's start, and the time on the host. */
  atNs: number;
  hostNs: number;
  /** How long the command ran. It is null for a call that is no command, and where the trace has no device times for it. */
  deviceNs: number | null;
  /** The device time is that of others of its kind, since this command was not timed. */
  estimated: boolean;
  /** The other commands that ran while the call waited, the longest first. It is null if the call was no wait. */
  waitedFor: { name: string; count: number; ns: number }[] | null;
  /** A stretch outside OpenCL has the site of the call that ends it. */
  site: Site | null;
}

export interface FrameListing {
  /** The first frame is number 1. */
  number: number;
  startNs: number;
  durationNs: number;
  steps: FrameStep[];
}

/** Names what a thread mostly did before a call, if the trace can tell. */
function gapName(data: TraceData, call: number, ns: number): string {
  const gap = gapBefore(data, call);
  if (!gap) return 'outside OpenCL';
  return gap.sleepingNs > ns / 2 ? 'host sleeps' : gap.descheduledNs > ns / 2 ? 'host waits for a core' : 'host works';
}

/** When a frame's calls were made. The table of frames lacks the warm-up, and has the device's times if the host ran ahead. */
function spanOf(trace: Trace, { frames }: TraceData, calls: Calls, kernels: Kernels, number: number): [number, number] {
  const row = number - 1 - trace.frames.warmUp;
  if (row >= 0 && trace.frames.enqueueNs === null) return [frames.startNs[row]!, frames.endNs[row]!];
  const { edgesNs } = findLoop(calls, kernels, trace.settings.frameKernel, trace.settings.frameLoop);
  return [edgesNs[number - 1] ?? calls.lastNs, edgesNs[number] ?? calls.lastNs];
}

export function listFrame(trace: Trace, data: TraceData, number: number): FrameListing {
  const { count } = trace.frames;
  if (number > count)
    throw new InputError(`There is no frame ${withCommas(number)}: the trace has ${counted(count, 'frame')}.`);
  const calls = new Calls({ header: trace, tables: data });
  const kernels = new Kernels(calls);
  const [startNs, endNs] = spanOf(trace, data, calls, kernels, number);
  const schedule = new Schedule(calls, new WorkSizes(calls, kernels));
  const orders = findRunOrders(calls, schedule);
  const source = new TraceSource(trace, data);
  const leastNs = WORTH_LISTING * (endNs - startNs);
  const { thread } = data.calls;

  const ranIn = (order: RunOrder | undefined, wait: number, fromNs: number): NonNullable<FrameStep['waitedFor']> => {
    const byName = new Map<string, { name: string; count: number; ns: number }>();
    for (const command of order?.commands.subarray(order.firstAfter(fromNs)) ?? []) {
      if (schedule.startNs[command]! >= calls.endNs(wait)) break;
      if (command === wait) continue;
      const name = source.commandTitle(command);
      const sum = byName.get(name) ?? { name, count: 0, ns: 0 };
      const ns = Math.min(schedule.endNs[command]!, calls.endNs(wait)) - Math.max(schedule.startNs[command]!, fromNs);
      byName.set(name, { name, count: sum.count + 1, ns: sum.ns + ns });
    }
    return [...byName.values()].sort((a, b) => b.ns - a.ns);
  };
  /** A wait is for its own queue's commands. If those ran nothing, it was for another queue's. */
  const waitedFor = (wait: number, fromNs: number): FrameStep['waitedFor'] => {
    const takesEvents = calls.roles[wait] === Role.wait || calls.roles[wait] === Role.poll;
    const queued = takesEvents ? (calls.events(wait).at(-1) ?? NONE) : wait;
    const own = ranIn(queued === NONE ? undefined : orders.byQueue.get(calls.queue(queued)), wait, fromNs);
    return own.length > 0 || (!takesEvents && calls.events(wait).length === 0) ? own : ranIn(orders.all, wait, fromNs);
  };

  const steps: FrameStep[] = [];
  const add = (call: number, fromNs: number, toNs: number, more: Partial<FrameStep>): number =>
    steps.push({
      ...{
        call: null,
        api: null,
        name: gapName(data, call, toNs - fromNs),
        thread: thread[call] ?? trace.frames.thread,
      },
      ...{ atNs: fromNs - startNs, hostNs: toNs - fromNs, deviceNs: null, estimated: false, waitedFor: null },
      site: siteOf(data, call),
      ...more,
    });
  /** When the last call of any thread ended, and when each thread's present row of polls began. */
  let idleFromNs = startNs;
  const pollsFromNs = new Map<number, number>();
  const [first, end] = [calls.firstFrom(startNs), calls.firstFrom(endNs)];
  for (let call = first; call < end; call++) {
    const role = calls.roles[call]!;
    const fromNs = pollsFromNs.get(thread[call]!) ?? calls.startNs(call);
    if (!pollsFromNs.delete(thread[call]!) && fromNs - idleFromNs >= leastNs) add(call, idleFromNs, fromNs, {});
    idleFromNs = Math.max(idleFromNs, calls.endNs(call));
    // A row of polls is one wait.
    if (role === Role.poll && call + 1 < end && calls.roles[call + 1] === role && thread[call + 1] === thread[call]) {
      pollsFromNs.set(thread[call]!, fromNs);
      continue;
    }
    const waits = calls.blocks(call) || fromNs < calls.startNs(call);
    if (!isEnqueue(role) && !waits && calls.durationNs(call) < leastNs && data.calls.status[call]! >= 0) continue;
    const isKnown = schedule.timed[call] || schedule.kindOf(call)?.basis === 'sample';
    add(call, fromNs, calls.endNs(call), {
      call,
      api: source.api(call),
      name: isEnqueue(role) ? source.commandTitle(call) : source.api(call),
      ...(isKnown && { deviceNs: schedule.runNs(call), estimated: !schedule.timed[call] }),
      waitedFor: waits ? waitedFor(call, fromNs) : null,
    });
  }
  if (endNs - idleFromNs >= leastNs) add(end, idleFromNs, endNs, {});
  return { number, startNs, durationNs: endNs - startNs, steps };
}
