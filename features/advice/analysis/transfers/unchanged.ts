// Finds the bytes that go up again in every frame, although the tracer saw no change in them.
import { mean } from 'simple-statistics';
import * as z from 'zod';
import { CL } from '~/core/opencl-constants';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { detailFacts } from '~/core/session/trace/facts';
import { endOf, sumOf } from '../steps';
import type { Frame, Step } from '../walk';
import { accessReader } from './kernel-writes';
import {
  allocationNs,
  frameCostNs,
  loopWith,
  partNs,
  shareHostMemory,
  wakingNs,
  withoutSteps,
  type Loop,
} from './moves';

/** The proxy has the variants `present`, `once`, and `copied`, which resets each buffer from a copy on the device. */
export const uploadsSchema = z.object({
  uploads: z.array(
    z.object({
      by: z.enum(['copy', 'map', 'create']),
      bytes: z.number().int().positive(),
      blocking: z.boolean(),
      /** Its buffer is made and released in every frame. */
      fresh: z.boolean(),
    }),
  ),
});

export type UploadsParams = z.infer<typeof uploadsSchema>;

/** A source must go up in this share of the frames. A ring of test pictures has each in half of them at most. */
const NEARLY_ALL = 0.75;
const HOST_ARRAY = CL.MEM_COPY_HOST_PTR | CL.MEM_USE_HOST_PTR;

export interface Unchanged {
  loop: Loop;
  /** The uploads of `loop.frame`: writes, unmaps, and calls that make a buffer with CL_MEM_COPY_HOST_PTR. */
  uploads: Step[];
  /** The device overwrites all their buffers, so each upload is a reset. */
  resets: boolean;
  /** The trace does not show that no kernel writes them. */
  mayBeWritten: boolean;
  /** Nothing else varies, and the kernels or the host take longer: this is how a benchmark with one test picture looks. */
  mayStandIn: boolean;
  /** Gives a frame's steps that serve those uploads. */
  stepsIn(frame: Frame): Set<Step>;
  /** What they cost on average and in each frame, and how much of that is in the `host` part. */
  costNs: number;
  costsNs: number[];
  hostNs: number;
}

function sourceOf({ hostAddress, bytes }: Pick<Step, 'hostAddress' | 'bytes'>): string {
  return `${hostAddress} ${bytes}`;
}

/** Goes through the whole trace, since a change in any frame counts. The first frame may differ from the start-up. */
function steadySources(data: TraceData): Set<string> {
  const { calls, details, frames } = data;
  const counts = new Map<number, { all: number; late: number }>();
  const isCompared = data.texts.map((text) => text.length < 200 && text.includes('"unchanged":'));
  for (let call = 0; call < calls.detail.length; call++) {
    const detail = calls.detail[call]!;
    if (detail < 0 || details.text[detail]! < 0 || !isCompared[details.text[detail]!]) continue;
    if (!counts.has(detail)) counts.set(detail, { all: 0, late: 0 });
    const count = counts.get(detail)!;
    count.all++;
    if (calls.startNs[call]! >= frames.endNs[0]!) count.late++;
  }
  const repeats = new Map<string, number>();
  const verdicts = new Map<number, boolean | undefined>();
  for (const [detail, { all, late }] of counts) {
    const text = details.text[detail]!;
    if (!verdicts.has(text)) verdicts.set(text, detailFacts(data, detail).unchanged);
    const source = sourceOf({ hostAddress: details.hostAddress[detail]!, bytes: details.bytes[detail]! });
    repeats.set(source, (repeats.get(source) ?? 0) + (verdicts.get(text) ? all : late > 0 ? -Infinity : 0));
  }
  // It takes two repeats for the tracer to compare a source whole.
  const fewest = Math.max(2, NEARLY_ALL * (frames.startNs.length - 1));
  return new Set([...repeats].flatMap(([source, count]) => (count >= fewest ? [source] : [])));
}

/** Whether the host gives the device anything new: other bytes, an import, or another value of an argument. */
function hasNewInput({ frames }: Loop, isSteady: (step: Step) => boolean): boolean {
  const sends = ({ role, object, flags, facts, meaning }: Step): boolean =>
    role === 'write' ||
    (role === 'unmap' && (facts.unchanged !== undefined || !(flags & CL.MAP_READ))) ||
    (role === 'create' && (meaning.imports || ((object?.flags ?? 0) & HOST_ARRAY) !== 0));
  const valuesOf = ({ steps }: Frame): string =>
    steps.flatMap(({ launch }) => launch?.args.flatMap(({ memory, value }) => (memory ? [] : value)) ?? []).join();
  return (
    frames.every(({ steps }) => steps.some((step) => sends(step) && !isSteady(step))) ||
    new Set(frames.map(valuesOf)).size > 1
  );
}

