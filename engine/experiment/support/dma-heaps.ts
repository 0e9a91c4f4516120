// Which DMA heap to allocate from, and which extension imports its buffers.
import { lstatSync } from 'node:fs';
import type { Device } from '~/core/device';
import { orNull } from '~/core/errors';
import { importKindsOf } from '~/core/imports';
import { listed } from '~/core/text';
import { boardPath } from '../../machine/root';
import { findDenial } from '../../machine/access';
import type { DmaBuf } from '../../opencl/extensions/dma-buf';
import type { DmaBufExtension, Imports } from '../../opencl/extensions/imports';
import type { Bench } from '../../worker/bench';

const FOLDER = '/dev/dma_heap';

/**
 * Only these are ever opened: the CPU's touching a protected heap's memory can halt a board. The contiguous heaps,
 * which are small and go by several names, come last. The uncached ones are in vendors' kernels alone.
 */
const HEAPS = {
  cached: ['system', 'system-dma32', 'default_cma_region', 'linux,cma', 'reserved', 'default-pool', 'cma'],
  uncached: ['system-uncached', 'system-uncached-dma32', 'linux,cma-uncached', 'reserved-uncached', 'cma-uncached'],
};

export type Caching = keyof typeof HEAPS;

const EXTENSIONS: readonly DmaBufExtension[] = ['cl_arm_import_memory_dma_buf', 'cl_khr_external_memory_dma_buf'];

/** A symbolic link is refused, since it could lead to any heap. */
function isNode(path: string): boolean {
  return orNull(() => lstatSync(boardPath(path)))?.isSymbolicLink() === false;
}

function choose(device: Device, caching: Caching): { extension: DmaBufExtension; heap: string } | { lack: string } {
  const extension = importKindsOf(device).find((kind) => kind !== 'cl_arm_import_memory_host');
  if (!extension) return { lack: `The driver has neither ${EXTENSIONS.join(' nor ')}.` };
  if (!isNode(FOLDER)) {
    return {
      lack: `There is no ${FOLDER}. It needs Linux 5.6 with CONFIG_DMABUF_HEAPS, and passing into a container.`,
    };
  }
  const heaps = HEAPS[caching]
    .map((name) => `${FOLDER}/${name}`)
    .filter(isNode)
    .map((path) => ({ path, denial: findDenial({ path, present: true }) }));
  const best = heaps.find(({ denial }) => !denial) ?? heaps[0];
  if (!best) return { lack: `${FOLDER} has no ${caching} heap that clgauge knows: ${listed(HEAPS[caching], 'or')}.` };
  return best.denial ? { lack: `${best.denial.message} ${best.denial.fix}` } : { extension, heap: best.path };
}

export function lacksDmaBuf(caching: Caching): (device: Device) => string | null {
  return (device) => {
    const choice = choose(device, caching);
    return 'lack' in choice ? choice.lack : null;
  };
}

/** A dma-buf of each size, ready to be imported. */
export function openDmaBufs<const Sizes extends readonly number[]>(
  { device, extensions, queue }: Bench,
  caching: Caching,
  sizes: Sizes,
): { memories: { [At in keyof Sizes]: DmaBuf }; imports: Imports } {
  const choice = choose(device, caching);
  if ('lack' in choice) throw new Error(choice.lack);
  const memories = sizes.map((bytes) => extensions.allocateDmaBuf(choice.heap, bytes));
  const imports = extensions.prepareImports(queue, choice.extension, memories);
  imports.conditions.heap = choice.heap;
  return { memories: memories as { [At in keyof Sizes]: DmaBuf }, imports };
}
