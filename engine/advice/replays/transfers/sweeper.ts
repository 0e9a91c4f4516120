// Plays the further passes that a frame's kernels make over memory, and changes no data.
import { MEM } from '../../../../core/advice/rules/steps';
import type { Script } from '../../../../core/advice/rules/transfers/script';
import source from '../../../../kernels/advice-transfers.cl';
import type { Word } from '../../../opencl/ffi';
import type { Bench } from '../../../worker/bench';
import { ITEM_BYTES, itemsFor } from './lane';

const ALL_ONES = 0xffffffff;

function sweepOf(bench: Bench, bytes: number, writes: boolean, mask: number): (buffer: Word) => void {
  const { context, queue } = bench;
  const [kernel, items] = [bench.kernel(source, 'sweep'), itemsFor(bench, bytes)];
  [bytes / ITEM_BYTES, +writes, mask].forEach((value, at) => context.setValue(kernel, at + 1, Uint32Array.of(value)));
  context.setMemory(kernel, 4, bench.buffer(MEM.READ_WRITE, 4));
  return (buffer) => {
    context.setMemory(kernel, 0, buffer);
    queue.launch(kernel, items);
  };
}

/** Gives the function that launches them all. `handleOf` gives one of the script's buffers. */
export function sweeper(bench: Bench, { buffers, sweeps }: Script, handleOf: (buffer: number) => Word): () => void {
  // The variants share them, or the luck of where they lie would pass for a difference.
  const resident = bench.common('resident', (common) =>
    (sweeps?.resident ?? []).map((bytes) => {
      const buffer = common.buffer(MEM.READ_WRITE, bytes);
      sweepOf(common, bytes, true, 0)(buffer);
      return buffer;
    }),
  );
  const all = (sweeps?.list ?? []).map(({ buffer, bytes, writes }) => ({
    buffer,
    launch: sweepOf(bench, bytes, writes, ALL_ONES),
  }));
  return () => {
    for (const { buffer, launch } of all) launch(resident[buffer - buffers.length] ?? handleOf(buffer));
  };
}
