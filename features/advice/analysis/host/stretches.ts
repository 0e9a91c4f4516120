// The stretches that a frame's thread spends between two OpenCL calls, and what surrounds each.
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { NONE } from '~/core/session/trace/tables';
import { commandOf, type Calls } from '~/features/trace/analysis/calls';
import { gapBefore } from '~/features/trace/analysis/host/gaps';
import { isEnqueue, isWait, Role } from '~/features/trace/analysis/meanings';
import type { Span } from '../session/loop';
import { isOnCpu } from '../steps';
import { typicalFrames, wholeTrace } from '../walk';

/** A stretch is cut to its frame. Where the trace cannot tell work from sleep, all of it is `workNs`. */
export interface Stretch extends Span {
  /** These rows of `calls` lie on either side. */
  before: number;
  after: number;
  /** The thread worked, or waited for other threads of its process that did. */
  workNs: number;
  sleepNs: number;
  descheduledNs: number;
  /** For this long, the device ran commands that the thread had not yet waited for. */
  busyNs: number;
  /** This is the last of those commands, and a kernel if there is one. It is NONE if there are none. */
  inFlight: number;
  /** This map is the first of those that are open, or NONE. */
  map: number;
}

/** Maps and commands in flight are followed from this many calls before a frame. */
const LOOK_BACK = 2000;
/** No shorter stretch is worth a place in the code, and no timed sleep fits in one. */
export const SHORTEST_NS = 20_000;
const MOST_RUNS = 64;
const CL_MAP_READ = 1;

/** Follows what one thread has left open. */
class Outstanding {
  inFlight = NONE;
  private runs: Span[] = [];
  private readonly maps = new Map<number, number>();

  constructor(private readonly calls: Calls) {}

  get map(): number {
    return this.maps.values().next().value ?? NONE;
  }

  take(call: number): void {
    const { calls } = this;
    const [role, object] = [calls.roles[call]!, calls.tables.calls.object[call]!];
    if (role === Role.map) this.maps.set(object, call);
    else if (role === Role.unmap) this.maps.delete(object);
    if (calls.blocks(call)) this.inFlight = NONE;
    else if (isEnqueue(role)) {
      if (role === Role.kernel || calls.roles[this.inFlight] !== Role.kernel) this.inFlight = call;
      const { fault, startNs, endNs } = calls.tables.commands;
      const row = commandOf(calls.tables, call);
      if (fault[row] !== 0) return;
      if (this.runs.push({ startNs: startNs[row]!, endNs: endNs[row]! }) > MOST_RUNS) this.joinRuns();
    }
  }

  /** Stretches must be asked about in order. */
  busyNs({ startNs, endNs }: Span): number {
    this.runs = this.runs.filter((run) => run.endNs > startNs).sort((a, b) => a.startNs - b.startNs);
    let [ns, atNs] = [0, startNs];
    for (const run of this.runs) {
      ns += Math.max(0, Math.min(endNs, run.endNs) - Math.max(atNs, run.startNs));
      atNs = Math.max(atNs, run.endNs);
    }
    return ns;
  }

  /** The older half of a long list is either over or a backlog, so it can stand as one run. */
  private joinRuns(): void {
    const older = this.runs.splice(0, MOST_RUNS / 2);
    const [starts, ends] = [older.map(({ startNs }) => startNs), older.map(({ endNs }) => endNs)];
    this.runs.unshift({ startNs: Math.min(...starts), endNs: Math.max(...ends) });
  }
}

