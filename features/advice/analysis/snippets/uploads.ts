// Memory that is uploaded, imported or allocated once.
import { block, launches, lines, type Snippet } from './snippet';

const LOOP = 'while (running)';

/** `made` stands for a new buffer with CL_MEM_COPY_HOST_PTR, and `resets` for one that a kernel overwrites. */
export function uploadOnceCode(
  { bytes, made, resets }: { bytes: number; made: boolean; resets: boolean },
  kernels: readonly string[],
): Snippet {
  const create = (name: string): string =>
    `${name} = clCreateBuffer(context, CL_MEM_COPY_HOST_PTR, ${bytes}, data, &status);`;
  const upload = made
    ? create('buffer')
    : `clEnqueueWriteBuffer(queue, buffer, CL_TRUE, 0, ${bytes}, data, 0, NULL, NULL);`;
  const reset = `clEnqueueCopyBuffer(queue, original, buffer, 0, 0, ${bytes}, 0, NULL, NULL);`;
  return {
    before: block(LOOP, upload, launches(kernels), made && 'clReleaseMemObject(buffer);'),
    after: resets
      ? lines(made && upload, create('cl_mem original'), block(LOOP, reset, launches(kernels)))
      : lines(upload, block(LOOP, launches(kernels))),
  };
}

export function allocHostPtrCode(bytes: number): Snippet {
  return {
    before: `buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, ${bytes}, pixels, &status);`,
    after: lines(
      `buffer = clCreateBuffer(context, CL_MEM_ALLOC_HOST_PTR, ${bytes}, NULL, &status);`,
      '/* In every frame, work in the memory that the map gives. Results are mapped with CL_MAP_READ. */',
      `pixels = clEnqueueMapBuffer(queue, buffer, CL_TRUE, CL_MAP_WRITE, 0, ${bytes}, 0, NULL, NULL, &status);`,
      'produce(pixels);',
      'clEnqueueUnmapMemObject(queue, buffer, pixels, 0, NULL, NULL);',
    ),
  };
}

/** The import itself stays as the program has it. */
export function importOnceCode(kernels: readonly string[]): Snippet {
  return {
    before: block(
      LOOP,
      'int slot = next_slot();',
      'in = import_slot(slot); /* Your import, as it is. */',
      'clSetKernelArg(kernel, parameter, sizeof in, &in);',
      launches(kernels),
      'clReleaseMemObject(in);',
    ),
    after: lines(
      'static cl_mem imported[SLOTS]; /* One for each buffer of the ring. Release them when the ring is freed. */',
      block(
        LOOP,
        'int slot = next_slot();',
        'if (!imported[slot]) imported[slot] = import_slot(slot);',
        'clSetKernelArg(kernel, parameter, sizeof(cl_mem), &imported[slot]);',
        launches(kernels),
      ),
    ),
  };
}
