// Finds the waits that stand between two launches and give the host nothing.
import * as z from 'zod';
import { groupsOf } from '~/core/groups';
import { CL } from '~/core/opencl-constants';
import { meaningOf } from '~/features/trace/analysis/meanings';
import { rowOfLaunch } from '~/features/trace/analysis/kernel-sizes';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import type { TraceData } from '~/core/session/trace';
import type { TraceSession } from '~/core/session/schema';
import { framesAt, objectAt, typicalFrames, type Frame, type Step, type ClObject } from '../walk';
import { launchGroupsSchema, LONGEST_RUN_NS } from './params';
import { areIdentical } from './identical-threads';
import {
  baseOf,
  endOf,
  isOnCpu,
  itemsOf,
  mapsOpenAt,
  measurableFrames,
  medianBy,
  memoryOf,
  otherThreadsIn,
  runOf,
  standInItems,
  sumOf,
  wholeOf,
} from '../steps';

export const needlessWaitsSchema = z.object({
  /** A frame has this many needless waits, which take `waitNs`. `legsNs` is each frame's time in the groups that they end. */
  waits: z.number(),
  waitNs: z.number(),
  legsNs: z.array(z.number()),
  /** The frame's last wait is among them, since no frame brings a result back. */
  acrossFrames: z.boolean(),
  call: z.number(),
  span: z.object({ startNs: z.number(), endNs: z.number() }),
  replay: launchGroupsSchema,
  /** The traced times were multiplied by this to give the proxy's. */
  shrink: z.number(),
  /** This counts the other threads that launch meanwhile. The proxy has them only if they are identical. */
  rivals: z.number(),
});

export type NeedlessWaits = z.infer<typeof needlessWaitsSchema>;

const TINY_ITEMS = 1024;
const MOST_LAUNCHES = 256;
/** A queue needs this many launch groups to reach its steady pace. */
const FEWEST_GROUPS = 6;

/** Commands of one queue, and the wait for them. It lasts until the next command. */
interface LaunchGroup {
  commands: Step[];
  waits: Step[];
  endNs: number;
  /** It follows another needless wait. */
  continues: boolean;
}

/** These facts decide whether a wait is needless. */
interface Setting {
  inOrder(queue: number): boolean;
  /** The host, or something beyond OpenCL, may look at it after any wait. */
  isShared(memory: ClObject): boolean;
  /** Whether a later command on another queue touches this one's memory. */
  isHandedOn(command: Step): boolean;
  acrossFrames: boolean;
}

/** The memory that is mapped when a frame starts, and that the frame does not unmap. */
function keptMappedIn(data: TraceData, session: TraceSession, frame: Frame): Set<number> {
  const mapped = new Set(mapsOpenAt(data, session, frame, (object) => object).keys());
  for (const { role, object } of frame.steps) if (role === 'unmap' && object) mapped.delete(object.row);
  return mapped;
}

function sharing(data: TraceData, session: TraceSession, frame: Frame): Setting['isShared'] {
  const keptMapped = keptMappedIn(data, session, frame);
  const isOpen = ({ kind, flags, row, parent, createdBy, facts }: ClObject): boolean =>
    kind === 'svm' ||
    facts.imported === true ||
    Boolean(flags & CL.MEM_USE_HOST_PTR) ||
    keptMapped.has(row) ||
    keptMapped.has(parent) ||
    meaningOf(session.trace.apis[data.calls.api[createdBy] ?? NONE]).imports;
  return (memory) => isOpen(memory) || isOpen(baseOf(data, session, memory));
}

/** `steps` are those of every thread, in a frame and the next. */
function handingOn(data: TraceData, session: TraceSession, steps: Step[]): Setting['isHandedOn'] {
  const basesOf = (step: Step): number[] => memoryOf(step).map((memory) => baseOf(data, session, memory).row);
  // By memory and queue, the last call that touches it. NONE stands for any memory.
  const lastUses = new Map<number, Map<number, number>>();
  for (const step of steps.filter(isCommand)) {
    for (const row of step.meaning.hidesMemory ? [NONE] : basesOf(step)) {
      lastUses.set(row, (lastUses.get(row) ?? new Map<number, number>()).set(step.queue, step.call));
    }
  }
  return (command) =>
    [NONE, ...basesOf(command)].some((row) =>
      [...(lastUses.get(row) ?? [])].some(([queue, call]) => queue !== command.queue && call > command.call),
    );
}

