import { expect, test } from 'vitest';
import { compile, names, ROOT, trace } from './support';

const env = { STEPS: '50', ITEMS: '65536', POCL_MAX_PTHREAD_COUNT: '2' };
const solver = () => [compile(`${ROOT}/examples/pairs/launches/solver.c`, 'solver'), 'slow', '20'];

test('on a CPU device, waits are read now and then, well clear of the readings after an allocation', () => {
  const traced = trace(solver(), { env });
  const { calls, usage } = traced.tables;
  const apis = names(traced);
  const samples = [...usage.call.subarray(12)];
  expect([...new Set(samples.map((call) => apis[call]))]).toEqual(['clFinish']);
  expect(samples[0] - usage.call[11]).toBeGreaterThan(100);
  const spanNs = calls.startNs[samples.at(-1)] - calls.startNs[usage.call[11]];
  expect(samples.length).toBeLessThanOrEqual(1 + spanNs / 500e3);
  const cpuNs = (row: number) => usage.userAfterNs.at(row) + usage.systemAfterNs.at(row);
  expect(cpuNs(-1)).toBeGreaterThan(cpuNs(12));
});

test('a program that is confined to fewer cores than the device has is not sampled', () => {
  const { outcome, tables } = trace(['taskset', '-c', '0', ...solver()], { env });
  expect([outcome.status, tables.usage.call.length]).toEqual([0, 12]);
});