/** Gives the stretches of the frames' thread within a span, in order. */
export function* stretchesIn(data: TraceData, session: TraceSession, span: Span): Generator<Stretch> {
  const { calls } = wholeTrace(data, session);
  const { frames } = session.trace;
  const thread = Math.max(0, frames.thread);
  const outstanding = new Outstanding(calls);
  let [before, leftNs] = [NONE, 0];
  for (
    let call = Math.max(0, calls.firstFrom(span.startNs) - LOOK_BACK);
    call < calls.count && leftNs < span.endNs;
    call++
  ) {
    if (data.calls.thread[call] !== thread) continue;
    const [startNs, endNs] = [Math.max(leftNs, span.startNs), Math.min(calls.startNs(call), span.endNs)];
    if (before !== NONE && endNs - startNs >= SHORTEST_NS) {
      const share = (endNs - startNs) / (calls.startNs(call) - leftNs);
      const { sleepingNs = 0, helpedNs = 0, descheduledNs = 0 } = (frames.hostNs && gapBefore(data, call)) ?? {};
      const busyNs = outstanding.busyNs({ startNs, endNs });
      // A CPU device runs its kernels on threads of the process, which are no helpers of the host's.
      const isDevices = isOnCpu(session) && busyNs > (share * helpedNs) / 2;
      const sleepNs = Math.min(endNs - startNs, share * (sleepingNs + (isDevices ? helpedNs : 0)));
      const workNs = Math.max(0, endNs - startNs - sleepNs - share * descheduledNs);
      const { inFlight, map } = outstanding;
      yield {
        before,
        after: call,
        startNs,
        endNs,
        workNs,
        sleepNs,
        descheduledNs: share * descheduledNs,
        busyNs,
        inFlight,
        map,
      };
    }
    outstanding.take(call);
    if (calls.endNs(call) >= leftNs) [before, leftNs] = [call, calls.endNs(call)];
  }
}

const typical = new WeakMap<TraceData, Stretch[][]>();
const MOST_STRETCHES = 100_000;

/** Gives the stretches of each typical frame, or of the whole run if that has no loop. */
export function typicalStretches(data: TraceData, session: TraceSession): Stretch[][] {
  const { loop, enqueueNs } = session.trace.frames;
  // The frames of a loop that never waits are the device's, and the host's time is no part of them.
  if (enqueueNs !== null) return [];
  const spans = loop === 'none' ? [{ startNs: 0, endNs: Infinity }] : typicalFrames(data, session);
  const firstOf = (span: Span): Stretch[] => {
    const stretches: Stretch[] = [];
    for (const stretch of stretchesIn(data, session, span)) if (stretches.push(stretch) >= MOST_STRETCHES) break;
    return stretches;
  };
  if (!typical.has(data)) typical.set(data, spans.map(firstOf));
  return typical.get(data)!;
}

/**
 * Where the thread slept while another worked between two calls of its own, as a producer does, this gives those calls.
 * That work must fill most of the stretch.
 */
export function helperCalls(data: TraceData, session: TraceSession, stretch: Stretch): [number, number] | null {
  const { calls } = wholeTrace(data, session);
  const { thread } = data.calls;
  const halfNs = (stretch.endNs - stretch.startNs) / 2;
  if ((gapBefore(data, stretch.after)?.helpedNs ?? 0) < halfNs) return null;
  const processOf = (call: number): unknown => session.trace.threads[thread[call]!]?.process;
  const later = new Map<number, number>();
  for (let call = stretch.after - 1; call >= Math.max(0, stretch.after - LOOK_BACK); call--) {
    if (thread[call] === thread[stretch.after] || processOf(call) !== processOf(stretch.after)) continue;
    const next = later.get(thread[call]!);
    later.set(thread[call]!, call);
    if (next === undefined) continue;
    const { sleepingNs = 0, helpedNs = 0 } = gapBefore(data, next) ?? {};
    const sharedNs = Math.min(stretch.endNs, calls.startNs(next)) - Math.max(stretch.startNs, calls.endNs(call));
    if (sharedNs - sleepingNs - helpedNs > halfNs) return [call, next];
  }
  return null;
}

/** Gives the call by which the thread asks for the commands in flight after a stretch, or NONE if it first enqueues more. */
export function askingCall(calls: Calls, { after, inFlight }: Stretch): number {
  const { thread, detail } = calls.tables.calls;
  for (let call = after; inFlight !== NONE && call < Math.min(calls.count, after + LOOK_BACK); call++) {
    const role = calls.roles[call]!;
    if (thread[call] !== thread[after]) continue;
    if (isWait(role) || role === Role.poll || role === Role.read) return call;
    if (role === Role.map && calls.tables.details.flags[detail[call]!]! & CL_MAP_READ) return call;
    if (isEnqueue(role)) break;
  }
  return NONE;
}