/** Whether the command leaves the host nothing to read, and holds none of its memory. */
function staysOnDevice(step: Step, { isShared }: Setting): boolean {
  const { role, meaning } = step;
  if ((role !== 'kernel' && role !== 'copy') || meaning.reachesHost) return false;
  return !memoryOf(step).some(isShared);
}

function isCommand({ role, queue }: Step): boolean {
  return queue !== NONE && role !== 'flush' && role !== 'finish' && role !== 'marker';
}

function launchGroupsIn({ steps, endNs: frameEndNs }: Frame, setting: Setting): LaunchGroup[] {
  const needsWait = (step: Step): boolean =>
    isCommand(step) && ((step.role !== 'unmap' && !staysOnDevice(step, setting)) || setting.isHandedOn(step));
  const groups: LaunchGroup[] = [];
  let [commands, waits, continues]: [Step[], Step[], boolean] = [[], [], false];
  // The frame's first wait also ends what the frame before left under way.
  let isNeeded = steps.reduce((isOpen, step) => !step.blocking && (isOpen || needsWait(step)), false);
  const close = (endNs: number, next: Step | undefined): void => {
    const last = commands.at(-1);
    const drains = ({ role, queue, waitsFor }: Step): boolean =>
      role === 'finish' ? queue === last?.queue : waitsFor.includes(last?.call ?? NONE);
    const isNeedless =
      !isNeeded &&
      next !== undefined &&
      staysOnDevice(next, setting) &&
      setting.inOrder(next.queue) &&
      waits.every(drains) &&
      commands.some(({ launch }) => launch) &&
      commands.every(({ queue }) => queue === next.queue);
    if (isNeedless) groups.push({ commands, waits, endNs, continues });
    [commands, waits, isNeeded, continues] = [[], [], false, isNeedless];
  };
  for (const step of steps) {
    if (step.role === 'finish' || step.role === 'wait') waits.push(step);
    // The host wants the command's times, or hands on to something that a trace cannot follow.
    else if (step.meaning.operation === 'read-device-times' || step.role === 'signal') isNeeded ||= waits.length > 0;
    else if (isCommand(step)) {
      if (waits.length > 0) close(step.startNs, step);
      if (step.blocking) close(step.startNs, undefined);
      else if (needsWait(step)) isNeeded = true;
      else if (step.role !== 'unmap') commands.push(step);
    }
  }
  if (setting.acrossFrames && waits.length > 0) close(frameEndNs, commands[0]);
  return groups;
}

/** A frame of tiny launches, each waited for, that moves no data is only a step of some longer work. */
function isMereStep({ steps, startNs, endNs, busyNs, partsNs }: Frame): boolean {
  const commands = steps.filter(isCommand);
  const isTiny = commands.every((step) => itemsOf(step) <= TINY_ITEMS) || partsNs.compute < partsNs.launch / 4;
  return (
    isTiny &&
    commands.every(({ launch }) => launch) &&
    steps.filter(({ blocking }) => blocking).length >= commands.length &&
    busyNs === endNs - startNs &&
    partsNs.host < busyNs / 2
  );
}

/** A wait also orders frames that take turns on several queues. */
function keepsItsQueue(data: TraceData, session: TraceSession, row: number): boolean {
  const steps = framesAt(data, session, [row - 1, row, row + 1]).flatMap((frame) => frame.steps);
  const own = steps.filter(({ launch, thread }) => launch && thread === session.trace.frames.thread);
  return new Set(own.map(({ queue }) => queue)).size === 1;
}

/** Gives a command's time on the device, from the timed ones of its kind; NaN for a kernel that was never timed. */
function runTimes(commands: Step[], { trace }: TraceSession): (step: Step) => number {
  const kindOf = (step: Step): string => `${step.launch?.label ?? step.api} ${itemsOf(step)} ${step.bytes}`;
  const timed = groupsOf(
    commands.filter(({ device }) => device),
    kindOf,
  );
  const known = new Map(timed.map((steps) => [kindOf(steps[0]!), medianBy(steps, runOf)]));
  return (step) =>
    known.get(kindOf(step)) ?? (step.launch ? (rowOfLaunch(trace.kernels, step.launch)?.meanNs ?? NaN) : 0);
}

