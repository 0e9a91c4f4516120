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
/** See the kernel. */
const MAX_STEPS = 16 * 65_535;
const MAX_TRIES = 8;
const MAX_GROWTH = 32;
const TOLERANCE = 0.05;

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
  count: number,
  others: () => void,
): { kernel: Word; items: Word } {
  const { context, queue } = bench;
  const [kernel, items] = [bench.kernel(source, 'linger'), bench.sizes(count)];
  context.setMemory(kernel, 0, bench.buffer(CL.MEM_READ_WRITE, 4 * count));
  const use = (steps: number): void => context.setValue(kernel, 1, Uint32Array.of(steps));
  const time = (): number =>
    timeAlone(bench, queue, () => {
      others();
      queue.launch(kernel, items);
    });

  use(0);
  const leastNs = time();
  if (leastNs >= ns * (1 - TOLERANCE)) return { kernel, items };
  let steps = 16;
  use(steps);
  for (let tries = 0; tries < MAX_TRIES; tries++) {
    const tookNs = time();
    if (Math.abs(tookNs - ns) <= TOLERANCE * ns) break;
    const growth = Math.min((ns - leastNs) / Math.max(tookNs - leastNs, 1), tries < MAX_TRIES - 1 ? MAX_GROWTH : 1);
    use((steps = Math.min(Math.ceil(steps * growth), MAX_STEPS)));
  }
  return { kernel, items };
}
