// A sequence is one line of work: a thread, or threads that take turns on the same queues, as a pool's do.
import type { Calls } from '../calls';
import type { Kernels } from '../kernels';
import { grouped, Numbering } from '../numbers';
import { isEnqueue, Role } from '../meanings';

/** The calls of a sequence that shape its loop are its steps. Steps that do the same thing share a token. */
export interface Sequence {
  threads: number[];
  /** Rows of `calls`. */
  steps: Int32Array;
  tokens: Int32Array;
  /** For each token, its first step's row of `calls`. */
  examples: number[];
}

/** Threads work side by side if more than this share of their steps start while another's is under way. */
const SIDE_BY_SIDE = 0.02;

/** For each thread, the thread that stands for its sequence. */
function joinThreads(calls: Calls): Int32Array {
  const { thread } = calls.tables.calls;
  const heads = Int32Array.from({ length: calls.threadCount }, (_, index) => index);
  if (calls.threadCount === 1) return heads;
  const headOf = (index: number): number => {
    while (heads[index] !== index) index = heads[index] = heads[heads[index]!]!;
    return index;
  };
  const firstUser = new Int32Array(calls.tables.objects.kind.length).fill(-1);
  for (let call = 0; call < calls.count; call++) {
    const queue = isEnqueue(calls.roles[call]!) ? calls.queue(call) : -1;
    if (queue < 0) continue;
    if (firstUser[queue] === -1) firstUser[queue] = thread[call]!;
    else if (calls.processOf(firstUser[queue]!) === calls.processOf(thread[call]!))
      heads[headOf(thread[call]!)] = headOf(firstUser[queue]!);
  }
  const joined = heads.map((_, index) => headOf(index));
  const [steps, overlaps, busyUntilNs] = [0, 0, 0].map(() => new Float64Array(heads.length));
  for (let call = 0; call < calls.count; call++) {
    if (!calls.shapesLoop(call)) continue;
    const head = joined[thread[call]!]!;
    // A whole burst of short calls may fall between two of another thread's, so waits alone show the overlap.
    if (calls.blocks(call)) steps![head]!++;
    if (calls.startNs(call) < busyUntilNs![head]!) overlaps![head]!++;
    busyUntilNs![head] = Math.max(busyUntilNs![head]!, calls.endNs(call));
  }
  return joined.map((head, index) => (overlaps![head]! > SIDE_BY_SIDE * steps![head]! ? index : head));
}

/** A token ignores buffers, queues, sizes and arguments, since these may change from frame to frame. */
function tokenised(calls: Calls, kernels: Kernels, all: Int32Array): Omit<Sequence, 'threads'> {
  const { api } = calls.tables.calls;
  const numbering = new Numbering<number>();
  const tokens = new Int32Array(all.length);
  const examples: number[] = [];
  let [length, lastRole] = [0, -1];
  for (let at = 0; at < all.length; at++) {
    const call = all[at]!;
    const role = calls.roles[call]!;
    // A spin is one step, however long it lasts and whether or not it flushes.
    if (role === Role.flush && lastRole === Role.poll) continue;
    if (role === Role.poll && lastRole === Role.poll) length--;
    const key = role === Role.kernel ? -1 - kernels.of(call).nameNumber : 2 * api[call]! + Number(calls.fetches(call));
    const token = numbering.of(key);
    if (token === examples.length) examples.push(call);
    tokens[length] = token;
    all[length++] = call;
    lastRole = role;
  }
  return { steps: all.subarray(0, length), tokens: tokens.subarray(0, length), examples };
}

/**
 * Of the tokens that most rounds have, those that a frame cannot do without. Libraries flush, make and release memory, and
 * wait for old events, whenever their pools and collectors see fit.
 */
export function neededTokens(calls: Calls, { examples }: Sequence, commonTokens: ReadonlySet<number>): Set<number> {
  const roleOf = (token: number): number => calls.roles[examples[token]!]!;
  const blocks = [...commonTokens].some((token) => isEnqueue(roleOf(token)) && calls.blocks(examples[token]!));
  const isIncidental = (role: number): boolean =>
    role === Role.flush || role === Role.create || role === Role.release || (role === Role.wait && blocks);
  return new Set([...commonTokens].filter((token) => !isIncidental(roleOf(token))));
}

export function findSequences(calls: Calls, kernels: Kernels): Sequence[] {
  const { thread } = calls.tables.calls;
  const heads = joinThreads(calls);
  const threads = grouped(heads.length, heads.length, (index) => heads[index]!);
  return grouped(calls.count, heads.length, (call) => (calls.shapesLoop(call) ? heads[thread[call]!]! : -1)).flatMap(
    (steps, head) => (steps.length > 0 ? [{ threads: [...threads[head]!], ...tokenised(calls, kernels, steps) }] : []),
  );
}
