// Which kernels of a trace to tune, and their launches in its captured frame.
import { refusal } from '~/core/diagnostics/refusal';
import { sum } from 'simple-statistics';
import { InputError } from '~/core/errors';
import { groupsOf } from '~/core/groups';
import type { CapturedFrame } from '~/core/session/captured';
import type { Trace, TraceData } from '~/core/session/trace';
import { keptSite } from '~/core/session/trace/sites';
import type { CapturedLaunch } from '~/core/session/tuning';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { formatShare } from '~/core/units/format';
import { listed, printable, quoted } from '~/core/text';
import { waitedNs, type KernelRow } from '~/features/advice/analysis/kernels/load';
import { isUsersCall } from '~/features/advice/analysis/libraries/apply';
import { programFrameNs } from '~/features/advice/analysis/program-frame';
import { itemsIn } from '~/features/kernel/analysis/check';
import type { Launch } from './steps';

/** A kernel of one program at all its work sizes. `row` is the size that takes longest, and `ns` their time in a frame. */
export interface TracedKernel {
  row: KernelRow;
  ns: number;
  workSizes: number;
}

export interface Target extends TracedKernel {
  /** This is the kernel's number among the frame's objects. */
  object: number;
  /** These are the places of its launches among the frame's steps, after the lead-in. */
  steps: number[];
  /** This is the launch with the most work-items. */
  largest: Launch;
  launch: CapturedLaunch;
}

export interface Choice {
  /** A kernel's name, or its label where names repeat. */
  name?: string | undefined;
  /** A row of `calls` that launched the kernel. */
  call?: number | undefined;
}

/** So many of a kernel's launches stand for all when it is timed alone. */
const TIMED_LAUNCHES = 3;

/** Gives the trace's kernels from the largest. One that the host does not wait for still counts by its device time. */
export function tracedKernels(trace: Trace): TracedKernel[] {
  const timeOf = (row: KernelRow): number => Math.max(waitedNs(trace, row), row.perFrameNs ?? 0);
  const rows = [...trace.kernels].sort((a, b) => timeOf(b) - timeOf(a));
  return groupsOf(rows, ({ label }) => label)
    .map((all) => ({ row: all[0], ns: sum(all.map(timeOf)), workSizes: sum(all.map((row) => row.workSizes)) }))
    .sort((a, b) => b.ns - a.ns);
}

export function isLarge({ ns }: TracedKernel, trace: Trace): boolean {
  return ns > LEAST_SHARE * programFrameNs(trace);
}

function isLaunchOf({ calls, objects }: TraceData, call: number, row: KernelRow): boolean {
  return objects.parent[calls.object[call] ?? -1] === row.program;
}

/** Gives the kernels that the user asked for, or else those that matter. Throws an InputError if there are none. */
export function chosenKernels(
  trace: Trace,
  { name, call }: Choice,
  rowOfCall: (call: number) => KernelRow | undefined,
): TracedKernel[] {
  const all = tracedKernels(trace);
  if (all.length === 0) throw new InputError('The trace has no launch of a kernel, so there is nothing to tune.');
  const wanted = (call === undefined ? undefined : rowOfCall(call)?.label) ?? name?.trim();
  const chosen = all.filter((each) =>
    wanted ? each.row.label === wanted || each.row.name === wanted : isLarge(each, trace),
  );
  if (chosen.length > 0) return chosen;
  const fault = wanted
    ? `The trace has no kernel ${quoted(wanted)}`
    : `No kernel takes over ${formatShare(LEAST_SHARE)} of the frame`;
  const labels = all.slice(0, 12).map(({ row }) => printable(row.label));
  throw refusal((inWindow) => `${fault}. Choose ${listed(labels, 'or')} with ${inWindow ? '“Tune”' : '--name'}.`);
}

export function shapeOf({ global, local, offset }: Launch): string {
  return JSON.stringify([global, local, offset]);
}

/** Finds a kernel's launches in the captured frame. Gives null if that frame has none. */
export function targetOf(kernel: TracedKernel, frame: CapturedFrame, data: TraceData): Target | null {
  const { row } = kernel;
  const named = frame.steps.flatMap((step, at) => {
    if (step.kind !== 'launch' || at < frame.firstStep) return [];
    const object = frame.objects[step.kernel];
    return object?.kind === 'kernel' && object.name === row.name ? [{ step, at }] : [];
  });
  // A program that is built anew in each frame has another row of `objects` each time.
  const own = row.label === row.name ? named : named.filter(({ step }) => isLaunchOf(data, step.call, row));
  const [first] = [...own].sort((a, b) => itemsIn(b.step.global) - itemsIn(a.step.global));
  if (!first || itemsIn(first.step.global) === 0) return null;
  const largest = first.step;
  const alike = own.filter(({ step }) => isAlike(step, largest));
  const { global, local, offset } = largest;
  const workSizes = new Set(alike.map(({ step }) => shapeOf(step))).size;
  return {
    ...kernel,
    object: largest.kernel,
    steps: alike.map(({ at }) => at),
    largest,
    launch: { label: row.label, call: row.call, global, local, offset, launches: alike.length, workSizes },
  };
}

/** One local size can serve only the launches that have as many sides. */
export function isAlike(step: Launch, other: Launch): boolean {
  return step.kernel === other.kernel && step.global.length === other.global.length && itemsIn(step.global) > 0;
}

export function launchesOf({ steps }: Target, frame: CapturedFrame): Launch[] {
  return steps.map((at) => frame.steps[at] as Launch);
}

/**
 * Picks the launches to time, each with the share of all the launches that it stands for. They lie at even distances
 * through the kernel's work-items, so that a pyramid's large levels count for what they cost.
 */
export function timedLaunches(target: Target, frame: CapturedFrame): { step: number; weight: number }[] {
  const { steps } = target;
  if (steps.length <= TIMED_LAUNCHES) return steps.map((step) => ({ step, weight: 1 / steps.length }));
  const items = launchesOf(target, frame).map(({ global }) => itemsIn(global));
  const stride = sum(items) / TIMED_LAUNCHES;
  let done = 0;
  return steps.flatMap((step, at) => {
    const picks = Math.round((done + items[at]!) / stride) - Math.round(done / stride);
    done += items[at]!;
    return picks > 0 ? [{ step, weight: (picks * stride) / items[at]! / steps.length }] : [];
  });
}

/** Gives the kernels whose sizes advice tries to better. A library's launches are not its user's to change. */
export function kernelsToAdvise(trace: Trace): TracedKernel[] {
  if (trace.frames.loop === 'none') return [];
  return tracedKernels(trace).filter(
    (kernel) => isLarge(kernel, trace) && !kernel.row.requiredLocal && isUsersCall(keptSite(trace, kernel.row.call)),
  );
}
