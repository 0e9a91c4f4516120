// Ways to launch kernels, and to time them.
import { block, launch, launches, lines, namesText, type Snippet } from './snippet';

export function batchCode(waitsOnEvents: boolean, count: number | 'count', kernels: readonly string[]): Snippet {
  const loop = `for (int i = 0; i < ${count}; i++)`;
  const step = kernels.length > 1 ? `/* Launch the next of ${namesText(kernels)}. */` : launches(kernels);
  return {
    before: waitsOnEvents
      ? block(loop, step, 'clWaitForEvents(1, &done);', 'clReleaseEvent(done);')
      : block(loop, step, 'clFinish(queue);'),
    after: lines(block(loop, step), 'clFinish(queue); /* Or the blocking read of the result. */'),
  };
}

export function hostClockCode(): Snippet {
  return {
    before: lines(
      'cl_ulong start, end;',
      'clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_START, sizeof start, &start, NULL);',
      'clGetEventProfilingInfo(done, CL_PROFILING_COMMAND_END, sizeof end, &end, NULL);',
    ),
    after: lines(
      'struct timespec start, end;',
      'clFinish(queue);',
      'clock_gettime(CLOCK_MONOTONIC, &start);',
      launch(),
      'clFinish(queue);',
      'clock_gettime(CLOCK_MONOTONIC, &end);',
    ),
  };
}

export function bigCoresCode(cpus: readonly number[]): Snippet {
  return {
    before: 'run_frames();',
    after: lines(
      'cpu_set_t big;  // <sched.h>, with _GNU_SOURCE',
      'CPU_ZERO(&big);',
      cpus.map((cpu) => `CPU_SET(${cpu}, &big);`).join(' '),
      'sched_setaffinity(0, sizeof big, &big);',
      'run_frames();',
    ),
  };
}
