// Work that makes a replay's host and kernels last as long as the traced ones. Both are fixed amounts of work and not
// of time, so that they slow each other down where they share cores.
import { median } from 'simple-statistics';
import { CL } from '../../../../core/opencl-constants';
import source from '../../../../kernels/advice-transfers.cl';
import { timeAlone } from '../../../experiments/frame/frame-kernel';
import type { Word } from '../../../opencl/ffi';
import type { Bench } from '../../../worker/bench';

/** It stays in the core's own caches, and outlasts the call that starts it. */
const CHORE_BYTES = 65_536;
const FIRST_CHORES = 100;
const FITTING_FRAMES = 8;
const FITS_KEPT = 5;
/** See the kernel. */
const MAX_STEPS = 16 * 65_535;
const MAX_TRIES = 8;
const MAX_GROWTH = 32;
const TOLERANCE = 0.05;

/**
 * Gives the work that brings the host's time in a frame up to `ns`. It is fitted inside whole frames, whose caches and
 * clocks are those of the replay. `playFrame` does that work, and gives the time of the rest of the host's.
 */
export function hostPadding(bench: Bench, ns: number, playFrame: (work: () => void) => number): () => void {
  const scratch = bench.array(CHORE_BYTES);
  let [chores, tookNs] = [FIRST_CHORES, 0];
  const work = (): void => {
    const beforeNs = bench.now();
    for (let chore = 0; chore < chores; chore++) bench.host.fill(scratch, chore, CHORE_BYTES);
    tookNs = bench.now() - beforeNs;
  };
  const fits: number[] = [];
  for (let frame = 0; frame < FITTING_FRAMES; frame++) {
    const restNs = playFrame(work);
    fits.push(((ns - restNs) * chores) / tookNs);
    chores = Math.max(Math.round(median(fits.slice(-FITS_KEPT))), 1);
  }
  return work;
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
  context.setMemory(kernel, 0, bench.buffer(CL.MEM_READ_WRITE, 4));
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
