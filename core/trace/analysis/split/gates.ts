// A command that waits on a user event waits for the host, and so does all that comes after it.
import type { Calls } from '../calls';
import { isEnqueue, Role } from '../roles';

/** For each enqueue and wait, the time until which a user event held it back, or 0. Null if the trace has none. */
export function findGates(calls: Calls): Float64Array | null {
  const { api } = calls.tables.calls;
  const createsEvent = calls.capture.apis.indexOf('clCreateUserEvent');
  if (createsEvent < 0 || !api.includes(createsEvent)) return null;
  const untilNs = new Float64Array(calls.count);
  for (let call = 0; call < calls.count; call++) if (api[call] === createsEvent) untilNs[call] = calls.lastNs;
  for (let call = 0; call < calls.count; call++) {
    if (calls.roles[call] !== Role.signal) continue;
    for (const event of calls.events(call))
      if (event >= 0) untilNs[event] = Math.min(untilNs[event]!, calls.startNs(call));
  }
  const queuesUntilNs = new Map<number, number>();
  for (let call = 0; call < calls.count; call++) {
    const role = calls.roles[call]!;
    const onQueue = isEnqueue(role) || role === Role.finish;
    if (!onQueue && role !== Role.wait && role !== Role.poll) continue;
    let ns = onQueue ? (queuesUntilNs.get(calls.queue(call)) ?? 0) : 0;
    for (const event of calls.events(call)) ns = Math.max(ns, untilNs[event] ?? 0);
    if (ns <= calls.startNs(call)) continue;
    untilNs[call] = ns;
    if (onQueue) queuesUntilNs.set(calls.queue(call), ns);
  }
  return untilNs;
}
