// What changes how all of a session's figures are to be read.
import { counted } from '../../../text';
import type { SessionRule } from '../../rule';

/** In a trace, fewer stray stamps than this share of the timed launches are left to its notes. */
const STRAY_SHARE = 0.01;

export const badTimestamps: SessionRule = {
  name: 'bad-timestamps',
  judge({ timestamps, trace }) {
    const probed = timestamps?.verdict === 'invalid' || timestamps?.verdict === 'partial' ? timestamps : null;
    const invalid = trace?.invalidTimestamps ?? 0;
    const sound = trace?.kernels.reduce((sum, { timedLaunches }) => sum + timedLaunches, 0) ?? 0;
    if (!probed && invalid <= STRAY_SHARE * sound) return null;
    const some = probed?.verdict === 'invalid' || (invalid > 0 && sound === 0) ? 'The' : 'Some of the';
    const call = trace?.kernels[0]?.call;
    const text = `${counted(invalid, 'command')} of the program had invalid timestamps, which are left out.`;
    return {
      verdict: `${some} driver's event timestamps are wrong: time your work with the host's clock instead.`,
      evidence: [
        ...(probed ? [{ text: `${trace ? 'Tested before the trace. ' : ''}${probed.reason}` }] : []),
        ...(invalid > 0 ? [{ text, ...(sound === 0 && call !== undefined ? { call } : {}) }] : []),
      ],
      before: [
        'clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_START, 8, &start, NULL);',
        'clGetEventProfilingInfo(event, CL_PROFILING_COMMAND_END, 8, &end, NULL);',
      ].join('\n'),
      after: [
        'clFinish(queue);',
        'clock_gettime(CLOCK_MONOTONIC, &start);',
        'clEnqueueNDRangeKernel(queue, kernel, /* ... */);',
        'clFinish(queue);',
        'clock_gettime(CLOCK_MONOTONIC, &end);',
      ].join('\n'),
      ...(trace ? {} : { next: { to: 'view', id: 'launch' } }),
    };
  },
};

export const cpuDevice: SessionRule = {
  name: 'cpu-device',
  judge({ device, trace }) {
    if (device?.type !== 'cpu') return null;
    const opening = trace ? 'The program ran on a CPU device' : 'This is a CPU device';
    return {
      verdict: `${opening}, so the figures and the advice say nothing about a GPU.`,
      evidence: [{ text: `The device is ${device.name}, of ${device.platform}.` }],
    };
  },
};
