import { counted } from '../../../text';
import type { ObjectKind } from '../../../trace/tables';
import { formatBytes } from '../../../units/format';
import type { SessionRule } from '../../rule';

/** For each kind, the call that makes one and the call that gives it back. */
const LIVES: Record<ObjectKind, [make: string, release: string]> = {
  context: ['cl_context made = clCreateContext', 'clReleaseContext(made)'],
  queue: ['cl_command_queue made = clCreateCommandQueue', 'clReleaseCommandQueue(made)'],
  buffer: ['cl_mem made = clCreateBuffer', 'clReleaseMemObject(made)'],
  image: ['cl_mem made = clCreateImage', 'clReleaseMemObject(made)'],
  pipe: ['cl_mem made = clCreatePipe', 'clReleaseMemObject(made)'],
  svm: ['void *made = clSVMAlloc', 'clSVMFree(context, made)'],
  sampler: ['cl_sampler made = clCreateSampler', 'clReleaseSampler(made)'],
  program: ['cl_program made = clCreateProgramWithSource', 'clReleaseProgram(made)'],
  kernel: ['cl_kernel made = clCreateKernel', 'clReleaseKernel(made)'],
  'command-buffer': ['cl_command_buffer_khr made = clCreateCommandBufferKHR', 'clReleaseCommandBufferKHR(made)'],
};

/** What is merely alive at the end does no harm, so only growth counts. */
export const leak: SessionRule = {
  name: 'leak',
  judge({ trace, device }) {
    const growing = trace?.leaks.filter(({ type }) => type === 'growing') ?? [];
    const [chief] = growing;
    if (!trace || !chief) return null;
    if (trace.dropped + trace.damaged > 0) {
      return { reason: 'Objects seem to pile up, but calls that were lost may have released them.', unjudged: true };
    }
    const bytesPerFrame = growing.reduce((sum, each) => sum + each.bytesPerFrame, 0);
    const frames = Math.floor((device?.globalMemoryBytes ?? 0) / bytesPerFrame);
    const [make, release] = LIVES[chief.kind];
    const before = `${make}(/* ... */);\nrun_frame(made);`;
    return {
      verdict:
        bytesPerFrame > 0
          ? `The loop leaks ${formatBytes(Math.round(bytesPerFrame))} a frame` +
            `${frames > 0 ? `, which fills the device's memory in ${counted(frames, 'frame')}` : ''}.`
          : `The loop leaks ${chief.kind} objects: more are alive as the frames go by.`,
      evidence: growing.map(({ kind, count, bytes, call }) => ({
        text: `${counted(count, `${kind} object`)}${bytes > 0 ? ` (${formatBytes(bytes)})` : ''} made in the loop outlived it.`,
        call,
      })),
      before,
      after: `${before}\n${release};`,
    };
  },
};
