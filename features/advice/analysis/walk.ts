// A few frames of a trace as plain objects, for rules to read. However long the trace, their number is bounded.
import { isDisturbed, undisturbedValues, type Disturbed } from '~/features/trace/analysis/loop/disturbed';
import { busyNsOf } from '~/features/trace/analysis/host/late';
import { Calls, commandOf } from '~/features/trace/analysis/calls';
import { Kernels } from '~/features/trace/analysis/kernels';
import { findLoop } from '~/features/trace/analysis/loop';
import { indexesWhere, sane } from '~/features/trace/analysis/numbers';
import { ArgumentFollower, type KernelArgument } from '~/features/trace/analysis/kernel-arguments';
import { isEnqueue, Role, type Meaning } from '~/features/trace/analysis/meanings';
import type { CallFacts, ObjectFacts } from '~/core/session/trace/facts';
import { PARTS, type PartTimes } from '~/core/session/trace/summary';
import { NONE, type ObjectKind } from '~/core/session/trace/tables';
import type { TraceData } from '~/core/session/trace';
import type { TraceSession } from '~/core/session/schema';

/** A row of `objects`. One row is always the same object, so they compare with `===`. */
export interface ClObject {
  row: number;
  kind: ObjectKind | undefined;
  bytes: number;
  /** Memory flags, or a queue's properties. */
  flags: number;
  hostAddress: bigint;
  /** A kernel's program, or the memory behind a view: a row of `objects`, or NONE. */
  parent: number;
  /** Rows of `calls`, or NONE. */
  createdBy: number;
  releasedBy: number;
  facts: ObjectFacts;
}

export interface Launch {
  /** The label is that of the summary's `kernels`. It is the same for a program built again from the same source. */
  label: string;
  global: number[];
  local: number[] | null;
  /** The arguments are as they stood at the launch. `value` is the first eight bytes. */
  args: { index: number; memory: ClObject | null; bytes: number; value: bigint }[];
  /** The arguments' buffers, images and shared memory, each once. */
  memory: ClObject[];
}

export interface Step {
  /** A row of `calls`. */
  call: number;
  /** The entry point's name, for showing. `meaning` says what it does. */
  api: string;
  meaning: Meaning;
  /** A call that failed is `other`, unless it waited or built. */
  role: keyof typeof Role;
  thread: number;
  /** The queue is a row of `objects` for an enqueue, a flush or a finish, and NONE for other calls. */
  queue: number;
  /** A finish, a wait and a blocking transfer all block. */
  blocking: boolean;
  /** The columns `calls.object` and `details.other`. */
  object: ClObject | null;
  other: ClObject | null;
  offset: number;
  bytes: number;
  flags: number;
  hostAddress: bigint;
  facts: CallFacts;
  /** The calls that made the events which it names. */
  waitsFor: number[];
  startNs: number;
  durationNs: number;
  /** Null unless the command was timed and its stamps were sound. Tiny, frequent commands are only sampled. */
  device: { startNs: number; endNs: number } | null;
  launch: Launch | null;
}

export interface Frame {
  /** A row of the table of frames. */
  row: number;
  startNs: number;
  endNs: number;
  /** The frame's length and its parts, less any pacing. */
  busyNs: number;
  partsNs: PartTimes;
  /** The calls of every thread that start in the frame, in order. */
  steps: Step[];
  /** This counts the frame's calls. In a huge frame, `steps` holds only the first of them. */
  calls: number;
}

const MAX_FRAMES = 24;
const MAX_STEPS = 60_000;
const ROLE_NAMES = Object.keys(Role) as (keyof typeof Role)[];

class Walker {
  readonly calls: Calls;
  readonly kernels: Kernels;
  private readonly clObjects = new Map<number, ClObject>();
  private readonly loop: Disturbed;
  private typicalFrames?: Frame[];
  /** Where frames follow the device, their calls were made earlier, between these edges. */
  readonly enqueuedNs?: Float64Array;

  constructor(
    private readonly data: TraceData,
    { trace }: TraceSession,
  ) {
    this.loop = trace.frames;
    this.calls = new Calls({ header: trace, tables: data });
    this.kernels = new Kernels(this.calls);
    if (trace.frames.enqueueNs === null) return;
    const { edgesNs } = findLoop(this.calls, this.kernels, trace.settings.frameKernel, trace.settings.frameLoop);
    this.enqueuedNs = edgesNs.subarray(trace.frames.warmUp);
  }

  typical(): Frame[] {
    return (this.typicalFrames ??= this.frames(this.typicalRows()));
  }

  frames(rows: readonly number[]): Frame[] {
    const { calls, data } = this;
    const follower = new ArgumentFollower(calls);
    const known = [...new Set(rows)].filter((row) => data.frames.startNs[row] !== undefined).sort((a, b) => a - b);
    return known.map((row) => {
      const [first, end] = this.callsOf(row);
      const steps: Step[] = [];
      for (let call = first; call < Math.min(end, first + MAX_STEPS); call++) {
        steps.push(this.step(call, follower));
      }
      const partsNs = Object.fromEntries(PARTS.map((part) => [part, data.frames[part][row]!])) as PartTimes;
      const [startNs, endNs] = [data.frames.startNs[row]!, data.frames.endNs[row]!];
      partsNs.host -= data.frames.pacing[row]!;
      return { row, startNs, endNs, busyNs: busyNsOf(data.frames, row), partsNs, steps, calls: end - first };
    });
  }

