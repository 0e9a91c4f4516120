// The device's best bandwidth for so many bytes: a plain copy, in the worker.
import { median } from 'simple-statistics';
import { CL } from '~/core/opencl-constants';
import type { Word } from '~/engine/opencl/ffi';
import { Bench, type DeviceHandles } from '~/engine/worker/bench';
import { roomBytes } from '~/engine/worker/room';

export interface CopyRequest {
  /** The bytes to read and write together. */
  bytes: number;
  /** Whether to go by the device's timestamps, as the kernel's own time did. */
  deviceTimed: boolean;
}

const SOURCE = `kernel void copy(global const uint4 *from, global uint4 *to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}`;
const ITEM_BYTES = 16;
/** Whole blocks of this size let the driver choose a good local size. */
const BLOCK_BYTES = 256 * ITEM_BYTES;
/** Two buffers of this size overflow a board's caches, and one launch on them stays within Panfrost's limit. */
const MAX_BYTES = 2 ** 26;
const RUNS = 9;

/** Gives the bytes read and written in a second by the faster of a kernel and the driver's own copy, or null without room. */
export function timeCopy(handles: DeviceHandles, { bytes, deviceTimed }: CopyRequest): number | null {
  const eachBytes = Math.ceil(Math.min(bytes / 2, MAX_BYTES) / BLOCK_BYTES) * BLOCK_BYTES;
  if (roomBytes(0) < 2 * eachBytes) return null;
  const bench = new Bench(handles);
  try {
    const { context, queue, events, now } = bench;
    const [from, to] = [0, 1].map(() => bench.buffer(CL.MEM_READ_WRITE, eachBytes)) as [Word, Word];
    const [kernel, items, slot] = [bench.kernel(SOURCE, 'copy'), bench.sizes(eachBytes / ITEM_BYTES), events.slot()];
    const run = (enqueue: (event: Word) => void, isStamped: boolean): number => {
      const startNs = now();
      enqueue(isStamped ? slot : 0);
      queue.finish();
      const endNs = now();
      const stamps = isStamped && events.takeLaunch(slot, { startNs, endNs });
      return (stamps && Number(stamps.end - stamps.start)) || endNs - startNs;
    };
    const timeOf = (once: () => number): number => median(Array.from({ length: RUNS }, once));
    // Memory that was never written may all be one page of zeros, which reads far faster than any other.
    queue.copy(to, from, eachBytes);
    const driverNs = timeOf(() => run(() => queue.copy(from, to, eachBytes), false));
    [from, to].forEach((buffer, index) => context.setMemory(kernel, index, buffer));
    const launch = (): number => timeOf(() => run((event) => queue.launch(kernel, items, event), deviceTimed));
    return (2 * eachBytes * 1e9) / Math.min(driverNs, deviceTimed ? bench.profiled(launch) : launch());
  } finally {
    bench.close();
  }
}
