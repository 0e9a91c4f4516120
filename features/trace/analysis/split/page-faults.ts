// New memory is paid for in page faults, which are system time. The tracer reads both around a large object's first
// use. Linux splits CPU time by timer ticks, so one reading means little: they are summed over each kind of command.
import { commandOf, type Calls } from '../calls';
import { firstWhere, sane, shareOf } from '../numbers';
import { allocationReadings, isWatched } from '../readings';
import { Role } from '../meanings';
import { Warmth, type Deferred, type CommandKind } from './command-kinds';
import type { Schedule } from './schedule';

/** Even huge pages make a fault for so many bytes. */
const BYTES_PER_FAULT = 4 * 1024 * 1024;
const MIN_FAULTS = 16;
/** What a launch's call costs anyway. */
const USUAL_CALL_NS = 20_000;
/** Linux shares CPU time out by the process's past ticks, which can leave up to this share of any call as system time. */
const STRAY_SHARE = 0.05;
/** How far on the readings are searched for the end of a use. */
const READINGS_AHEAD = 32;

/** Sums over the uses of one kind. Those that share a stretch of readings share it by their run times. */
class Sums {
  uses = 0;
  faults = 0;
  cpuNs = 0;
  systemNs = 0;
  wallNs = 0;
  runNs = 0;
  /** These count the launches whose calls returned before their kernels ran. */
  calls = 0;
  callNs = 0;
  callSystemNs = 0;
  mostCallSystemNs = 0;
  /** This is those calls' work before the driver stamped the command QUEUED, which is next to none on used memory. */
  unqueuedNs = 0;
  /** These count what the host pays when it first touches a new mapping. */
  touchFaults = 0;
  touchNs = 0;
}

function sumReadings(calls: Calls, schedule: Schedule): Map<CommandKind, Sums> {
  const { commands, calls: table } = calls.tables;
  const usage = allocationReadings(calls.tables, calls.header.apis);
  const rows = usage.call.length;
  const all = new Map<CommandKind, Sums>();
  const rise = (later: Float64Array, last: number, earlier: Float64Array, first: number): number =>
    sane(later[last]! - earlier[first]!);
  const isCold = (call: number): boolean => (schedule.kindOf(call)?.warmth ?? Warmth.warm) !== Warmth.warm;
  /** The readings of one process, from a row on, until the tracer rested. */
  const ahead = (first: number): number[] => {
    const process = calls.processOf(table.thread[usage.call[first]!]!);
    return Array.from({ length: Math.min(READINGS_AHEAD, rows - first) }, (_, by) => first + by).filter(
      (row) =>
        usage.call[row]! >= 0 &&
        calls.processOf(table.thread[usage.call[row]!]!) === process &&
        isWatched(usage, usage.call[first]!, usage.call[row]!),
    );
  };

  for (let first = firstWhere(rows, (row) => usage.call[row]! >= 0); first < rows; first++) {
    if (!isCold(usage.call[first]!)) continue;
    const later = ahead(first);
    const cold: number[] = [];
    let [doneNs, busyUntilNs] = [0, 0];
    const last = later.find((row) => {
      const call = usage.call[row]!;
      if (schedule.kindOf(call)) busyUntilNs = Math.max(busyUntilNs, schedule.endNs[call]!);
      if (isCold(call)) {
        cold.push(row);
        doneNs = Math.max(doneNs, schedule.endNs[call]!);
      }
      return calls.blocks(call) && calls.endNs(call) >= doneNs - USUAL_CALL_NS;
    });
    if (last === undefined) continue;
    const wallNs = sane(Math.min(busyUntilNs, calls.endNs(usage.call[last]!)) - calls.startNs(usage.call[first]!));
    const systemNs = rise(usage.systemAfterNs, last, usage.systemBeforeNs, first);
    const runsNs = cold.reduce((sum, row) => sum + schedule.runNs(usage.call[row]!) + 1, 0);
    for (const row of cold) {
      const call = usage.call[row]!;
      const kind = schedule.kindOf(call)!;
      const sums = all.get(kind) ?? new Sums();
      all.set(kind, sums);
      const share = (schedule.runNs(call) + 1) / runsNs;
      sums.uses++;
      sums.faults += share * rise(usage.faultsAfter, last, usage.faultsBefore, first);
      sums.systemNs += share * systemNs;
      sums.cpuNs += share * (systemNs + rise(usage.userAfterNs, last, usage.userBeforeNs, first));
      sums.wallNs += share * wallNs;
      sums.runNs += schedule.runNs(call);
      if (kind.role === Role.kernel && schedule.startNs[call]! >= calls.endNs(call) - USUAL_CALL_NS) {
        sums.calls++;
        sums.callNs += calls.durationNs(call);
        const inCallNs = rise(usage.systemAfterNs, row, usage.systemBeforeNs, row);
        sums.callSystemNs += inCallNs;
        sums.mostCallSystemNs = Math.max(sums.mostCallSystemNs, inCallNs);
        const unqueuedNs = (commands.queuedNs[commandOf(calls.tables, call)] ?? 0) - calls.startNs(call);
        sums.unqueuedNs += sane(Math.min(unqueuedNs, inCallNs + rise(usage.userAfterNs, row, usage.userBeforeNs, row)));
      }
      // The host fills a new mapping before its next command.
      const next = kind.role === Role.map ? later.find((each) => each > last) : undefined;
      if (next === undefined) continue;
      sums.touchFaults += share * rise(usage.faultsBefore, next, usage.faultsAfter, last);
      sums.touchNs += share * rise(usage.systemBeforeNs, next, usage.systemAfterNs, last);
    }
    first = last;
  }
  return all;
}

