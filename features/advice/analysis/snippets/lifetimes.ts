// When objects are made, and when they are released.
import type { ObjectKind } from '~/core/session/trace/tables';
import { block, copy, identifier, launches, lines, lookUp, namesText, type Size, type Snippet } from './snippet';

const LOOP = 'while (running)';

/** `flags` are names such as READ_ONLY. A device run has none, and names a variable. */
export function reuseBuffersCode(size: Size, flags: readonly string[] | null, kernels: readonly string[]): Snippet {
  const create = (names: typeof flags): string => {
    const text = names ? names.map((name) => `CL_MEM_${identifier(name)}`).join(' | ') || 'CL_MEM_READ_WRITE' : 'flags';
    const host = /(?:USE|COPY)_HOST_PTR/.test(text) ? 'data' : 'NULL';
    return `cl_mem buffer = clCreateBuffer(context, ${text}, ${size}, ${host}, &status);`;
  };
  const refill = flags?.includes('COPY_HOST_PTR')
    ? copy('Write', 'buffer', 'data', size)
    : Boolean(flags?.includes('USE_HOST_PTR')) && '/* Map the buffer while the host fills data, then unmap it. */';
  // The host must be allowed to write a kept buffer that it used to fill at its creation.
  const kept = flags?.includes('COPY_HOST_PTR') ? flags.filter((name) => !/^(?:COPY_)?HOST_/.test(name)) : flags;
  const release = 'clReleaseMemObject(buffer);';
  return {
    before: block(LOOP, create(flags), launches(kernels), release),
    after: lines(create(kept), block(LOOP, refill, launches(kernels)), release),
  };
}

/** Each step of the set-up needs those before it. */
const SET_UP = {
  context: 'context = clCreateContext(NULL, 1, &device, NULL, NULL, &status);',
  queue: 'queue = clCreateCommandQueue(context, device, 0, &status);',
  program: lines(
    'program = clCreateProgramWithSource(context, 1, &source, NULL, &status);',
    'clBuildProgram(program, 1, &device, options, NULL, NULL);',
  ),
};

export function buildOnceCode(kinds: readonly string[], kernels: readonly string[]): Snippet {
  const setUp = Object.entries(SET_UP).flatMap(([kind, code]) => (kinds.includes(kind) ? [code] : []));
  const [name = ''] = kernels;
  if (kinds.includes('kernel'))
    setUp.push(
      kernels.length === 1
        ? `kernel = clCreateKernel(program, "${identifier(name)}", &status);`
        : `/* Create ${namesText(kernels)}. */`,
    );
  return {
    before: block(LOOP, ...setUp, launches(kernels), '/* Release them. */'),
    after: lines(...setUp, block(LOOP, launches(kernels))),
  };
}

/** A trace does not keep the arguments with which most of these were made, so only the missing call is shown. */
const RELEASES: Record<ObjectKind | 'event', string> = {
  context: 'clReleaseContext(context);',
  queue: 'clReleaseCommandQueue(queue);',
  buffer: 'clReleaseMemObject(buffer);',
  image: 'clReleaseMemObject(image);',
  pipe: 'clReleaseMemObject(packets);',
  svm: 'clSVMFree(context, data);',
  sampler: 'clReleaseSampler(sampler);',
  program: 'clReleaseProgram(program);',
  kernel: 'clReleaseKernel(kernel);',
  // The extension needs OpenCL 1.2.
  'command-buffer': lines(lookUp('release', 'clReleaseCommandBufferKHR', 120), 'release(commands);'),
  event: 'clReleaseEvent(done); /* Or pass NULL for the event, if nothing uses it. */',
};

export function leakCode(kind: ObjectKind | 'event', countPerFrame: number): Snippet {
  const before = `/* Make and use the ${kind} object (${Number(countPerFrame.toPrecision(3))} a frame). */`;
  return { before, after: lines(before, RELEASES[kind]) };
}
