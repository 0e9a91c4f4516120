import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { kernelFromTrace } from '~/features/kernel/analysis/from-trace';
import { buildKernels } from '../support/build-kernels';
import { tracedCase } from './support';

test.each([
  [{}, /work-groups of 1 work-item/, '{1048576};\nclEnqueue'],
  [{ PRIME: '1' }, /global size of 1048573/, '>= 1048573'],
])('local_one with %o is told its local size, and nothing of row loops', async (env, verdict, code) => {
  const { finding, checked, said } = await tracedCase('local_one.c', ['slow', 8], { env });
  expect(finding('local-size')).toMatchObject({ kernel: 'damp', verdict: expect.stringMatching(verdict) });
  expect(finding('local-size').after).toContain(code);
  expect([finding('hot-kernel'), finding('slow-kernel'), checked('slow-kernel')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(said).not.toContain('clEnqueueFillBuffer');
});

test('local_one is left alone once the driver chooses', async () => {
  const { finding, checked } = await tracedCase('local_one.c', ['fixed', 8]);
  expect([finding('local-size'), checked('local-size'), finding('fuse-kernels')]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
});

test('array arithmetic should be fused, until it is', async () => {
  const slow = await tracedCase('temporaries.py', ['slow', 10], { measured: true });
  expect(slow.finding('fuse-kernels')).toMatchObject({ savingKind: 'bound', verdict: expect.stringMatching(/axpb/) });
  expect(slow.finding('hot-kernel').kernel).toMatch(/axpb|multiply/);
  expect(slow.finding('slow-kernel') ?? slow.checked('slow-kernel')).toBeDefined();
  const unmeasured = await tracedCase('temporaries.py', ['slow', 6]);
  expect(unmeasured.finding('fuse-kernels').verdict).toMatch(/axpb/);
  const fixed = await tracedCase('temporaries.py', ['fixed', 6]);
  expect([fixed.finding('fuse-kernels'), fixed.checked('fuse-kernels')]).toEqual([undefined, undefined]);
});

test('an OpenCV blur leads with its kernel, whose every object has the driver’s figures', async () => {
  const { report, finding } = await tracedCase('blur.py', [12]);
  expect(report.findings[0]).toMatchObject({ rule: 'hot-kernel', kernel: expect.stringMatching(/filter/) });
  expect(finding('fuse-kernels')).toBeUndefined();
  for (const row of report.trace.kernels) expect(row.preferredMultiple).toBeGreaterThan(0);
});

test('a linked kernel has its source and headers, and the local memory of each launch', async () => {
  const { report, file, said } = await tracedCase('linked.c', ['slow', 6]);
  const rows = report.trace.kernels.sort((a, b) => a.local[0] - b.local[0]);
  const shared = { label: 'mirror', hasSource: true, privateBytes: null, spills: null, requiredLocal: null };
  expect(rows).toMatchObject([400 + 128, 400 + 256].map((localBytes) => ({ ...shared, localBytes })));
  expect(rows[0].queueDelayNs).toBeGreaterThan(0);
  expect(said).not.toContain('is not in the trace');

  const { session, trace: tables } = await readSession(file);
  const { kernel, notes } = kernelFromTrace({ header: session.trace, tables }, rows[0].object, rows[0].call);
  expect([kernel.buildOptions, notes.join().includes('included files')]).toEqual(['-DSTEP=3', false]);
  expect(buildKernels([`#define STEP 3\n${kernel.source}`])).toEqual([1]);
});
