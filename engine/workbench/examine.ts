// Learns what the first configuration does with its memory, by launching it on contents that differ.
import { itemsIn } from '../../core/kernel/check';
import { compareContents, coverageOf, type Coverage, type Difference } from '../../core/kernel/contents';
import type { Memory } from './memory';

/** Of an argument that the kernel writes to. */
export interface Output extends Coverage {
  index: number;
  /** What it holds before a launch matters, so it is restored before each. */
  carried: boolean;
  /** Whether two launches give the same: to the bit, but for rounding, or not at all. */
  repeats: 'exactly' | 'nearly' | 'never';
}

export interface Overrun {
  index: number;
  verb: 'writes' | 'reads';
  /** The size that would hold what was seen. */
  neededBytes: number;
}

export interface Examination {
  overruns: Overrun[];
  outputs: Output[];
}

/** Restores all that the kernel may write, runs `change`, and launches with this local size or the first's own. */
export type Relaunch = (change?: () => void, local?: number[]) => void;

/** An image's conversion from floats may round either way. */
export function differenceIn(memory: Memory): Difference | 'rounding' | 'same' {
  if (memory.fetch()) return 'same';
  const { layout, image } = memory.plan;
  return compareContents(memory.view('fetched'), memory.view('expected'), layout, image?.type.includes('norm') ? 1 : 0);
}

const MULTIPLES = [1, 2, 3, 4, 8, 16, 32, 64, 128];

/** A kernel that reads a guard gives other output when the guard changes. */
function readsPastEnds(memories: readonly Memory[], steady: readonly Memory[], relaunch: Relaunch): Overrun[] {
  const matters = (guarded: readonly Memory[], multiple: number): boolean => {
    const set = (other: boolean): void =>
      guarded.forEach((each) => each.setGuard((multiple - 1) * each.plan.bytes, other));
    relaunch(() => set(true));
    set(false);
    return steady.some((memory) => !memory.fetch());
  };
  if (!matters(memories, 1)) return [];
  return memories.flatMap((memory): Overrun[] => {
    const multiple = MULTIPLES.find((each) => !matters([memory], each)) ?? 2;
    return multiple > 1 ? [{ index: memory.index, verb: 'reads', neededBytes: multiple * memory.plan.bytes }] : [];
  });
}

function coverageWith(memory: Memory, after: Uint8Array, relaunch: Relaunch, local?: number[]): Coverage {
  let before: Uint8Array = new Uint8Array();
  relaunch(() => (before = memory.alter()), local);
  memory.fetch();
  return coverageOf(
    { before: memory.view('initial'), after },
    { before, after: memory.view('fetched') },
    memory.plan.layout,
  );
}

/** Whether it holds a result for each work-group: at two local sizes, its length is in step with their number. */
export function isPerGroup(memory: Memory, locals: readonly number[][], relaunch: Relaunch): boolean {
  const [one = 0, other] = locals.map((local) => {
    relaunch(undefined, local);
    memory.fetch();
    return coverageWith(memory, memory.view('fetched'), relaunch, local).writtenEnd * itemsIn(local);
  });
  return one > 0 && one === other;
}

/** Leaves each memory expecting the first configuration's output. */
export function examine(memories: readonly Memory[], relaunch: Relaunch): Examination {
  const writable = memories.filter(({ plan }) => plan.writable);
  relaunch();
  const overruns = writable
    .map((memory) => ({ memory, bytes: memory.overrunBytes() }))
    .filter(({ bytes }) => bytes > 0)
    .map(({ memory, bytes }): Overrun => ({
      index: memory.index,
      verb: 'writes',
      neededBytes: memory.plan.bytes + bytes,
    }));
  if (overruns.length > 0) return { overruns, outputs: [] };
  for (const memory of writable) memory.adopt();

  const repeats = new Map<Memory, Output['repeats']>(writable.map((memory) => [memory, 'exactly']));
  for (let again = 0; again < 2; again++) {
    relaunch();
    for (const memory of writable.filter((each) => repeats.get(each) !== 'never')) {
      const difference = differenceIn(memory);
      if (difference !== 'same') repeats.set(memory, difference === 'rounding' ? 'nearly' : 'never');
    }
  }
  const steady = writable.filter((memory) => repeats.get(memory) === 'exactly');

  const outputs = writable.flatMap((memory): Output[] => {
    const coverage = coverageWith(memory, memory.view('expected'), relaunch);
    // One that merely lacks const is an input.
    if (coverage.writtenEnd === 0) return [];
    const carried = coverage.readsItself || steady.some((other) => other !== memory && !other.fetch());
    return [{ ...coverage, index: memory.index, carried, repeats: repeats.get(memory) ?? 'never' }];
  });
  // A race may pass for steady a few times, so it is not blamed on a guard unless the plain launch still agrees.
  const reads = readsPastEnds(memories, steady, relaunch);
  const stillSteady = (): boolean => {
    relaunch();
    return steady.every((memory) => memory.fetch());
  };
  return { overruns: reads.length > 0 && [0, 1, 2].every(stillSteady) ? reads : [], outputs };
}
