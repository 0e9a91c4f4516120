// Finds launches that hand a buffer from one to the next, which the host neither fills nor reads.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { rowOfLaunch } from '~/features/trace/analysis/kernel-sizes';
import { isTransfer, meaningOf, Role } from '~/features/trace/analysis/meanings';
import { itemsOf, medianBy, memoryOf, runOf, sumOf, wholeOf } from '../steps';
import { loopCallsFromNs, type ClObject, type Frame, type Step } from '../walk';
import { waitedNs, type KernelRow } from './load';

/** A kernel at one work size. */
const stageSchema = z.object({
  label: z.string(),
  call: z.number(),
  /** These describe one launch. `bytes` is all that its arguments hold. */
  ...{ fastestNs: z.number(), bytes: z.number(), items: z.number() },
  /** A frame waits this long for those of its launches that give or take a temporary. */
  waitedNs: z.number(),
});

export const temporariesSchema = z.object({
  stages: z.array(stageSchema),
  /** `from` and `to` are places in `stages`. So many buffers of this size go that way in a frame. */
  links: z.array(
    z.object({ from: z.number(), to: z.number(), count: z.number(), bytes: z.number(), isNew: z.boolean() }),
  ),
});

export type Temporaries = z.infer<typeof temporariesSchema>;
export type Stage = z.infer<typeof stageSchema>;

interface Handover {
  from: Step;
  to: Step;
  memory: ClObject;
  isNew: boolean;
}

/** A smaller buffer stays in a cache, and costs less than its launch. */
const LEAST_BYTES = 64 * 1024;
/** Arrays with an element each of 1 to 16 bytes differ in size by these factors, give or take a pool's rounding. */
const [RATIOS, ROUNDING] = [[1, 4 / 3, 1.5, 2, 3, 4, 6, 8, 12, 16], 0.01];
const MOST_LINKS = 32;
const HOLDS_HOST_DATA = CL.MEM_READ_ONLY | CL.MEM_USE_HOST_PTR | CL.MEM_COPY_HOST_PTR;

/** Whether all of a launch's large arguments could have an element for each of the temporary's. */
function isElementWise({ launch }: Step, { bytes }: ClObject): boolean {
  return launch!.memory.every((other) => {
    const ratio = Math.max(other.bytes / bytes, bytes / other.bytes);
    return other.bytes * RATIOS.at(-1)! < bytes || RATIOS.some((each) => Math.abs(ratio / each - 1) <= ROUNDING);
  });
}

/** Marks the rows of `objects` that were given data before the frame, such as weights, which every launch only reads. */
function filledBefore({ calls, objects }: TraceData, { trace }: TraceSession, loopStartNs: number): Uint8Array {
  const fills = trace.apis.map(meaningOf).map(({ role }) => isTransfer(role) && role !== Role.read);
  const filled = new Uint8Array(objects.kind.length);
  for (let call = 0; calls.startNs[call]! < loopStartNs; call++)
    if (fills[calls.api[call]!]) filled[calls.object[call]!] = 1;
  return filled;
}

function handoversIn({ steps }: Frame, filled: Uint8Array): Handover[] {
  const uses = new Map<ClObject, Step[]>();
  /** After a read or a map, the host may decide what comes next. */
  const stretches = new Map<Step, number>();
  let stretch = 0;
  for (const step of steps.filter(({ queue }) => queue >= 0)) {
    if (step.role === 'read' || step.role === 'map') stretch++;
    stretches.set(step, stretch);
    for (const memory of memoryOf(step)) (uses.get(memory) ?? uses.set(memory, []).get(memory)!).push(step);
  }
  return [...uses].flatMap(([memory, all]) => {
    const isNew = memory.createdBy >= steps[0]!.call;
    // Memory from before a window may hold anything.
    const mayHoldData = memory.flags & HOLDS_HOST_DATA || (!isNew && (filled[memory.row] || memory.createdBy < 0));
    if (mayHoldData || memory.bytes < LEAST_BYTES || !all.every(({ launch }) => launch)) return [];
    return all.slice(1).flatMap((to, at) => {
      const from = all[at]!;
      // A kernel that takes turns with itself between kept buffers is an iteration, whose steps need their neighbours.
      const iterates = !isNew && from.launch!.label === to.launch!.label;
      const isNext = from.queue === to.queue && stretches.get(from) === stretches.get(to);
      return isNext && !iterates && isElementWise(from, memory) && isElementWise(to, memory)
        ? [{ from, to, memory, isNew }]
        : [];
    });
  });
}

export function findTemporaries(data: TraceData, session: TraceSession, frames: readonly Frame[]): Temporaries | null {
  if (!frames[0]) return null;
  const { trace } = session;
  const filled = filledBefore(data, session, loopCallsFromNs(data, session));
  const rows = new Map<Step, KernelRow | undefined>();
  const rowOf = (step: Step): KernelRow | undefined =>
    rows.get(step) ?? rows.set(step, rowOfLaunch(trace.kernels, step.launch)).get(step);
  const perFrame = (count: number): number => (count * medianBy(frames, wholeOf)) / frames.length;
  const handovers = frames
    .flatMap((frame) => handoversIn(frame, filled))
    // A kernel that shares data within its groups needs all of its input first, so it can only end a chain.
    .filter(({ from, to }) => rowOf(from) && rowOf(to) && !rowOf(from)!.localBytes);
  const alike = groupsOf(handovers, ({ from, to }) => `${rowOf(from)!.call} ${rowOf(to)!.call}`)
    .filter(({ length }) => length > frames.length / 2)
    .sort((a, b) => sumOf(b, ({ memory }) => memory.bytes) - sumOf(a, ({ memory }) => memory.bytes))
    .slice(0, MOST_LINKS);
  if (alike.length === 0) return null;

  const launches = [...new Set(alike.flat().flatMap(({ from, to }) => [from, to]))].sort((a, b) => a.call - b.call);
  const byRow = groupsOf(launches, rowOf);
  const placeOf = (step: Step): number => byRow.findIndex(([first]) => rowOf(first!) === rowOf(step));
  return {
    stages: byRow.map((steps) => {
      const [row, timed] = [rowOf(steps[0]!)!, steps.filter(({ device }) => device)];
      return {
        label: row.label,
        call: steps[0]!.call,
        fastestNs: timed.reduce((ns, step) => Math.min(ns, runOf(step)), row.meanNs ?? 0),
        bytes: medianBy(steps, ({ launch }) => sumOf(launch!.memory, ({ bytes }) => bytes)),
        items: itemsOf(steps[0]!),
        waitedNs: waitedNs(trace, row) * Math.min(1, perFrame(steps.length) / row.launchesPerFrame),
      };
    }),
    links: alike.map((all) => ({
      from: placeOf(all[0]!.from),
      to: placeOf(all[0]!.to),
      count: perFrame(all.length),
      bytes: medianBy(all, ({ memory }) => memory.bytes),
      isNew: all[0]!.isNew,
    })),
  };
}