export function findNeedlessWaits(data: TraceData, session: TraceSession): NeedlessWaits | null {
  const frames = measurableFrames(data, session);
  if (!frames[0]) return null;
  const isShared = sharing(data, session, frames[0]);
  const queues = data.objects.kind.filter((kind) => OBJECT_KINDS[kind] === 'queue').length;
  const around =
    queues > 1
      ? framesAt(
          data,
          session,
          frames.flatMap(({ row }) => [row, row + 1]),
        )
      : [];
  const stepsFrom = (first: number): Step[] =>
    around.flatMap(({ row, steps }) => (row === first || row === first + 1 ? steps : []));
  const inOrder = (queue: number): boolean =>
    !((objectAt(data, session, queue)?.flags ?? 0) & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE);
  const acrossFrames =
    frames.filter(isMereStep).length > frames.length / 2 && keepsItsQueue(data, session, frames[0].row);
  const found = frames
    .map((frame) => {
      const isHandedOn = handingOn(data, session, stepsFrom(frame.row));
      return { whole: wholeOf(frame), groups: launchGroupsIn(frame, { inOrder, isShared, isHandedOn, acrossFrames }) };
    })
    .filter(({ groups }) => groups.length > 0);
  if (found.length <= frames.length / 2) return null;

  const all = found.flatMap(({ groups }) => groups);
  const commands = all.flatMap((group) => group.commands);
  const runNs = runTimes(commands, session);
  const perGroup = (value: (group: LaunchGroup) => number): number =>
    medianBy(found, ({ groups }) => sumOf(groups, value) / groups.length);
  const callsNs = (steps: Step[]): number => sumOf(steps, ({ durationNs }) => durationNs);
  const lengthNs = (group: LaunchGroup): number => group.endNs - group.commands[0]!.startNs;
  const tripNs = perGroup((group) => callsNs(group.commands) + callsNs(group.waits));
  const hostNs = Math.max(0, perGroup(lengthNs) - tripNs);
  const deviceNs = perGroup((group) => sumOf(group.commands, runNs));
  const launches = Math.min(Math.round((4 * commands.length) / all.length) / 4, MOST_LAUNCHES / 2);

  const inARow = acrossFrames ? Infinity : 1 + Math.round(all.length / all.filter((group) => !group.continues).length);
  const fitting = Math.floor(Math.min(LONGEST_RUN_NS / (tripNs + hostNs), MOST_LAUNCHES / launches));
  const proxyGroups = Math.min(inARow, Math.max(fitting, FEWEST_GROUPS));
  const shrink = Math.min(1, LONGEST_RUN_NS / (proxyGroups * (tripNs + hostNs)));
  const waits = medianBy(found, ({ groups, whole }) => whole * groups.length);
  const others = otherThreadsIn(typicalFrames(data, session), session);
  const shown = found[found.length >> 1]!.groups;
  return {
    waits,
    waitNs: waits * perGroup((group) => callsNs(group.waits)),
    legsNs: found.map(({ groups, whole }) => whole * sumOf(groups, lengthNs)),
    acrossFrames,
    call: shown[0]!.waits[0]!.call,
    span: { startNs: shown[0]!.commands[0]!.startNs, endNs: endOf(shown.at(-1)!.waits.at(-1)!) },
    replay: {
      ...{ legs: proxyGroups, launches, onEvents: shown[0]!.waits[0]!.role === 'wait' },
      items: standInItems(medianBy(commands, itemsOf), (deviceNs * shrink) / launches),
      ...{ hostNs: Math.round(hostNs * shrink), tripNs: Math.round(tripNs * shrink) },
      deviceNs: Number.isFinite(deviceNs) ? Math.round(deviceNs * shrink) : null,
      ...(!isOnCpu(session) && areIdentical(others, typicalFrames(data, session), session) && { twins: others.size }),
    },
    shrink,
    rivals: others.size,
  };
}
