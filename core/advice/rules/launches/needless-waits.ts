// Finds the waits that stand between two launches and give the host nothing.
import * as z from 'zod';
import { NONE } from '../../../trace/tables';
import type { TraceData } from '../../../trace/trace';
import type { TracedSession } from '../../rule';
import { thingAt, type Frame, type Step } from '../../walk';
import { HOST_PTR, legsSchema, LONGEST_RUN_NS } from './params';
import { endOf, groupsOf, itemsOf, middleOf, ownFrames, runOf, sumOf, wholeOf } from './steps';

export const needlessWaitsSchema = z.object({
  /** In a frame: how many, the time in them, and the time of the legs that they end. */
  waits: z.number(),
  waitNs: z.number(),
  legsNs: z.array(z.number()),
  /** The frame's last wait is among them, since no frame brings a result back. */
  acrossFrames: z.boolean(),
  call: z.number(),
  span: z.object({ startNs: z.number(), endNs: z.number() }),
  replay: legsSchema,
  /** What the replay's times were multiplied by. */
  shrink: z.number(),
});

export type NeedlessWaits = z.infer<typeof needlessWaitsSchema>;

const OUT_OF_ORDER = 1;
const TINY_ITEMS = 1024;
const MOST_ITEMS = 16_384;
const MOST_LAUNCHES = 256;
/** Enough for a queue to reach its stride. */
const FEWEST_LEGS = 6;

/** Commands of one queue, and the wait for them. It lasts until the next command. */
interface Leg {
  commands: Step[];
  waits: Step[];
  endNs: number;
  /** It follows another needless wait. */
  continues: boolean;
}

/** Whether the command leaves the host nothing to read, and holds none of its memory. */
function staysOnDevice({ role, launch, object, other, api }: Step): boolean {
  if ((role !== 'kernel' && role !== 'copy') || /SVM|Native|Acquire|Release|Migrate|INTEL/.test(api)) return false;
  const memory = launch?.memory ?? [object, other];
  return !memory.some((each) => each && (each.kind === 'svm' || each.flags & HOST_PTR.use));
}

function legsIn(frame: Frame, inOrder: (queue: number) => boolean, acrossFrames: boolean): Leg[] {
  const legs: Leg[] = [];
  let [commands, waits, isNeeded, continues]: [Step[], Step[], boolean, boolean] = [[], [], false, false];
  const close = (endNs: number, next: Step | undefined): void => {
    const isNeedless =
      !isNeeded &&
      next !== undefined &&
      staysOnDevice(next) &&
      inOrder(next.queue) &&
      commands.some(({ launch }) => launch) &&
      commands.every(({ queue }) => queue === next.queue);
    if (isNeedless) legs.push({ commands, waits, endNs, continues });
    [commands, waits, isNeeded, continues] = [[], [], false, isNeedless];
  };
  for (const step of frame.steps) {
    if (step.role === 'finish' || step.role === 'wait') waits.push(step);
    // The host wants the command's times, or hands on to something that a trace cannot follow.
    else if (step.api === 'clGetEventProfilingInfo' || step.role === 'signal') isNeeded ||= waits.length > 0;
    else if (step.queue !== NONE && step.role !== 'flush' && step.role !== 'marker') {
      if (waits.length > 0) close(step.startNs, step);
      if (step.blocking) close(step.startNs, undefined);
      else if (staysOnDevice(step)) commands.push(step);
      else isNeeded ||= step.role !== 'unmap';
    }
  }
  if (acrossFrames && waits.length > 0) close(frame.endNs, commands[0]);
  return legs;
}

/** A frame of tiny launches, each waited for, that moves no data is only a step of some longer work. */
function isMereStep({ steps, startNs, endNs, partsNs }: Frame): boolean {
  const commands = steps.filter(({ role, queue }) => queue !== NONE && role !== 'flush' && role !== 'finish');
  const isTiny = commands.every((step) => itemsOf(step) <= TINY_ITEMS) || partsNs.compute < partsNs.launch / 4;
  return (
    isTiny &&
    commands.every(({ launch }) => launch) &&
    steps.filter(({ blocking }) => blocking).length >= commands.length &&
    partsNs.host < (endNs - startNs) / 2
  );
}