  clObject(row: number): ClObject | null {
    const { objects } = this.data;
    if (objects.kind[row] === undefined) return null;
    if (!this.clObjects.has(row)) {
      this.clObjects.set(row, {
        row,
        kind: this.calls.kindOf(row),
        bytes: objects.bytes[row]!,
        flags: objects.flags[row]!,
        hostAddress: objects.hostAddress[row]!,
        parent: objects.parent[row]!,
        createdBy: objects.createdBy[row]!,
        releasedBy: objects.releasedBy[row]!,
        facts: this.calls.objectFacts(row),
      });
    }
    return this.clObjects.get(row)!;
  }

  private callsOf(row: number): [first: number, end: number] {
    const { startNs, endNs } = this.data.frames;
    const [fromNs, toNs] = [this.enqueuedNs?.[row] ?? startNs[row]!, this.enqueuedNs?.[row + 1] ?? endNs[row]!];
    return [this.calls.firstFrom(fromNs), this.calls.firstFrom(toNs)];
  }

  /** Picks frames from all over the run among the middle half by busy time, which is what the summary's parts describe. */
  private typicalRows(): number[] {
    const { frames } = this.data;
    const sorted = undisturbedValues(
      this.loop,
      frames.endNs.map((_, row) => busyNsOf(frames, row)),
    ).sort();
    const cut = Math.floor((sorted.length + 1) / 4);
    const middle = indexesWhere(frames.endNs.length, (row) => {
      const ns = busyNsOf(frames, row);
      return ns >= sorted[cut]! && ns <= sorted[sorted.length - 1 - cut]! && !isDisturbed(this.loop, row);
    });
    const spread = (count: number): number[] =>
      Array.from({ length: count }, (_, at) => middle[Math.floor(((at + 0.5) * middle.length) / count)]!);
    const rows = spread(Math.min(MAX_FRAMES, middle.length));
    const steps = rows.map((row) => this.callsOf(row)).reduce((sum, [first, end]) => sum + end - first, 0);
    return steps <= MAX_STEPS ? rows : spread(Math.max(1, Math.floor((rows.length * MAX_STEPS) / steps)));
  }

  private step(call: number, follower: ArgumentFollower): Step {
    const { calls, data } = this;
    const [role, detail] = [calls.roles[call]!, data.calls.detail[call]!];
    return {
      call,
      api: calls.header.apis[data.calls.api[call]!] ?? '',
      meaning: calls.meaning(call),
      role: ROLE_NAMES[role]!,
      thread: data.calls.thread[call]!,
      queue: isEnqueue(role) || role === Role.flush || role === Role.finish ? calls.queue(call) : NONE,
      blocking: calls.blocks(call),
      object: this.clObject(data.calls.object[call]!),
      other: this.clObject(calls.other(call)),
      offset: data.details.offset[detail] ?? 0,
      bytes: calls.bytes(call),
      flags: data.details.flags[detail] ?? 0,
      hostAddress: data.details.hostAddress[detail] ?? 0n,
      facts: calls.facts(call),
      waitsFor: [...calls.events(call)],
      startNs: calls.startNs(call),
      durationNs: calls.durationNs(call),
      device: isEnqueue(role) ? this.stamps(call) : null,
      launch: role === Role.kernel ? this.launch(call, follower.at(call)) : null,
    };
  }

  private stamps(call: number): Step['device'] {
    const { fault, startNs, endNs } = this.data.commands;
    const row = commandOf(this.data, call);
    return fault[row] === 0 ? { startNs: startNs[row]!, endNs: endNs[row]! } : null;
  }

  private launch(call: number, given: KernelArgument[]): Launch {
    const { calls, data } = this;
    const { other, bytes, value } = data.details;
    const args = given.map(({ index, detail }) => ({
      index,
      memory: calls.isMemory(other[detail] ?? NONE) ? this.clObject(other[detail]!) : null,
      bytes: sane(bytes[detail]),
      value: value[detail] ?? 0n,
    }));
    const { global = [], local = null } = calls.facts(call);
    const memory = [...new Set(args.flatMap((argument) => argument.memory ?? []))];
    return { label: this.kernels.of(call).label, global, local, args, memory };
  }
}

const walkers = new WeakMap<TraceData, Walker>();

function walkerOf(data: TraceData, session: TraceSession): Walker {
  if (!walkers.has(data)) walkers.set(data, new Walker(data, session));
  return walkers.get(data)!;
}

/** Frames of ordinary length, in order but not neighbours; none without a loop. All rules share them: change nothing. */
export function typicalFrames(data: TraceData, session: TraceSession): readonly Frame[] {
  return session.trace.frames.loop === 'none' ? [] : walkerOf(data, session).typical();
}

/** Any frames, such as a typical one's neighbours, in order. Each call goes through the trace once. */
export function framesAt(data: TraceData, session: TraceSession, rows: readonly number[]): Frame[] {
  return walkerOf(data, session).frames(rows);
}

/** When the first frame's calls begin. That is before the frame does, if the host runs ahead of the device. */
export function loopCallsFromNs(data: TraceData, session: TraceSession): number {
  return walkerOf(data, session).enqueuedNs?.[0] ?? data.frames.startNs[0]!;
}

export function objectAt(data: TraceData, session: TraceSession, row: number): ClObject | null {
  return walkerOf(data, session).clObject(row);
}

/** The whole trace, for a rule that must go through all of it. All rules share these too. */
export function wholeTrace(data: TraceData, session: TraceSession): { calls: Calls; kernels: Kernels } {
  return walkerOf(data, session);
}
