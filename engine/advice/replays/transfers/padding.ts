// Work that makes a replay's host and kernels last as long as the traced ones. Both are fixed amounts of work and not
// of time, so that they slow each other down where they share cores.
import { median } from 'simple-statistics';
import source from '../../../../kernels/advice-transfers.cl';
import { timeAlone } from '../../../experiments/frame/frame-kernel';
import { CL } from '../../../opencl/constants';
import type { Word } from '../../../opencl/ffi';
import type { Bench } from '../../../worker/bench';

/** It stays in the core's own cache. */
const CHORE_BYTES = 16_384;
const TRIAL_CHORES = 200;
const MAX_PASSES = 65_535;
const MAX_TRIES = 8;
const MAX_GROWTH = 32;
const TOLERANCE = 0.05;
/** With fewer, whole passes are too coarse a measure, and work-items are taken off instead. */
const FEW_PASSES = 16;
const GROUP_ITEMS = 256;

/** Gives a function that keeps the host busy for about this long. */
export function hostPadding(bench: Bench, ns: number): () => void {
  const scratch = bench.array(CHORE_BYTES);
  const work = (chores: number): void => {
    for (let chore = 0; chore < chores; chore++) bench.host.fill(scratch, chore, CHORE_BYTES);
  };
  const spans = Array.from({ length: 9 }, () => {
    const beforeNs = bench.now();
    work(TRIAL_CHORES);
    return bench.now() - beforeNs;
  });
  const chores = Math.round((Math.max(ns, 0) * TRIAL_CHORES) / median(spans));
  return () => work(chores);
}

/** A kernel and its work size, such that `others` and then it take about this long. */
export function kernelPadding(
  bench: Bench,
  ns: number,
  mostItems: number,
  others: () => void,
): { kernel: Word; items: Word } {
  const { context, queue } = bench;
  const kernel = bench.kernel(source, 'linger');
  const items = bench.sizes(0);
  const padded = (count: number): number => (count < GROUP_ITEMS ? count : count - (count % GROUP_ITEMS));
  const [fewest, most] = [Math.min(mostItems, GROUP_ITEMS), padded(mostItems)];
  context.setMemory(kernel, 0, bench.buffer(CL.MEM_READ_WRITE, 4 * most));
  const timeOf = (passes: number, count: number): number => {
    context.setValue(kernel, 1, Uint32Array.of(passes));
    bench.host.writeSizes(items, count);
    return timeAlone(bench, queue, () => {
      others();
      queue.launch(kernel, items);
    });
  };

  const leastNs = timeOf(0, fewest);
  // Passes times work-items. A driver may compile anew for each work size, so that changes only at the end.
  let work = most;
  for (let tries = 0; tries < MAX_TRIES && ns > leastNs * (1 + TOLERANCE); tries++) {
    const passes = Math.min(Math.max(Math.round(work / most), 1), MAX_PASSES);
    const tookNs = timeOf(passes, most);
    const growth = Math.min((ns - leastNs) / Math.max(tookNs - leastNs, 1), MAX_GROWTH);
    work = passes * most * growth;
    const wanted = Math.min(Math.ceil(work / most), MAX_PASSES);
    if (Math.abs(tookNs - ns) <= TOLERANCE * ns || passes === MAX_PASSES) break;
    if (wanted > FEW_PASSES || (growth > 2 && wanted > passes)) continue;
    timeOf(wanted, Math.max(padded(Math.round(work / wanted)), fewest));
    break;
  }
  return { kernel, items };
}
