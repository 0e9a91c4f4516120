// A launch that does next to no work. It is there because drivers put work off until a kernel uses the memory.
import { CL } from '~/core/opencl-constants';
import source from '~/kernels/advice-transfers.cl';
import { expectOutput } from '~/engine/experiment/support/output';
import type { Word } from '~/engine/opencl/ffi';
import type { Bench } from '~/engine/worker/bench';

export interface FirstItem {
  /** Gives the kernel the memory that it reads. */
  bind(memory: Word): void;
  /** Sets the byte that the memory is to start with. It also stands for any argument that is passed by value. */
  expect(byte: number): void;
  launch(): void;
  /** Throws if a launch found anything else. */
  check(): void;
}

/** Unless it `reads` the first 16 bytes, the kernel only has the memory as an argument, as if it wrote there. */
export function firstItem(bench: Bench, reads: boolean): FirstItem {
  const { context, queue, host } = bench;
  const [kernel, items] = [bench.kernel(source, 'touch'), bench.sizes(1)];
  const [wrong, verdict, word] = [bench.buffer(CL.MEM_READ_WRITE, 4), bench.array(4), new Uint32Array(1)];
  host.fill(verdict, 0, 4);
  queue.write(wrong, true, 4, verdict);
  for (const index of [0, 2, 5]) context.setMemory(kernel, index, wrong);
  for (const index of [3, 4]) context.setValue(kernel, index, word);
  context.setValue(kernel, 1, Uint32Array.of(Number(reads)));
  return {
    bind: (memory) => context.setMemory(kernel, reads ? 0 : 2, memory),
    expect: (byte) => context.setValue(kernel, 4, word.fill(byte * 0x01010101)),
    launch: () => queue.launch(kernel, items),
    check() {
      queue.read(wrong, true, 4, verdict);
      expectOutput(host.isUniform(verdict, 0, 4), 'the kernel did not see the data that was sent');
    },
  };
}
