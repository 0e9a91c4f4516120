// What must be known of a frame's steps before they can be played from one thread, again and again.
import { CL } from '~/core/opencl-constants';
import type { CapturedFrame } from '~/core/session/captured';
import { isMemory, parentOf } from '~/core/session/captured/layout';
import type { Step } from '~/core/session/captured/steps';

/** As a frame is repeated, `to` takes over what `from` made in the repetition before. */
interface Handover {
  from: number;
  to: number;
}

export interface Plan {
  /** These blocking steps do not block, since another thread has steps to take meanwhile. */
  deferred: Set<number>;
  /** For each step, the deferred ones that must have ended before it. One more entry stands for the frame's end. */
  settles: number[][];
  /** These steps ask for an event. */
  events: Set<number>;
  /** For each step, whether every command before it is known to have ended. One more entry stands for the frame's end. */
  isIdle: boolean[];
  /** For each command, the step by whose return it is known to have ended. */
  endsBy: Map<number, number>;
  /** Whether the frame waits for the device at all. */
  waits: boolean;
  /** Whether the frame can follow itself, given the handovers of memory objects, events and mappings. */
  repeats: boolean;
  handovers: Record<'memory' | 'events' | 'maps', Handover[]>;
}

export function isBlocking(step: Step): boolean {
  return step.kind === 'finish' || step.kind === 'wait' || ('blocking' in step && step.blocking);
}

export function rootOf({ objects }: CapturedFrame, memory: number): number {
  for (let parent; (parent = parentOf(objects[memory]!)) !== null;) memory = parent;
  return memory;
}

/** The memory objects that a step may change. */
export function writtenBy({ objects }: CapturedFrame, step: Step): number[] {
  if ('to' in step) return [step.to.memory];
  if (step.kind === 'map') return step.flags === CL.MAP_READ ? [] : [step.from.memory];
  if (step.kind !== 'launch') return [];
  return step.args.flatMap((arg) => {
    const object = arg.kind === 'object' ? objects[arg.object] : undefined;
    return arg.kind === 'object' && isMemory(object) && !(object.flags & CL.MEM_READ_ONLY) ? [arg.object] : [];
  });
}

/** A wait is needed only by its own thread's next step, or by a step that followed it. Both began later, so no order deadlocks. */
function deferWaits(steps: readonly Step[]): Pick<Plan, 'deferred' | 'settles'> {
  const deferred = new Set<number>();
  let open: number[] = [];
  const settles = steps.map((step, at) => {
    const due = open.filter((wait) => steps[wait]!.thread === step.thread || step.follows.includes(wait));
    open = open.filter((wait) => !due.includes(wait));
    const next = steps[at + 1];
    if (isBlocking(step) && next && next.thread !== step.thread && !next.follows.includes(at)) {
      deferred.add(at);
      open.push(at);
    }
    return due;
  });
  return { deferred, settles: [...settles, open] };
}

function followCommands(
  { steps, objects }: CapturedFrame,
  { deferred, settles }: Pick<Plan, 'deferred' | 'settles'>,
): Pick<Plan, 'isIdle' | 'endsBy'> {
  const running = new Map<number, number[]>();
  const endsBy = new Map<number, number>();
  /** Gives the running commands of a queue up to a step, and forgets them. */
  const takeUpTo = (queue: number, last: number): number[] => {
    const commands = running.get(queue) ?? [];
    const after = commands.findIndex((command) => command > last);
    return commands.splice(0, after < 0 ? commands.length : after);
  };
  const end = (first: number, by: number): void => {
    for (const ended = [first]; ended.length > 0;) {
      const at = ended.pop()!;
      if (endsBy.has(at)) continue;
      endsBy.set(at, by);
      const step = steps[at]!;
      const waitsFor = 'waitsFor' in step ? step.waitsFor : [];
      for (const awaited of waitsFor) ended.push(awaited);
      if (!('queue' in step)) continue;
      const queue = objects[step.queue];
      const waitsForAll = ['finish', 'marker', 'barrier'].includes(step.kind) && waitsFor.length === 0;
      if (waitsForAll || !(queue?.kind === 'queue' && queue.outOfOrder)) {
        for (const earlier of takeUpTo(step.queue, at)) ended.push(earlier);
      } else running.set(step.queue, running.get(step.queue)?.filter((command) => command !== at) ?? []);
    }
  };
  const isIdle = settles.map((due, at) => {
    for (const wait of due) end(wait, at);
    const wasIdle = [...running.values()].every((commands) => commands.length === 0);
    const step = steps[at];
    if (step && 'queue' in step && 'waitsFor' in step) {
      if (!running.has(step.queue)) running.set(step.queue, []);
      running.get(step.queue)!.push(at);
    }
    if (step && isBlocking(step) && !deferred.has(at)) end(at, at);
    return wasIdle;
  });
  return { isIdle, endsBy };
}

