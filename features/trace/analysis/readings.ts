// The table `usage` holds two kinds of reading: those that follow a large allocation, and samples of a CPU device's waits.
import type { TraceTables } from '~/core/session/trace/tables';
import { firstWhere, indexesWhere } from './numbers';
import { isEnqueue, isWait, meaningOf, Role } from './meanings';

export type Readings = TraceTables['usage'] & {
  /** The commands and waits that followed a large allocation and were not read, since the tracer rested; ascending. */
  rests: number[];
};

/** tracer/usage.c watches so many commands and waits after an allocation of this size. */
const WATCHED_CALLS = 12;
const WATCHED_BYTES = 256 * 1024;

/** After an allocation, tracer/usage.c reads at every command and wait. Before a sample, it lets more than this many pass. */
const MOST_UNREAD = 100;

/** Whether the tracer watched every large allocation whose next command or wait lies between these calls. */
export function isWatched({ rests }: Readings, firstCall: number, lastCall: number): boolean {
  return (rests[firstWhere(rests.length, (at) => rests[at]! >= firstCall)] ?? Infinity) > lastCall;
}

function findRests({ calls, usage, objects }: TraceTables, roles: readonly number[]): number[] {
  const rests: number[] = [];
  const useFrom = (call: number): number => {
    while (call < calls.api.length && !isWait(roles[calls.api[call]!]!) && !isEnqueue(roles[calls.api[call]!]!)) call++;
    return call;
  };
  let [next, row] = [0, 0];
  objects.createdBy.forEach((made, object) => {
    if (made < next || objects.bytes[object]! < WATCHED_BYTES) return;
    next = useFrom(made);
    while (usage.call[row]! < next) row++;
    // The very next may be another process's, so any reading among those that would be watched will do.
    const read = usage.call[row] ?? Infinity;
    let last = next;
    for (let count = 1; count < WATCHED_CALLS && last < read; count++) last = useFrom(last + 1);
    if (last < read && next < calls.api.length) rests.push(next);
  });
  return rests;
}

/** Keeps only the readings that follow an allocation. */
export function allocationReadings(tables: TraceTables, apis: readonly string[]): Readings {
  const { calls, usage } = tables;
  const roles = apis.map((api) => meaningOf(api).role);
  const roleAt = (call: number): number => roles[calls.api[call]!] ?? Role.other;
  const isKept = new Uint8Array(usage.call.length);
  let [next, unread] = [0, Infinity];
  usage.call.forEach((call, row) => {
    for (; next < call && unread <= MOST_UNREAD; next++) if (isWait(roleAt(next)) || isEnqueue(roleAt(next))) unread++;
    if (isWait(roleAt(call)) && unread > MOST_UNREAD) return;
    [next, unread, isKept[row]] = [call + 1, 0, 1];
  });
  const rows = indexesWhere(isKept.length, (row) => isKept[row] === 1);
  const columns = Object.entries(usage).map(([name, column]) => [
    name,
    column.slice(0, rows.length).map((_, at) => column[rows[at]!]!),
  ]);
  return { ...(Object.fromEntries(columns) as TraceTables['usage']), rests: findRests(tables, roles) };
}
