// Finds the memory that a program makes and releases in every frame, and what the trace shows of its cost.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import { firstWhere } from '~/features/trace/analysis/numbers';
import { allocationReadings, isWatched, type Readings } from '~/features/trace/analysis/readings';
import { NONE } from '~/core/session/trace/tables';
import type { TraceData } from '~/core/session/trace';
import type { TraceSession } from '~/core/session/schema';
import { loopCallsFromNs, type Frame, type Step, type ClObject } from '../walk';
import { importReader } from '../transfers/imported';
import { lifetimesSchema, LONGEST_RUN_NS, type LifetimesParams } from './params';
import { baseOf, endOf, idleness, measurableFrames, medianBy, runOf, sumOf, wholeOf } from '../steps';

/** Counts and times are those of a frame. */
export const freshMemorySchema = z.object({
  count: z.number(),
  bytes: z.number(),
  /** Some of it is made with CL_MEM_COPY_HOST_PTR, or with CL_MEM_USE_HOST_PTR. */
  copied: z.boolean(),
  wrapped: z.boolean(),
  /** The `allocate` part of each typical frame, less that of memory which cannot be kept, and what it is made of. */
  allocateNs: z.array(z.number()),
  createNs: z.number(),
  releaseNs: z.number(),
  /** The first uses: the calls that launch, the writes and maps, and all of them until they end. */
  enqueueNs: z.number(),
  sendNs: z.number().nullable(),
  useNs: z.number(),
  /** The host's time in mappings that are first uses, where it is the host that meets the new pages. */
  mappedNs: z.number(),
  /** The reads that later fetch most of such a buffer. */
  readNs: z.number(),
  /** Page faults around the first uses. Null where the tracer took no readings. */
  faults: z.number().nullable(),
  /** New memory came as new pages in this share of the frames that have readings. */
  newPagesShare: z.number(),
  /** The same share among all frames, the short and the long ones too. */
  newPagesShareOfAll: z.number().optional(),
  /** Rows of `calls`, for the largest object of one frame. */
  calls: z.object({ create: z.number(), use: z.number(), release: z.number() }),
  replay: lifetimesSchema,
  /** How many times the proxy goes into the frame. */
  scale: z.number(),
});

export type FreshMemory = z.infer<typeof freshMemorySchema>;

/** Even huge pages make a fault for so many bytes, and a few faults happen anyway. */
const BYTES_PER_FAULT = 4 * 2 ** 20;
const STRAY_FAULTS = 16;
/** Smaller buffers fit the caches better, so this proxy is shrunk later than the others. */
const RUN_LENGTH_FACTOR = 3;
const MOST_BUFFERS = 32;
const MOST_BYTES = 256 * 2 ** 20;
/** This many of a frame's first uses stand for the rest. */
const MOST_USES = 200;
const MOST_FRAMES_READ = 10_000;

interface Lifetime {
  memory: ClObject;
  create: Step;
  use?: Step;
  /** The end of a first use that is a map. */
  unmap?: Step;
  read?: Step;
}

function lifetimesIn({ steps }: Frame): Lifetime[] {
  const lifetimes = new Map<ClObject | null, Lifetime>();
  for (const step of steps) {
    const memory = step.object;
    if (step.role === 'create' && memory) {
      if (memory.parent === NONE && memory.bytes > 0) lifetimes.set(memory, { memory, create: step });
    } else if (step.queue !== NONE) {
      for (const used of step.launch?.memory ?? [memory, step.other]) {
        const lifetime = lifetimes.get(used);
        const readsBuffer = step.role === 'read' && step.meaning.extent === 'range';
        if (lifetime?.use && readsBuffer && step.bytes >= lifetime.memory.bytes / 2) lifetime.read ??= step;
        if (lifetime?.use?.role === 'map' && step.role === 'unmap') lifetime.unmap ??= step;
        if (lifetime) lifetime.use ??= step;
      }
    }
  }
  return [...lifetimes.values()];
}

function firstUseOf({ memory, use }: Lifetime): LifetimesParams['buffers'][number]['firstUse'] {
  // After a small write, such as a header, it is a kernel that meets the new pages.
  if (!use || use.bytes < memory.bytes / 2) return 'kernel';
  return use.role === 'write' || use.role === 'map' ? use.role : use.role === 'copy' ? 'fill' : 'kernel';
}

function isSentAhead(lifetime: Lifetime): boolean {
  return firstUseOf(lifetime) === 'write' && !lifetime.use?.blocking;
}