/** Pairs each thing that the frame takes from before it with a like one that it leaves behind. Null if one has no pair. */
function pair(taken: number[], left: number[], keyOf: (at: number) => string): Handover[] | null {
  const free = new Set(left);
  const pairs = taken.flatMap((to) => {
    const from = [...free].find((at) => keyOf(at) === keyOf(to));
    return from !== undefined && free.delete(from) ? [{ from, to }] : [];
  });
  return pairs.length === taken.length ? pairs : null;
}

function findHandovers({ steps, objects, firstStep }: CapturedFrame): Pick<Plan, 'repeats' | 'handovers'> {
  const own = steps.slice(firstStep);
  const [made, released] = (['create', 'release'] as const).map(
    (kind) => new Set(own.flatMap((step) => (step.kind === kind ? [step.object] : []))),
  ) as [Set<number>, Set<number>];
  const memory = pair(
    [...released].filter((at) => !made.has(at)),
    [...made].filter((at) => !released.has(at)),
    (at) => JSON.stringify({ ...objects[at], contents: null, hostAlignment: null }),
  );
  const unmapped = new Set(own.flatMap((step) => (step.kind === 'unmap' ? [step.map] : [])));
  const leftMapped = own.flatMap(({ kind }, at) =>
    kind === 'map' && !unmapped.has(firstStep + at) ? [firstStep + at] : [],
  );
  const maps = pair(
    [...unmapped].filter((at) => at < firstStep),
    leftMapped,
    (at) => {
      const step = steps[at]!;
      return JSON.stringify(step.kind === 'map' && [step.from, step.region, step.flags]);
    },
  );
  const events = new Map<number, number>();
  for (const awaited of own.flatMap((step) => ('waitsFor' in step ? step.waitsFor : []))) {
    // The same step of the next frame lies one frame's length on. A pipeline two frames deep hands over twice.
    for (let to = awaited; to < firstStep; to = events.get(to) ?? Infinity) {
      const isLike = (step: Step | undefined): boolean => step?.kind === steps[to]!.kind;
      const from = isLike(steps[to + own.length]) ? to + own.length : steps.map(isLike).lastIndexOf(true);
      if (from > to) events.set(to, from);
    }
  }
  const signalsEarlier = own.some((step) => step.kind === 'signal' && step.event < firstStep);
  const signals = own.filter(({ kind }) => kind === 'signal').length;
  const isGated = signalsEarlier || signals < own.filter(({ kind }) => kind === 'user-event').length;
  return {
    repeats: memory !== null && maps?.length === leftMapped.length && !isGated,
    handovers: {
      memory: memory ?? [],
      maps: maps ?? [],
      events: [...events].map(([to, from]) => ({ from, to })).sort((a, b) => a.to - b.to),
    },
  };
}

export function planOf(frame: CapturedFrame): Plan {
  const { steps, firstStep } = frame;
  const waiting = deferWaits(steps);
  const repetition = findHandovers(frame);
  const events = new Set([
    ...steps.flatMap((step) => ('waitsFor' in step ? step.waitsFor : [])),
    ...steps.flatMap((step, at) => (step.kind === 'user-event' || (step.kind === 'map' && !step.blocking) ? [at] : [])),
    ...[...waiting.deferred].filter((at) => steps[at]!.kind !== 'wait'),
    ...repetition.handovers.events.map(({ from }) => from),
  ]);
  return {
    ...waiting,
    ...followCommands(frame, waiting),
    ...repetition,
    events,
    waits: steps.slice(firstStep).some(isBlocking),
  };
}
