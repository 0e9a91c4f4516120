// Ways to move a frame between the host and the device.
import type { ImportKind } from '~/core/imports';
import { block, copy, identifier, launches, lines, lookUp, type Size, type Snippet } from './snippet';

/** The sizes are of the largest copy each way, or 0 where there is none. */
interface Copies {
  sentBytes: Size;
  fetchedBytes: Size;
  kernels: readonly string[];
}

function mapped(buffer: string, array: string, flags: string, size: Size, use: string): string {
  return lines(
    `${array} = clEnqueueMapBuffer(queue, ${buffer}, CL_TRUE, ${flags},`,
    `    0, ${size}, 0, NULL, NULL, &status);`,
    `${use}(${array});`,
    `clEnqueueUnmapMemObject(queue, ${buffer}, ${array}, 0, NULL, NULL);`,
  );
}

function inTurns({ sentBytes, fetchedBytes, kernels }: Copies): string {
  return lines(
    sentBytes !== 0 && lines('produce(pixels);', copy('Write', 'in', 'pixels', sentBytes)),
    launches(kernels),
    fetchedBytes !== 0 && lines(copy('Read', 'out', 'result', fetchedBytes), 'consume(result);'),
  );
}

/** `lacksFlag` says that some buffer was made with no flag that lets a driver map it in place. */
export function mapInsteadOfCopyCode(copies: Copies, lacksFlag: boolean, api: number): Snippet {
  const { sentBytes, fetchedBytes, kernels } = copies;
  const overwrite = api >= 120 ? 'CL_MAP_WRITE_INVALIDATE_REGION' : 'CL_MAP_WRITE';
  return {
    before: inTurns(copies),
    after: lines(
      lacksFlag && '/* Add CL_MEM_ALLOC_HOST_PTR where these buffers are created. */',
      sentBytes !== 0 && mapped('in', 'pixels', overwrite, sentBytes, 'produce'),
      launches(kernels),
      fetchedBytes !== 0 && mapped('out', 'result', 'CL_MAP_READ', fetchedBytes, 'consume'),
    ),
  };
}

export function alignCode(bytes: number): Snippet {
  const wrap = `buffer = clCreateBuffer(context, CL_MEM_USE_HOST_PTR, ${bytes}, pixels, &status);`;
  return {
    before: lines(`void *pixels = malloc(${bytes});`, wrap),
    after: lines(`void *pixels = aligned_alloc(4096, ${Math.ceil(bytes / 4096) * 4096});`, wrap),
  };
}

/** This is for a frame of one write, one launch and one read. */
export function overlapCode(copies: Copies, global: readonly number[], local: readonly number[] | null): Snippet {
  const { sentBytes, fetchedBytes, kernels } = copies;
  return {
    before: inTurns(copies),
    after: lines(
      `/* Two of each: queue, kernel ${identifier(kernels[0] ?? '')}, buffers, host arrays. \`ran\` keeps the kernels in order. */`,
      `size_t global[] = {${global.join(', ')}}${local ? `, local[] = {${local.join(', ')}}` : ''};`,
      'int now = frame % 2, last = 1 - now, waits = frame > 0;',
      'produce(sources[now]);',
      `clEnqueueWriteBuffer(queues[now], ins[now], CL_FALSE, 0, ${sentBytes}, sources[now], 0, NULL, NULL);`,
      `clEnqueueNDRangeKernel(queues[now], kernels[now], ${global.length}, NULL, global, ${local ? 'local' : 'NULL'},`,
      '    waits, waits ? &ran[last] : NULL, &ran[now]);',
      `clEnqueueReadBuffer(queues[now], outs[now], CL_FALSE, 0, ${fetchedBytes}, results[now], 0, NULL, &fetched[now]);`,
      'clFlush(queues[now]);',
      block(
        'if (waits)',
        'clWaitForEvents(1, &fetched[last]);',
        'consume(results[last]);',
        'clReleaseEvent(ran[last]);',
        'clReleaseEvent(fetched[last]);',
      ),
    ),
  };
}

export function roundTripCode(bytes: number): Snippet {
  return {
    before: lines(copy('Read', 'out', 'data', bytes), copy('Write', 'in', 'data', bytes)),
    after: lines(
      '/* The next kernel takes the buffer that the last one wrote. */',
      'clSetKernelArg(second, parameter, sizeof out, &out);',
    ),
  };
}

export function importCode(kind: ImportKind, api: number, bytes: number, kernels: readonly string[]): Snippet {
  const findOnce = '/* Once, with <CL/cl_ext.h>, since the loader exports no extension: */';
  const eachBuffer = "/* Once for each of the camera's buffers: */";
  const eachFrame = lines('/* In every frame: */', 'clSetKernelArg(kernel, parameter, sizeof in, &in);');
  const findArm = lines(findOnce, lookUp('import_memory', 'clImportMemoryARM', api));
  const ways: Record<ImportKind, string> = {
    cl_arm_import_memory_dma_buf: lines(
      findArm,
      eachBuffer,
      'cl_import_properties_arm type[] = {CL_IMPORT_TYPE_ARM, CL_IMPORT_TYPE_DMA_BUF_ARM, 0};',
      `in = import_memory(context, CL_MEM_READ_WRITE, type, &fd, ${bytes}, &status);`,
      eachFrame,
      launches(kernels),
    ),
    cl_khr_external_memory_dma_buf: lines(
      findOnce,
      lookUp('acquire', 'clEnqueueAcquireExternalMemObjectsKHR', api),
      lookUp('release', 'clEnqueueReleaseExternalMemObjectsKHR', api),
      eachBuffer,
      'cl_mem_properties handle[] = {CL_EXTERNAL_MEMORY_HANDLE_DMA_BUF_KHR, (cl_mem_properties)dup(fd), 0};',
      `in = clCreateBufferWithProperties(context, handle, CL_MEM_READ_WRITE, ${bytes}, NULL, &status);`,
      eachFrame,
      'acquire(queue, 1, &in, 0, NULL, NULL);',
      launches(kernels),
      'release(queue, 1, &in, 0, NULL, NULL);',
    ),
    cl_arm_import_memory_host: lines(
      findArm,
      '/* Once for each array, which starts at a page: */',
      `in = import_memory(context, CL_MEM_READ_WRITE, NULL, pixels, ${bytes}, &status);`,
      eachFrame,
      launches(kernels),
    ),
  };
  return { before: lines(copy('Write', 'in', 'pixels', bytes), launches(kernels)), after: ways[kind] };
}
