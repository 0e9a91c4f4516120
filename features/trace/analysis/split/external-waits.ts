// A command that waits on a user event waits for the host, and so does all that comes after it. A wait for a
// semaphore is one for another API, such as a camera's or Vulkan, and counts likewise.
import type { Calls } from '../calls';
import { sane } from '../numbers';
import { apiFor, isEnqueue, isTransfer, Role } from '../meanings';

/** A semaphore is taken to hold its queue until the next command there starts. That is known only if it was timed. */
function addSemaphores(calls: Calls, waitsApi: number, untilNs: Float64Array): void {
  const { commands, calls: table } = calls.tables;
  const waits = new Map<number, number>();
  for (let call = 0, row = 0; call < calls.count; call++) {
    const role = calls.roles[call]!;
    if (table.api[call] === waitsApi && role === Role.marker) waits.set(calls.queue(call), call);
    if (role !== Role.kernel && !isTransfer(role)) continue;
    const wait = waits.get(calls.queue(call));
    if (wait === undefined) continue;
    waits.delete(calls.queue(call));
    while (commands.call[row]! < call) row++;
    if (commands.call[row] === call) untilNs[wait] = Math.min(sane(commands.startNs[row]), calls.lastNs);
  }
}

/** For each enqueue and wait, the time until which a user event or a semaphore held it back, or 0. Null if the trace has none. */
export function findExternalWaits(calls: Calls): Float64Array | null {
  const { api } = calls.tables.calls;
  const createsEvent = apiFor(calls.header.apis, 'create-user-event');
  const waitsApi = apiFor(calls.header.apis, 'wait-for-semaphores');
  if (createsEvent < 0 && waitsApi < 0) return null;
  const untilNs = new Float64Array(calls.count);
  for (let call = 0; call < calls.count; call++) if (api[call] === createsEvent) untilNs[call] = calls.lastNs;
  for (let call = 0; call < calls.count; call++) {
    if (calls.roles[call] !== Role.signal) continue;
    for (const event of calls.events(call))
      if (event >= 0) untilNs[event] = Math.min(untilNs[event]!, calls.startNs(call));
  }
  if (waitsApi >= 0) addSemaphores(calls, waitsApi, untilNs);
  const queuesUntilNs = new Map<number, number>();
  for (let call = 0; call < calls.count; call++) {
    const role = calls.roles[call]!;
    const onQueue = isEnqueue(role) || role === Role.finish;
    if (!onQueue && role !== Role.wait && role !== Role.poll) continue;
    let ns = onQueue ? Math.max(untilNs[call]!, queuesUntilNs.get(calls.queue(call)) ?? 0) : 0;
    for (const event of calls.events(call)) ns = Math.max(ns, untilNs[event] ?? 0);
    if (ns <= calls.startNs(call)) continue;
    untilNs[call] = ns;
    if (onQueue) queuesUntilNs.set(calls.queue(call), ns);
  }
  return untilNs;
}
