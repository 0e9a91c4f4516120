// Finds the waits from which a thread woke late, by the device's timestamps.
import { NONE, type TraceTable, type TraceTables } from '~/core/session/trace/tables';
import { Sample } from '../numbers';

export type WakeTables = Pick<TraceTables, 'calls' | 'details' | 'commands'>;

/** Linux gives a thread a slice of at least this. A shorter wait is the ordinary cost of waking. */
export const SHORTEST_SLICE_NS = 700_000;
/** So small a share of like waits shows how long the driver itself takes to report an end. */
const PROMPT_SHARE = 0.1;

/** Visits each call within which a timed command ended, with the time from the last such end to the call's own. */
function forEachTail({ calls, commands }: WakeTables, visit: (call: number, tailNs: number) => void): void {
  const endsNs = commands.endNs.filter(Number.isFinite).sort();
  let next = 0;
  for (let call = 0; call < calls.startNs.length; call++) {
    const startNs = calls.startNs[call]!;
    while (next < endsNs.length && endsNs[next]! < startNs) next++;
    if (next === endsNs.length) return;
    const endNs = startNs + calls.durationNs[call]!;
    if (endsNs[next]! > endNs) continue;
    let last = next;
    for (let step = endsNs.length; step > 0; step >>= 1) while (endsNs[last + step]! <= endNs) last += step;
    visit(call, endNs - endsNs[last]!);
  }
}

/** Whether the command that was enqueued last is known to have ended by the end of a call. Calls come in order. */
function endedTest({ calls, details, commands }: WakeTables): (call: number) => boolean {
  let [seen, row, endNs] = [0, 0, NaN];
  return (call) => {
    for (; seen <= call; seen++) {
      const detail = calls.detail[seen]!;
      if (detail === NONE || details.queue[detail] === NONE) continue;
      while (commands.call[row]! < seen) row++;
      endNs = commands.call[row] === seen ? commands.endNs[row]! : NaN;
    }
    return endNs <= calls.startNs[call]! + calls.durationNs[call]!;
  };
}

/**
 * A thread that sleeps on after its command has ended, by a slice more than the promptest of like waits and for twice as
 * long, was waiting for a core, or its driver's thread was. `asleepNs` has each row's time off the CPU within its call.
 */
export function addLateWakes(tables: WakeTables, gaps: TraceTable<'gaps'>, asleepNs: Float64Array): void {
  if (!asleepNs.some(Boolean)) return;
  const { calls, details } = tables;
  const hasEnded = endedTest(tables);
  const tails = new Map<number, Sample>();
  const long: { row: number; tailNs: number; like: Sample }[] = [];
  let row = 0;
  forEachTail(tables, (call, tailNs) => {
    if (!hasEnded(call)) return;
    // A driver may copy after a command's end, so like waits move about as many bytes.
    const key = calls.api[call]! * 64 + Math.round(Math.log2(1 + Math.max(0, details.bytes[calls.detail[call]!] ?? 0)));
    const like = tails.get(key) ?? tails.set(key, new Sample()).get(key)!;
    like.add(tailNs);
    while (gaps.call[row]! < call) row++;
    if (tailNs >= SHORTEST_SLICE_NS && gaps.call[row] === call) long.push({ row, tailNs, like });
  });
  const promptNs = new Map([...tails.values()].map((like) => [like, like.quantile(PROMPT_SHARE)]));
  for (const { row: at, tailNs, like } of long) {
    const lateNs = Math.round(Math.min(asleepNs[at]!, tailNs - promptNs.get(like)!));
    if (lateNs >= Math.max(SHORTEST_SLICE_NS, promptNs.get(like)!)) gaps.descheduledInCallNs[at]! += lateNs;
  }
}
