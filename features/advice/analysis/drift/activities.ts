// What a frame does, in a form that can be set against another frame's.
import * as z from 'zod';
import type { TraceSession } from '~/core/session/schema';
import type { TraceData } from '~/core/session/trace';
import { NONE } from '~/core/session/trace/tables';
import { printable } from '~/core/text';
import { commandOf, type Calls } from '~/features/trace/analysis/calls';
import { descheduledIn } from '~/features/trace/analysis/host/gaps';
import { isTransfer, isWait, Role } from '~/features/trace/analysis/meanings';
import { stretchesIn } from '../host/stretches';
import { medianBy } from '../steps';
import { wholeTrace } from '../walk';

export const subjectSchema = z.object({
  kind: z.enum(['kernel', 'build', 'allocation', 'transfer', 'call', 'host']),
  /** This is a kernel's name, or else an entry point. The host's time is named by the call before it. */
  label: z.string(),
  /** This is its longest call. For the host's time it is the call before, and `nextCall` the one after. */
  call: z.number(),
  nextCall: z.number().optional(),
});

export type Subject = z.infer<typeof subjectSchema>;

export interface Amounts {
  count: number;
  /** This counts work-items or bytes. */
  size: number;
  /** A command has its time on the device, so a wait for earlier commands is no part of it. */
  ns: number;
  sleepNs: number;
}

export interface Activity extends Subject, Amounts {
  longestNs: number;
  /** These are the values that a kernel's arguments were set to in the frame, each as "index=value". */
  values: Set<string>;
}

export type Activities = Map<string, Activity>;

export const NOTHING: Amounts = { count: 0, size: 0, ns: 0, sleepNs: 0 };
const MOST_VALUES = 64;
/** The frames that one rule looks at hold about this many calls at most. */
const CALLS_LOOKED_AT = 500_000;

/** Gives how many frames can be looked at, up to `wanted`. */
export function affordableFrames({ calls, frames }: TraceData, wanted: number): number {
  return Math.min(wanted, Math.floor((CALLS_LOOKED_AT * frames.startNs.length) / calls.api.length));
}

function kindOf(role: number): Subject['kind'] {
  if (role === Role.kernel) return 'kernel';
  if (role === Role.build) return 'build';
  if (role === Role.create || role === Role.release) return 'allocation';
  return isTransfer(role) ? 'transfer' : 'call';
}

/** A command that was not timed is tiny, so its call's time is a wait for others if it blocks. */
function timeOf(calls: Calls, call: number): number {
  const { fault, startNs, endNs } = calls.tables.commands;
  const row = commandOf(calls.tables, call);
  const ownNs = calls.blocks(call) ? 0 : Math.max(0, calls.durationNs(call) - descheduledIn(calls.tables, call));
  return fault[row] === 0 ? Math.max(ownNs, endNs[row]! - startNs[row]!) : ownNs;
}

export function activitiesOf(data: TraceData, session: TraceSession, row: number): Activities {
  const { calls, kernels } = wholeTrace(data, session);
  const span = { startNs: data.frames.startNs[row]!, endNs: data.frames.endNs[row]! };
  const apiOf = (call: number): string => session.trace.apis[data.calls.api[call]!] ?? '';
  const activities: Activities = new Map();
  const activity = (kind: Subject['kind'], label: string, key = label): Activity => {
    if (!activities.has(`${kind} ${key}`))
      activities.set(`${kind} ${key}`, { kind, label, call: NONE, ...NOTHING, longestNs: -1, values: new Set() });
    return activities.get(`${kind} ${key}`)!;
  };
  const add = (to: Activity, ns: number, size: number, at: Pick<Subject, 'call' | 'nextCall'>): void => {
    to.count++;
    to.size += size;
    to.ns += ns;
    if (ns > to.longestNs) Object.assign(to, { longestNs: ns }, at);
  };
  const first = calls.firstFrom(span.startNs);
  for (let call = first, end = Math.min(calls.firstFrom(span.endNs), first + CALLS_LOOKED_AT); call < end; call++) {
    const role = calls.roles[call]!;
    // More polls and longer waits follow from a slow frame, and do not cause it.
    if (role === Role.poll || isWait(role)) continue;
    if (role === Role.kernel) {
      const items = calls.facts(call).global?.reduce((product, size) => product * size, 1) ?? 0;
      add(activity('kernel', kernels.of(call).name), timeOf(calls, call), items, { call });
    } else if (calls.meaning(call).operation === 'set-value' && calls.other(call) === NONE) {
      const { values } = activity('kernel', calls.objectFacts(data.calls.object[call]!).name ?? '');
      const detail = data.calls.detail[call]!;
      if (values.size < MOST_VALUES) values.add(`${data.details.offset[detail]}=${data.details.value[detail]}`);
    } else add(activity(kindOf(role), apiOf(call)), timeOf(calls, call), calls.bytes(call), { call });
  }
  for (const { before, after, workNs, sleepNs } of stretchesIn(data, session, span)) {
    if (calls.roles[after] === Role.poll) continue;
    const host = activity('host', apiOf(before), `${apiOf(before)} ${data.calls.stack[before]}`);
    add(host, workNs + sleepNs, 0, { call: before, nextCall: after });
    host.sleepNs += sleepNs;
  }
  if (!session.trace.busy) shareWaits(data, row, [...activities.values()]);
  return activities;
}

/** Without device times, a frame's compute and transfers are shared evenly among its commands. */
function shareWaits({ frames }: TraceData, row: number, activities: Activity[]): void {
  for (const [kind, part] of [
    ['kernel', 'compute'],
    ['transfer', 'transfer'],
  ] as const) {
    const own = activities.filter((each) => each.kind === kind);
    const count = own.reduce((sum, each) => sum + each.count, 0) || 1;
    for (const each of own) each.ns = (frames[part][row]! * each.count) / count;
  }
}

/** Gives the median amounts of one activity over some frames. */
export function usualAmounts(frames: readonly Activities[], key: string): Amounts {
  const middle = (amount: keyof Amounts): number => medianBy(frames, (frame) => frame.get(key)?.[amount] ?? 0);
  return { count: middle('count'), size: middle('size'), ns: middle('ns'), sleepNs: middle('sleepNs') };
}

export function subjectOf({ kind, label, call, nextCall }: Subject): Subject {
  return { kind, label, call, nextCall };
}

/** Names an activity within a sentence. */
export function subjectText({ kind, label }: Subject): string {
  if (kind === 'host') return `the host's code after ${printable(label)}`;
  return `${kind === 'kernel' ? 'kernel ' : ''}${printable(label)}`;
}