function faultsIn(usage: Readings, { steps }: Frame, uses: readonly Step[]): number | null {
  const first = firstWhere(usage.call.length, (row) => usage.call[row]! >= (uses[0]?.call ?? Infinity));
  const last = firstWhere(usage.call.length, (row) => usage.call[row]! > steps.at(-1)!.call) - 1;
  const isWhole = isWatched(usage, steps[0]!.call, steps.at(-1)!.call);
  return last < first || !isWhole ? null : Math.max(0, usage.faultsAfter[last]! - usage.faultsBefore[first]!);
}

/** Gives the page faults of each frame that has readings. */
function faultsByFrame(usage: Readings, { calls, frames }: TraceData): number[] {
  const firstFrom = (ns: number): number =>
    firstWhere(usage.call.length, (row) => calls.startNs[usage.call[row]!]! >= ns);
  const step = Math.ceil(frames.startNs.length / MOST_FRAMES_READ);
  const faults: number[] = [];
  for (let frame = 0; frame < frames.startNs.length; frame += step) {
    const [first, last] = [firstFrom(frames.startNs[frame]!), firstFrom(frames.endNs[frame]!) - 1];
    if (last >= first) faults.push(usage.faultsAfter[last]! - usage.faultsBefore[first]!);
  }
  return faults;
}

type Sum = 'count' | 'bytes' | `${'create' | 'release' | 'enqueue' | 'send' | 'use' | 'mapped' | 'read'}Ns`;
type Costs = Record<Sum, number> & { frame: Frame; lifetimes: Lifetime[]; allocateNs: number; faults: number | null };

function bytesOf(lifetimes: Lifetime[]): number {
  return sumOf(lifetimes, ({ memory }) => memory.bytes);
}

/** `made` is all of the frame's new memory. What is deferred to first use is shared out by size. */
function costsOf(usage: Readings, frame: Frame, made: Lifetime[], canKeep: (memory: ClObject) => boolean): Costs {
  const lifetimes = made.filter(({ memory }) => canKeep(memory));
  const share = bytesOf(lifetimes) / bytesOf(made);
  const shareIn = (use: Step): number =>
    bytesOf(lifetimes.filter((lifetime) => lifetime.use === use)) /
    bytesOf(made.filter((lifetime) => lifetime.use === use));
  const whole = wholeOf(frame);
  const idleNs = idleness(frame);
  const uses = [...new Set(lifetimes.flatMap(({ use }) => use ?? []))].sort((a, b) => a.call - b.call);
  const sends = new Set(
    lifetimes.filter((lifetime) => ['write', 'map'].includes(firstUseOf(lifetime))).map(({ use }) => use),
  );
  const some = uses.slice(0, MOST_USES);
  const over = (cost: (use: Step) => number): number =>
    (whole * sumOf(some, cost) * uses.length) / Math.max(some.length, 1);
  const callNs = (use: Step): number => idleNs(use.startNs, endOf(use));
  const callsNs = (steps: Step[]): number => whole * sumOf(steps, ({ durationNs }) => durationNs);
  const calls = frame.steps.filter(({ role }) => role === 'create' || role === 'release');
  const releases = calls.filter(({ role, object }) => role === 'release' && object?.parent === NONE && canKeep(object));
  const othersNs = callsNs(calls.filter(({ object }) => object && !canKeep(object)));
  const deferredNs = Math.max(0, frame.partsNs.allocate - callsNs(calls));
  const faults = faultsIn(usage, frame, uses);
  return {
    frame,
    lifetimes,
    count: whole * lifetimes.length,
    bytes: whole * bytesOf(lifetimes),
    allocateNs: Math.max(0, frame.partsNs.allocate - othersNs - (1 - share) * deferredNs),
    createNs: whole * sumOf(lifetimes, ({ create }) => create.durationNs),
    releaseNs: callsNs(releases),
    enqueueNs: over((use) => (use.launch ? shareIn(use) * callNs(use) : 0)),
    sendNs: over((use) => (sends.has(use) ? callNs(use) + runOf(use) : 0)),
    useNs: over((use) => (use.device ? callNs(use) + runOf(use) : use.durationNs)),
    mappedNs: whole * sumOf(lifetimes, ({ use, unmap }) => (use && unmap ? unmap.startNs - endOf(use) : 0)),
    readNs: whole * sumOf(lifetimes, ({ read }) => (read ? runOf(read) : 0)),
    faults: faults && share * faults,
  };
}

