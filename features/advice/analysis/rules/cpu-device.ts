import type { SessionRule } from '../rule';

export const cpuDevice: SessionRule = {
  name: 'cpu-device',
  judge({ device, trace }) {
    if (device?.type !== 'cpu') return null;
    const opening = trace ? 'The program ran on a CPU device' : 'This is a CPU device';
    return {
      verdict: `${opening}, so the figures and the advice say nothing about a GPU.`,
      isCaveat: true,
      evidence: [`The device is ${device.name}, of ${device.platform}.`],
    };
  },
};
