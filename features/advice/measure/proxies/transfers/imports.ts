// Memory that is imported for every frame's launch, or once.
import * as z from 'zod';
import { lacksDmaBuf, openDmaBufs } from '~/engine/experiment/support/dma-heaps';
import { Unsupported } from '~/engine/experiment/support/needs';
import { nextByte } from '~/engine/experiment/support/output';
import type { Imports } from '~/engine/opencl/extensions/imports';
import type { Bench } from '~/engine/worker/bench';
import { lacksHostImport } from '~/features/transfer/measure/imported';
import type { ProxyProgram } from '../../proxy';
import { firstItem } from './first-item';

const size = z.number().int().positive();
const paramsSchema = z.object({ kind: z.enum(['host', 'handle']), count: size, bytes: size });

type Params = z.infer<typeof paramsSchema>;

/** Gives memory that is full of one byte, and ready to be imported. A dma-buf stands for any handle. */
function filled(bench: Bench, { kind, count, bytes }: Params, byte: number): Imports {
  const lack = (kind === 'host' ? lacksHostImport : lacksDmaBuf('cached'))(bench.device);
  if (lack) throw new Unsupported(lack);
  const sizes = new Array<number>(count).fill(bytes);
  if (kind === 'host') {
    const arrays = sizes.map(() => bench.pages(bytes));
    for (const array of arrays) bench.host.fill(array, byte, bytes);
    return bench.extensions.prepareHostImports(arrays, bytes);
  }
  const { memories, imports } = openDmaBufs(bench, 'cached', sizes);
  for (const memory of memories) {
    memory.begin('write');
    bench.host.fill(memory.address, byte, bytes);
    memory.end('write');
  }
  return imports;
}

/** Its variants are `present` and `kept`, and its metrics `total` and the launches' `use`. */
export const importsProxy: ProxyProgram<Params> = {
  name: 'imports',
  params: paramsSchema,

  open(bench, params, variant) {
    const { queue, now } = bench;
    const [kernel, byte, isKept] = [firstItem(bench, true), nextByte(), variant === 'kept'];
    const imports = filled(bench, params, byte);
    kernel.expect(byte);
    if (isKept) imports.add();
    return {
      run(last) {
        const startNs = now();
        if (!isKept) imports.add();
        const importedNs = now();
        imports.handOver?.acquire();
        for (const buffer of imports.buffers) {
          kernel.bind(buffer);
          kernel.launch();
        }
        imports.handOver?.release();
        queue.finish();
        const use = now() - importedNs;
        if (!isKept) imports.drop();
        const total = now() - startNs;
        if (last) kernel.check();
        return { total, use };
      },
    };
  },
};
