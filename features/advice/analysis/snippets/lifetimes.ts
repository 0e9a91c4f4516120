// When objects are made, and when they are released.
import type { ObjectKind } from '~/core/session/trace/tables';
import { block, copy, launch, lines, lookUp, type Snippet } from './snippet';

const LOOP = 'while (running)';

/** `copied` and `wrapped` stand for CL_MEM_COPY_HOST_PTR and CL_MEM_USE_HOST_PTR. */
export function reuseBuffersCode({ copied, wrapped }: Record<'copied' | 'wrapped', boolean>): Snippet {
  const create = (flags: string, host: string): string =>
    `cl_mem buffer = clCreateBuffer(context, ${flags}, size, ${host}, &status);`;
  const [plain, wrapping] = [create('flags', 'NULL'), create('CL_MEM_USE_HOST_PTR', 'data')];
  const [made, kept, ...refill] = copied
    ? [create('flags | CL_MEM_COPY_HOST_PTR', 'data'), plain, copy('Write', 'buffer', 'data')]
    : wrapped
      ? [wrapping, wrapping, '/* Map the buffer while the host fills data, then unmap it. */']
      : [plain, plain];
  const release = 'clReleaseMemObject(buffer);';
  return {
    before: block(LOOP, made, launch(), release),
    after: lines(kept, block(LOOP, ...refill, launch()), release),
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
  kernel: 'kernel = clCreateKernel(program, name, &status);',
};

export function buildOnceCode(kinds: readonly string[]): Snippet {
  const setUp = Object.entries(SET_UP).flatMap(([kind, code]) => (kinds.includes(kind) ? [code] : []));
  return {
    before: block(LOOP, ...setUp, launch(), '/* Release them. */'),
    after: lines(...setUp, block(LOOP, launch())),
  };
}

/** For each kind, the call that makes one and the call that gives it back. */
const LIFETIME_CALLS: Record<ObjectKind, [make: string, release: string]> = {
  context: ['cl_context made = clCreateContext(NULL, 1, &device, NULL, NULL, &status);', 'clReleaseContext(made);'],
  queue: ['cl_command_queue made = clCreateCommandQueue(context, device, 0, &status);', 'clReleaseCommandQueue(made);'],
  buffer: ['cl_mem made = clCreateBuffer(context, flags, size, NULL, &status);', 'clReleaseMemObject(made);'],
  image: ['cl_mem made = clCreateImage(context, flags, &format, &shape, NULL, &status);', 'clReleaseMemObject(made);'],
  pipe: ['cl_mem made = clCreatePipe(context, flags, size, count, NULL, &status);', 'clReleaseMemObject(made);'],
  svm: ['void *made = clSVMAlloc(context, flags, size, 0);', 'clSVMFree(context, made);'],
  sampler: [
    'cl_sampler made = clCreateSampler(context, CL_FALSE, CL_ADDRESS_NONE, CL_FILTER_NEAREST, &status);',
    'clReleaseSampler(made);',
  ],
  program: [
    'cl_program made = clCreateProgramWithSource(context, 1, &source, NULL, &status);',
    'clReleaseProgram(made);',
  ],
  kernel: ['cl_kernel made = clCreateKernel(program, name, &status);', 'clReleaseKernel(made);'],
  // The extension needs OpenCL 1.2.
  'command-buffer': [
    lines(
      lookUp('create', 'clCreateCommandBufferKHR', 120),
      'cl_command_buffer_khr made = create(1, &queue, NULL, &status);',
    ),
    lines(lookUp('release', 'clReleaseCommandBufferKHR', 120), 'release(made);'),
  ],
};

export function leakCode(kind: ObjectKind | 'event'): Snippet {
  if (kind === 'event') {
    const before = launch('kernel', '&done');
    return { before, after: lines(before, 'clReleaseEvent(done); /* Or pass NULL, if nothing uses the event. */') };
  }
  const [make, release] = LIFETIME_CALLS[kind];
  const before = lines(make, 'run_frame(made);');
  return { before, after: lines(before, release) };
}
