// What a traced frame moves between the host and the device, and what that costs it.
import { mean, sum } from 'simple-statistics';
import * as z from 'zod';
import type { Part } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import type { TraceData } from '~/core/session/trace';
import { formatBytes, formatNs } from '~/core/units/format';
import { descheduledIn } from '~/features/trace/analysis/host/gaps';
import type { Evidence } from '../finding';
import type { TraceSession } from '~/core/session/schema';
import { typicalFrames, type Frame, type Step } from '../walk';
import { isOnOtherDevice, runOf, sumOf, wholeOf, withoutOtherThreads } from '../steps';

/** A transfer of a page or less costs a round trip to the driver, however it is made. It is not about its data. */
export const PAGE_BYTES = 4096;

const TRANSFERS: readonly Step['role'][] = ['write', 'read', 'map', 'unmap', 'copy'];
export const MAX_CITED = 4;

export const isTransfer = ({ role }: Step): boolean => TRANSFERS.includes(role);
export const isCommand = (step: Step): boolean => step.role === 'kernel' || isTransfer(step);
export const isHostCopy = ({ role }: Step): boolean => role === 'write' || role === 'read';
export const isLarge = ({ bytes }: Step): boolean => bytes > PAGE_BYTES;

/** The steps that are gone become `other` calls, and take their cost with them. */
export function withoutSteps(frame: Frame, isGone: (step: Step) => boolean): Frame {
  if (!frame.steps.some(isGone)) return frame;
  const steps = frame.steps.map((step): Step => (isGone(step) ? { ...step, role: 'other', launch: null } : step));
  const transfer = frameCostNs(frame, (step) => !isGone(step));
  const allocate = frame.partsNs.allocate - allocationNs(frame, isGone);
  return { ...frame, steps, partsNs: { ...frame.partsNs, transfer, allocate } };
}

/** The frames as the rules see them, without other threads and other devices. */
export function framesOnDevice(data: TraceData, session: TraceSession, frames: readonly Frame[]): Frame[] {
  const isElsewhere = (step: Step): boolean => isOnOtherDevice(data, session, step);
  return withoutOtherThreads(frames, session).map((frame) => withoutSteps(frame, isElsewhere));
}

export interface Loop {
  frames: Frame[];
  /** The frame that moves a middling amount. */
  frame: Frame;
}

/** Gives the typical frames if most of them have steps that are `wanted`, or else null. Each is first `changed`. */
export function loopWith(
  data: TraceData,
  session: TraceSession,
  wanted: (step: Step) => boolean,
  changed = (frame: Frame): Frame => frame,
): Loop | null {
  const whole = typicalFrames(data, session).filter(({ steps, calls }) => steps.length === calls);
  const frames = framesOnDevice(data, session, whole).map(changed);
  const ranked = frames
    .map((frame) => ({ frame, bytes: sum(frame.steps.filter(wanted).map(({ bytes }) => bytes + 1)) }))
    .sort((a, b) => a.bytes - b.bytes);
  const middle = ranked[ranked.length >> 1];
  return middle?.bytes ? { frames, frame: middle.frame } : null;
}

export function bytesIn({ steps }: Frame, wanted: (step: Step) => boolean): number {
  return sum(steps.filter(wanted).map(({ bytes }) => bytes));
}

export function partNs({ frames }: Loop, ...parts: Part[]): number {
  return Math.round(mean(frames.map(({ partsNs }) => sum(parts.map((part) => partsNs[part])))));
}

/**
 * What some of a frame's transfers cost it: their share of its `transfer` part. A call's own duration will not do,
 * since a blocking one also waits for the kernels before it.
 */
export function frameCostNs({ steps, partsNs }: Frame, wanted: (step: Step) => boolean): number {
  const transfers = steps.filter(isTransfer);
  const isTimed = transfers.every((step) => step.device !== null || !isLarge(step));
  const runs = transfers.map((step) => (isTimed ? runOf(step) : step.bytes));
  // What is not spent running is latency, which a small transfer pays as much as a large one.
  const latencyNs = isTimed ? Math.max(0, partsNs.transfer - sum(runs)) / transfers.length : 0;
  const weights = runs.map((run) => run + latencyNs);
  const share = sum(weights.filter((_, at) => wanted(transfers[at]!))) / sum(weights);
  return partsNs.transfer * (share || 0);
}