/** An even sample of the objects, shrunk until a run is short. */
function proxyBuffers(lifetimes: Lifetime[], costNs: number): { buffers: LifetimesParams['buffers']; share: number } {
  const stride = Math.ceil(lifetimes.length / MOST_BUFFERS);
  const some = [...lifetimes].sort((a, b) => b.memory.bytes - a.memory.bytes).filter((_, at) => at % stride === 0);
  const bytes = bytesOf(some);
  const shrink = Math.min(1, (RUN_LENGTH_FACTOR * LONGEST_RUN_NS * stride) / costNs, MOST_BYTES / bytes);
  const buffers = some
    .sort((a, b) => a.create.call - b.create.call)
    .map((lifetime) => ({
      bytes: 16 * Math.ceil((lifetime.memory.bytes * shrink) / 16),
      hostFlags: lifetime.memory.flags & (CL.MEM_USE_HOST_PTR | CL.MEM_ALLOC_HOST_PTR | CL.MEM_COPY_HOST_PTR),
      firstUse: firstUseOf(lifetime),
      ...(lifetime.read && { isRead: true }),
      ...(isSentAhead(lifetime) && { isSentAhead: true }),
    }));
  return { buffers, share: (shrink * some.length) / lifetimes.length };
}

export function findFreshMemory(data: TraceData, session: TraceSession): FreshMemory | null {
  const frames = measurableFrames(data, session);
  const all = frames.map(lifetimesIn);
  // A buffer over the host's own array can be kept only if that array comes round again.
  const wrapped = all.flat().filter(({ memory }) => memory.flags & CL.MEM_USE_HOST_PTR && memory.releasedBy !== NONE);
  const recurring = new Set(
    groupsOf(wrapped, ({ memory }) => memory.hostAddress).flatMap(([, again]) => again?.memory.hostAddress ?? []),
  );
  const importOf = importReader(data, session);
  // A frame may release what an earlier one made, and a view goes with the memory behind it.
  const canKeep = (memory: ClObject): boolean => {
    const { createdBy, releasedBy, flags, hostAddress } = baseOf(data, session, memory);
    const isOfLoop = (data.calls.startNs[createdBy] ?? -Infinity) >= loopCallsFromNs(data, session);
    // Imported memory is another's, so no buffer of the program's own can take its place.
    if (importOf(memory)) return false;
    return isOfLoop && releasedBy !== NONE && (!(flags & CL.MEM_USE_HOST_PTR) || recurring.has(hostAddress));
  };
  const usage = allocationReadings(data, session.trace.apis);
  const costs = frames.flatMap((frame, at) =>
    all[at]!.some(({ memory }) => canKeep(memory)) ? [costsOf(usage, frame, all[at]!, canKeep)] : [],
  );
  if (costs.length <= frames.length / 2) return null;

  const middle = (key: Sum): number => medianBy(costs, (cost) => cost[key]);
  const { lifetimes, frame } = [...costs].sort((a, b) => a.bytes - b.bytes)[costs.length >> 1]!;
  const largest = lifetimes.reduce((most, lifetime) => (lifetime.memory.bytes > most.memory.bytes ? lifetime : most));
  const readings = costs.flatMap(({ faults }) => faults ?? []);
  const faults = readings.length > 0 ? medianBy(readings, Number) : null;
  const { buffers, share } = proxyBuffers(lifetimes, middle('createNs') + middle('useNs') + middle('releaseNs'));
  const areNewPages = (count: number): boolean => count >= Math.max(STRAY_FAULTS, middle('bytes') / BYTES_PER_FAULT);
  const newPagesShare = (counts: number[]): number => counts.filter(areNewPages).length / Math.max(counts.length, 1);
  const ofAll = faultsByFrame(usage, data);
  const anyWith = (flag: number): boolean => lifetimes.some(({ memory }) => memory.flags & flag);
  return {
    ...{
      count: middle('count'),
      bytes: middle('bytes'),
      copied: anyWith(CL.MEM_COPY_HOST_PTR),
      wrapped: anyWith(CL.MEM_USE_HOST_PTR),
    },
    allocateNs: costs.map((cost) => cost.allocateNs),
    ...{ createNs: middle('createNs'), releaseNs: middle('releaseNs'), enqueueNs: middle('enqueueNs') },
    // The proxy has buffers alone, and an image's transfers are not theirs. Nor can it time a write that goes ahead.
    sendNs: lifetimes.every((lifetime) => lifetime.memory.kind === 'buffer' && !isSentAhead(lifetime))
      ? middle('sendNs')
      : null,
    ...{ useNs: middle('useNs'), mappedNs: middle('mappedNs'), readNs: middle('readNs'), faults },
    newPagesShare: newPagesShare(readings),
    ...(ofAll.length > 0 && { newPagesShareOfAll: newPagesShare(ofAll) }),
    calls: {
      create: largest.create.call,
      use: (largest.use ?? largest.create).call,
      release: largest.memory.releasedBy,
    },
    replay: { buffers, newPages: areNewPages(faults ?? 0) },
    scale: wholeOf(frame) / share,
  };
}