/** Where no page fault bears it out, system time that lies mostly in one call is a stray tick, and only the rest counts. */
function withoutStrayTick({ uses, calls, callNs, callSystemNs, mostCallSystemNs }: Sums): number {
  const restNs = callSystemNs - mostCallSystemNs;
  if (uses < 3 || restNs >= mostCallSystemNs) return callSystemNs;
  return restNs > STRAY_SHARE * callNs ? (restNs * calls) / (calls - 1) : 0;
}

/** What the readings show of each kind's deferred cost. A kind of which they show nothing is left out. */
export function faultsAround(calls: Calls, schedule: Schedule): Map<CommandKind, Deferred> {
  const onCpu = calls.header.devices[0]?.type === 'cpu';
  const found = new Map<CommandKind, Deferred>();
  for (const [kind, sums] of sumReadings(calls, schedule)) {
    const enough = sums.uses * Math.max(MIN_FAULTS, kind.freshBytes / BYTES_PER_FAULT);
    const isFirst = kind.warmth === Warmth.first;
    const usualNs = sums.uses * USUAL_CALL_NS;
    const callSystemNs = sums.faults < enough ? withoutStrayTick(sums) : sums.callSystemNs;
    const inSystemNs = sane(Math.min(callSystemNs, sums.callNs - usualNs));
    const inCallNs = isFirst ? 0 : Math.max(inSystemNs, sums.unqueuedNs > usualNs ? sums.unqueuedNs : 0);
    // Threads that fault side by side cost less time than their sum. A CPU device's may also have to wait for a core.
    const byShareNs = shareOf(sums.systemNs, sums.cpuNs) * (isFirst ? sums.runNs : sums.wallNs);
    const inRunNs =
      sums.faults < enough ? 0 : (onCpu ? byShareNs : Math.min(byShareNs, sums.systemNs)) - (isFirst ? 0 : inSystemNs);
    const touchNs = sums.touchFaults < enough ? 0 : sums.touchNs / sums.uses;
    const callOnly = sums.faults < enough && touchNs === 0;
    if (callOnly && inCallNs < usualNs) continue;
    found.set(kind, {
      call: shareOf(inCallNs, sums.callNs),
      lag: 0,
      run: shareOf(inRunNs, sums.runNs),
      lagNs: 0,
      touchNs,
      callOnly,
    });
  }
  return found;
}
