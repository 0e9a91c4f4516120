// Learns what the first configuration does with its memory, by launching it on contents that differ.
import { itemsIn } from '../analysis/check';
import { compareContents, coverageOf, type Coverage, type Difference } from '../analysis/contents';
import type { Memory } from './memory';
import { readsPastEnds, writesPastEnds, type Overrun } from './overruns';

/** This describes an argument that the kernel writes to. */
export interface Output extends Coverage {
  index: number;
  /** What the argument holds before a launch matters, so it is restored before each. */
  carried: boolean;
  /** Two launches give the same output to the bit, or but for rounding, or not at all. */
  repeats: 'exactly' | 'nearly' | 'never';
}

export interface Examination {
  overruns: Overrun[];
  outputs: Output[];
  /** An output that had repeated changed after all, as when a kernel reads memory that is not its own. */
  drifted: boolean;
}

/** How a launch differs from the first configuration's. `change` runs once the memory is restored. */
export interface Variation {
  change?: () => void;
  local?: number[];
  /** The sides of the part of the grid that is launched. */
  part?: readonly number[];
}

/** Restores all that the kernel may write, and launches. */
export type Relaunch = (variation?: Variation) => void;

/** An image's conversion from floats may round either way. */
export function stepsOf({ plan }: Memory): number {
  return plan.image?.type.includes('norm') ? 1 : 0;
}

export function differenceIn(memory: Memory): Difference | 'rounding' | 'same' {
  if (memory.fetch()) return 'same';
  return compareContents(memory.view('fetched'), memory.view('expected'), memory.plan.layout, stepsOf(memory));
}

export function coverageWith(memory: Memory, after: Uint8Array, relaunch: Relaunch, local?: number[]): Coverage {
  let before: Uint8Array = new Uint8Array();
  relaunch({ change: () => (before = memory.alter()), local });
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
    relaunch({ local });
    memory.fetch();
    return coverageWith(memory, memory.view('fetched'), relaunch, local).writtenEnd * itemsIn(local);
  });
  return one > 0 && one === other;
}

/** Leaves each memory expecting the first configuration's output. */
export function examine(memories: readonly Memory[], relaunch: Relaunch): Examination {
  const writable = memories.filter(({ plan }) => plan.writable);
  relaunch();
  const overruns = writesPastEnds(memories);
  if (overruns.length > 0) return { overruns, outputs: [], drifted: false };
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
    // An argument that merely lacks const is an input.
    if (coverage.writtenEnd === 0) return [];
    const carried = coverage.readsItself || steady.some((other) => other !== memory && !other.fetch());
    return [{ ...coverage, index: memory.index, carried, repeats: repeats.get(memory) ?? 'never' }];
  });
  const reads = readsPastEnds(memories, steady, relaunch);
  return { overruns: reads ?? [], outputs, drifted: reads === null };
}