/** The host fills a mapping in the time between its map and its unmap, if it makes no other call there. */
function fillingNs({ steps }: Frame, own: Set<Step>): number {
  return sumOf([...steps.keys()], (at) => {
    const [map, unmap] = [steps[at]!, steps[at + 1]];
    const isFill = map.role === 'map' && unmap?.role === 'unmap' && own.has(map) && own.has(unmap);
    return isFill ? Math.max(0, unmap.startNs - endOf(map)) : 0;
  });
}

function find(data: TraceData, session: TraceSession): Unchanged | null {
  const loop = loopWith(data, session, ({ facts }) => facts.unchanged === true);
  if (!loop) return null;
  const steady = steadySources(data);
  const isSteady = (step: Step): boolean => step.role !== 'map' && step.role !== 'read' && steady.has(sourceOf(step));
  const accessOf = accessReader(data, session)(loop.frame);
  const reads = loop.frame.steps.filter(({ role }) => role === 'read');
  // A result that is the same in every frame is no upload, whether it is mapped or read into the array.
  const isResult = (step: Step): boolean =>
    step.role === 'unmap'
      ? (step.flags & CL.MAP_READ) !== 0 && accessOf(step.object!) !== 'reads'
      : reads.some((read) => shareHostMemory(read, step));
  const all = loop.frame.steps.filter(
    (step) => step.object && step.facts.unchanged && isSteady(step) && !isResult(step),
  );
  const kept = all.filter(({ object }) => accessOf(object!) !== 'writes');
  const uploads = kept.length > 0 ? kept : all;
  const roomBytes = (session.trace.devices[0]?.globalMemoryBytes || Infinity) / 2;
  const keptBytes = sumOf([...new Map(uploads.map((step) => [sourceOf(step), step.bytes])).values()], Number);
  if (uploads.length === 0 || keptBytes > roomBytes) return null;

  const sources = new Set(uploads.map(sourceOf));
  const stepsIn = ({ steps }: Frame): Set<Step> => {
    const own = steps.filter((step) => step.role !== 'read' && sources.has(sourceOf(step)));
    // A buffer that is made only to take those bytes would be made once too.
    const filled = new Set(own.flatMap(({ object, bytes }) => (object && bytes >= object.bytes / 2 ? object : [])));
    const isLifetime = ({ role, object }: Step): boolean =>
      (role === 'create' || role === 'release') && filled.has(object!);
    return new Set([...own, ...steps.filter(isLifetime)]);
  };
  const costs = loop.frames.map((frame) => {
    const own = stepsIn(frame);
    const isOwn = (step: Step): boolean => own.has(step);
    const hostNs = fillingNs(frame, own) + wakingNs(data, frame, isOwn);
    return { hostNs, allNs: hostNs + frameCostNs(frame, isOwn) + allocationNs(frame, isOwn) };
  });
  const costsNs = costs.map(({ allNs }) => Math.round(allNs));
  const [costNs, hostNs] = [mean(costsNs), mean(costs.map((cost) => cost.hostNs))].map(Math.round) as [number, number];
  const largestOtherNs = Math.max(partNs(loop, 'compute'), partNs(loop, 'host') - hostNs);
  return {
    loop,
    uploads,
    resets: kept.length === 0,
    mayBeWritten: kept.some(({ object }) => accessOf(object!) === 'unknown'),
    mayStandIn: costNs < largestOtherNs && !hasNewInput(loop, isSteady),
    stepsIn,
    costNs,
    costsNs,
    hostNs,
  };
}

const found = new WeakMap<TraceData, Unchanged | null>();

export function unchangedUploads(data: TraceData, session: TraceSession): Unchanged | null {
  if (!found.has(data)) found.set(data, find(data, session));
  return found.get(data) ?? null;
}

/** Works as `loopWith` does, but without the uploads that need not be made at all. */
export function loopWithChanging(data: TraceData, session: TraceSession, wanted: (step: Step) => boolean): Loop | null {
  const unchanged = unchangedUploads(data, session);
  if (!unchanged || unchanged.resets || unchanged.mayStandIn) return loopWith(data, session, wanted);
  return loopWith(data, session, wanted, (frame) => {
    const own = unchanged.stepsIn(frame);
    return withoutSteps(frame, (step) => own.has(step));
  });
}
