import { CL } from '~/core/opencl-constants';
import source from '~/kernels/advice-transfers.cl';
import { inverted, nextByte } from '~/engine/experiment/support/output';
import type { Bench } from '~/engine/worker/bench';
import { ITEM_BYTES, itemsFor } from './buffer-set';

/** This is the largest page that ARM boards use. */
const BYTES = 65_536;

/** Whether what a kernel writes to an aligned USE_HOST_PTR buffer is in the host's array before any map or read. */
export function worksInHostMemory(bench: Bench): boolean {
  const { context, queue, host } = bench;
  const [array, byte] = [bench.pages(BYTES), nextByte()];
  host.fill(array, byte, BYTES);
  const buffer = bench.buffer(CL.MEM_READ_WRITE | CL.MEM_USE_HOST_PTR, BYTES, array);
  const kernel = bench.kernel(source, 'touch');
  for (const index of [0, 2, 5]) context.setMemory(kernel, index, buffer);
  for (const index of [1, 3, 4]) context.setValue(kernel, index, Uint32Array.of(BYTES / ITEM_BYTES));
  queue.launch(kernel, itemsFor(bench, BYTES));
  queue.finish();
  return host.isUniform(array, inverted(byte), BYTES);
}