/** What some of a frame's creates and releases cost it. What the driver defers to first use is shared out by size. */
export function allocationNs(frame: Frame, wanted: (step: Step) => boolean): number {
  const calls = frame.steps.filter(({ role }) => role === 'create' || role === 'release');
  const own = calls.filter(wanted);
  const callsNs = (some: Step[]): number => wholeOf(frame) * sumOf(some, ({ durationNs }) => durationNs);
  const madeBytes = (some: Step[]): number =>
    sumOf(some, ({ role, object }) => (role === 'create' && object?.parent === NONE ? object.bytes : 0));
  const deferredNs = Math.max(0, frame.partsNs.allocate - callsNs(calls));
  return Math.min(frame.partsNs.allocate, callsNs(own) + deferredNs * (madeBytes(own) / madeBytes(calls) || 0));
}

/** The wait for a core in which some calls ended. It is in the `host` part, but it goes when they go. */
export function wakingNs(data: TraceData, frame: Frame, wanted: (step: Step) => boolean): number {
  const ns = wholeOf(frame) * sumOf(frame.steps.filter(wanted), ({ call }) => descheduledIn(data, call));
  return Math.min(ns, data.frames.descheduled[frame.row] ?? 0);
}

export function costNs({ frames }: Loop, wanted: (step: Step) => boolean): number {
  return Math.round(mean(frames.map((frame) => frameCostNs(frame, wanted))));
}

/** Whether a frame's commands never run beside each other, and are all done before the next frame starts. */
export function isSerial({ steps }: Frame): boolean {
  const queueOf = new Map(steps.map(({ call, queue }) => [call, queue]));
  let pending = null as Step | null;
  for (const step of steps) {
    const awaits = (last: Step): boolean =>
      step.waitsFor.some((call) => call >= last.call && queueOf.get(call) === last.queue);
    if (isCommand(step) && step.role !== 'unmap') {
      if (pending && pending.queue !== step.queue && !awaits(pending)) return false;
      pending = step;
    }
    const waits = step.blocking || step.role === 'poll';
    if (pending && waits && (step.queue === pending.queue || awaits(pending))) pending = null;
  }
  return pending === null;
}

export function shareHostMemory(a: Step, b: Step): boolean {
  const reaches = (from: Step, to: Step): boolean => from.hostAddress + BigInt(Math.ceil(from.bytes)) > to.hostAddress;
  return a.hostAddress !== 0n && reaches(a, b) && reaches(b, a);
}

export const citedSchema = z.object({ call: z.number().int(), api: z.string(), bytes: z.number(), ns: z.number() });
type Cited = z.infer<typeof citedSchema>;

/** The largest of a frame's steps that are `wanted`, in order, each with its cost. */
export function cite(frame: Frame, wanted: (step: Step) => boolean): Cited[] {
  return frame.steps
    .filter(wanted)
    .sort((a, b) => b.bytes - a.bytes)
    .slice(0, MAX_CITED)
    .sort((a, b) => a.call - b.call)
    .map((step) => ({
      call: step.call,
      api: step.api,
      bytes: step.bytes,
      ns: Math.round(frameCostNs(frame, (other) => other === step)),
    }));
}

/** The frame in which they cost nearest to their mean. What is cited from it agrees with the finding's totals. */
export function ordinaryFrame(loop: Loop, wanted: (step: Step) => boolean): Frame {
  const meanNs = costNs(loop, wanted);
  const bytes = bytesIn(loop.frame, wanted);
  const alike = [loop.frame, ...loop.frames.filter((frame) => bytesIn(frame, wanted) === bytes)];
  const offsNs = alike.map((frame) => Math.abs(frameCostNs(frame, wanted) - meanNs));
  return alike[offsNs.indexOf(Math.min(...offsNs))] ?? loop.frame;
}

export function citedEvidence({ call, api, bytes, ns }: Cited): Evidence {
  return { text: `${api} moves ${formatBytes(bytes)}, and holds the frame up for ${formatNs(ns)}.`, call };
}
