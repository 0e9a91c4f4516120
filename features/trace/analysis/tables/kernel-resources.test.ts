import { expect, test } from 'vitest';
import { makeDevice } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';

/** Launches a kernel at two work sizes, each with its own local argument. The driver answers after the first. */
function rowsOf(answers, device = {}) {
  const program = new TraceBuilder();
  const parent = program.program('kernel void sum() {}');
  const call = program.call('clFlush', 1) + 3;
  const facts = { name: 'sum', resources: answers && { call, ...answers } };
  const kernel = program.create('clCreateKernel', 'kernel', 1000, { parent, facts });
  for (const group of [64, 256]) {
    program.call('clSetKernelArg', 100, { object: kernel, detail: { bytes: 4 * group, facts: { noValue: true } } });
    program.launch(kernel, 1e6 - group, { local: [group] });
  }
  program.finish();
  return makeTrace(program.build({ devices: [makeDevice(device)] })).trace.kernels;
}

test('local memory has each launch’s own arguments, whether or not the driver counts them', () => {
  const localBytes = (answer) => rowsOf({ localBytes: answer }).map((row) => row.localBytes);
  expect(localBytes(256 + 40)).toEqual([296, 1064]);
  expect(localBytes(40)).toEqual([296, 1064]);
  expect(localBytes(undefined)).toEqual([null, null]);
});

test.each([
  [{ platform: 'rusticl', name: 'Mali-G52 r1 (Panfrost)' }, { privateBytes: 96 }, [96, true]],
  [{ platform: 'rusticl', name: 'Mali-G52 r1 (Panfrost)' }, { privateBytes: 0 }, [0, false]],
  [{ platform: 'ARM Platform', name: 'Mali-G52' }, { privateBytes: 96 }, [96, null]],
  [{ platform: 'NVIDIA CUDA' }, { privateBytes: 96 }, [96, null]],
  [{ platform: 'Intel(R) OpenCL Graphics' }, { privateBytes: 96, spillBytes: 0 }, [96, false]],
  [{ platform: 'Intel(R) OpenCL Graphics' }, { privateBytes: 0, spillBytes: 512 }, [0, true]],
  [{ platform: 'Portable Computing Language', type: 'cpu' }, { privateBytes: 1024 }, [null, null]],
])('%o with %o has private memory and spills of %o', (device, answers, expected) => {
  const [{ privateBytes, spills }] = rowsOf(answers, device);
  expect([privateBytes, spills]).toEqual(expected);
});

test('the delay in the queue includes the wait behind an earlier command', () => {
  const [first, second] = rowsOf(undefined);
  expect(first).toMatchObject({ queueDelayNs: 6000, preferredMultiple: null });
  expect(second.queueDelayNs).toBeGreaterThan(1e6);
});