/** Gives a command's time on the device, from the timed ones of its kind; NaN if there are none. */
function runTimes(commands: Step[], { trace }: TracedSession): (step: Step) => number {
  const kindOf = (step: Step): string => `${step.launch?.label ?? step.api} ${itemsOf(step)} ${step.bytes}`;
  const timed = groupsOf(
    commands.filter(({ device }) => device),
    kindOf,
  );
  const known = new Map(timed.map((steps) => [kindOf(steps[0]!), middleOf(steps, runOf)]));
  const means = new Map(trace.kernels.map(({ label, meanNs }) => [label, meanNs]));
  return (step) => known.get(kindOf(step)) ?? means.get(step.launch?.label ?? '') ?? NaN;
}

export function findNeedlessWaits(data: TraceData, session: TracedSession): NeedlessWaits | null {
  const frames = ownFrames(data, session);
  const inOrder = (queue: number): boolean => !((thingAt(data, session, queue)?.flags ?? 0) & OUT_OF_ORDER);
  const acrossFrames = frames.filter(isMereStep).length > frames.length / 2;
  const found = frames
    .map((frame) => ({ whole: wholeOf(frame), legs: legsIn(frame, inOrder, acrossFrames) }))
    .filter(({ legs }) => legs.length > 0);
  if (found.length <= frames.length / 2) return null;

  const all = found.flatMap(({ legs }) => legs);
  const commands = all.flatMap((leg) => leg.commands);
  const runNs = runTimes(commands, session);
  const perLeg = (value: (leg: Leg) => number): number =>
    middleOf(found, ({ legs }) => sumOf(legs, value) / legs.length);
  const callsNs = (steps: Step[]): number => sumOf(steps, ({ durationNs }) => durationNs);
  const lengthNs = (leg: Leg): number => leg.endNs - leg.commands[0]!.startNs;
  const tripNs = perLeg((leg) => callsNs(leg.commands) + callsNs(leg.waits));
  const hostNs = Math.max(0, perLeg(lengthNs) - tripNs);
  const deviceNs = perLeg((leg) => sumOf(leg.commands, runNs));
  const launches = Math.min(Math.round(commands.length / all.length), MOST_LAUNCHES / 2);

  const inARow = acrossFrames ? Infinity : 1 + Math.round(all.length / all.filter((leg) => !leg.continues).length);
  const fitting = Math.floor(Math.min(LONGEST_RUN_NS / (tripNs + hostNs), MOST_LAUNCHES / launches));
  const legs = Math.min(inARow, Math.max(fitting, FEWEST_LEGS));
  const shrink = Math.min(1, LONGEST_RUN_NS / (legs * (tripNs + hostNs)));
  const waits = middleOf(found, ({ legs, whole }) => whole * legs.length);
  const shown = found[found.length >> 1]!.legs;
  return {
    waits,
    waitNs: waits * perLeg((leg) => callsNs(leg.waits)),
    legsNs: found.map(({ legs, whole }) => whole * sumOf(legs, lengthNs)),
    acrossFrames,
    call: shown[0]!.waits[0]!.call,
    span: { startNs: shown[0]!.commands[0]!.startNs, endNs: endOf(shown.at(-1)!.waits.at(-1)!) },
    replay: {
      ...{ legs, launches, onEvents: shown[0]!.waits[0]!.role === 'wait' },
      items: Math.min(Math.max(Math.round(middleOf(commands, itemsOf) / 2) * 2, 1), MOST_ITEMS),
      ...{ hostNs: Math.round(hostNs * shrink), tripNs: Math.round(tripNs * shrink) },
      deviceNs: Number.isFinite(deviceNs) ? Math.round(deviceNs * shrink) : null,
    },
    shrink,
  };
}
