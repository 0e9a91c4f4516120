// The cases about how data reaches the device: in pieces, again and again, through a hidden copy, or by import.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { advised, compiled } from '../advice/support';
import { faulty, importing, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { tracedCase } from './support';

const RULES = ['merge-transfers', 'upload-once', 'avoid-use-host-ptr', 'import-once'];
const OWN_MEMORY = 'examples/pairs/transfers/own_memory.c';
const RING = 'e2e/cases/programs/camera_ring.c';

/** None of these rules has a finding, or would have measured for one. */
function expectSilence({ report }) {
  const unmeasured = report.checked.filter(({ cause }) => cause === 'unmeasured');
  expect([...report.findings, ...unmeasured].filter(({ rule }) => RULES.includes(rule))).toEqual([]);
}

function onTestDriver(source, args, env, options = []) {
  return advised([compiled(source, env.CLGAUGE_OPENCL_LIBRARY), ...args], env, options);
}

test.each([
  ['row_writes.c', {}, /720 writes of 1.25 KiB.* one rectangular write/, /\{1280, 720, 1\}[^]*1280, 0, 1344, 0/],
  ['row_writes.c', { ASYNC: '1' }, /720 writes of 1.25 KiB.* one rectangular write/, /clEnqueueWriteBufferRect/],
  ['tiny_params.c', {}, /120 writes of 4 B.* as kernel arguments/, /clSetKernelArg/],
  ['solver_flag.c', {}, /reads of 4 B.* ask less often/, /pass % 10/],
])('%s with %o gets the remedy that fits, and none once it is fixed', async (file, env, verdict, code) => {
  const { finding, checked } = await tracedCase(file, ['slow', 20], { env, measured: true });
  const found = finding('merge-transfers');
  expect(found?.verdict, checked('merge-transfers')?.reason).toMatch(verdict);
  expect(found.after).toMatch(code);
  expect(found.sites[0].file).toMatch(/kit\.h$|\.c$/);
  expect(finding('upload-once')).toBeUndefined();
  expectSilence(await tracedCase(file, ['fixed', 20], { env }));
});

test('weights that go up again are to go up once, and are not to be mapped', async () => {
  const { finding, checked, report } = await tracedCase('same_weights.c', ['slow', 20], { measured: true });
  expect(finding('upload-once')?.verdict, checked('upload-once')?.reason).toMatch(/^Upload once the 24 MiB/);
  expect(report.advice.patterns['map-instead-of-copy'].bytes).toBe(2 * 2 ** 17);
  expectSilence(await tracedCase('same_weights.c', ['fixed', 20]));
});

test.each(['nested.c', 'cpu_fallback.py'])('%s, once fixed, has no finding on transfers', async (file) => {
  expectSilence(await tracedCase(file, ['fixed', 8]));
});

test('ALLOC_HOST_PTR is advised on a driver that copies for USE_HOST_PTR, and does not help on PoCL', async () => {
  const size = { SAMPLES: '65536' };
  const copying = await onTestDriver(OWN_MEMORY, ['slow', '12'], faulty({ FAULT: '', HOST_COPIES: '10000', ...size }));
  const why = copying.checked('avoid-use-host-ptr')?.reason;
  expect(copying.finding('avoid-use-host-ptr')?.verdict, why).toMatch(/make 2 buffers once with CL_MEM_ALLOC_HOST_PTR/);
  expect(copying.finding('align-host-pointer')).toBeUndefined();

  const { checked } = await advised([compiled(OWN_MEMORY), 'fixed', '12'], { ...pocl(), ...size });
  expect(checked('avoid-use-host-ptr')).toEqual({
    rule: 'avoid-use-host-ptr',
    reason: expect.stringMatching(/no copy/),
  });
});

test.each([
  ['a dma-buf', { FAULT_IMPORTS: 'arm-dma-buf,slow' }, /camera's or decoder's buffers once/],
  ['external memory', { FAULT_IMPORTS: 'khr,slow', KHR: '1' }, /camera's or decoder's buffers once/],
  ['an array', { FAULT_IMPORTS: 'arm-host,slow' }, /each array once/],
])('%s that every frame imports is to be imported once, and never created', async (what, settings, verdict) => {
  const root = useFolder();
  const env = { ...importing(root, settings), ...(what !== 'an array' && { HEAP: join(root, 'dev/dma_heap/system') }) };
  const { finding, checked } = await onTestDriver(RING, ['slow', '16'], env);
  expect(finding('import-once'), checked('import-once')?.reason).toMatchObject({
    verdict: expect.stringMatching(verdict),
    savingKind: 'estimate',
  });
  // The driver takes 2.5 ms for an import, and as long again in the first launch after it.
  expect(finding('import-once').savingNsPerFrame).toBeGreaterThan(4e6);
  expect(finding('reuse-buffers') ?? checked('reuse-buffers')).toBeUndefined();
  expectSilence(await onTestDriver(RING, ['fixed', '16'], env, ['--no-advice']));
});
