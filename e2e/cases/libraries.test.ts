// A library's remedy is taken from the finding and applied, and the finding must then be gone.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { PYTHON_SAMPLES } from '~/features/advice/analysis/snippets/python';
import { pocl } from '../support/drivers';
import { PYTHON, tracedCase } from './support';

const traced = (file, args, options?) => tracedCase(`../libraries/${file}`, args, options);
/** On a busy machine a saving may be too noisy to judge, and the remedy is then in the reason. */
const saidOf = ({ finding, checked }, rule) => finding(rule)?.verdict ?? checked(rule)?.reason;

test("OpenCV's pool, at the limit that advice names, ends the buffers of every frame", async () => {
  const slow = await traced('edges.py', [12], { measured: true });
  const [, name, limit] = /(OPENCV_OPENCL_BUFFERPOOL_LIMIT)=(\d+MB)/.exec(saidOf(slow, 'reuse-buffers'));
  for (const finding of slow.report.findings) expect([finding.after, finding.next]).toEqual([undefined, undefined]);

  const fixed = await traced('edges.py', [12], { env: { [name]: limit } });
  expect(saidOf(fixed, 'reuse-buffers')).toBeUndefined();
});

test("PyOpenCL's arrays are told of its pool and of a fused kernel, and each ends its finding", async () => {
  const slow = await traced('arrays.py', ['plain', 8], { measured: true });
  // Kernels that other programs hold up no longer run at the pace of memory, and are then only hot.
  expect(saidOf(slow, 'fuse-kernels') ?? saidOf(slow, 'hot-kernel')).toContain('ElementwiseKernel');
  expect(saidOf(slow, 'reuse-buffers')).toContain('MemoryPool');

  const pooled = await traced('arrays.py', ['pool', 8]);
  expect(saidOf(pooled, 'reuse-buffers')).toBeUndefined();
  const fused = await traced('arrays.py', ['fused', 8]);
  expect(saidOf(fused, 'fuse-kernels')).toBeUndefined();
});

test("a script's own launch gets its sample in Python, and can go to the workbench", async () => {
  const { finding } = await traced('own.py', [6], { env: { PYOPENCL_NO_CACHE: '1' } });
  expect(finding('local-size')).toMatchObject({
    verdict: expect.stringContaining('pass None as the local size'),
    after: 'halve(queue, (1048576,), None, *arguments)',
    next: { to: 'workbench' },
  });
});

test('every Python sample runs', () => {
  const common = { kernel: 'halve', kernels: ['halve'], bytes: 4096, count: 3 };
  const cases = {
    'map-instead-of-copy': [{ sentBytes: 4096, fetchedBytes: 4096 }],
    'reuse-buffers': [{ flags: [] }, { flags: ['READ_ONLY', 'COPY_HOST_PTR'] }],
    'upload-once': [{ variant: 'made' }, { variant: 'written' }],
    'batch-launches': [{}],
    'merge-transfers': [0, 256].map((sentBytes) => ({ variant: 'join', count: 16, bytes: 256, sentBytes })),
    'local-size': [
      { global: [1024], local: [1] },
      { global: [1021], rounded: [1024] },
    ],
  };
  const samples = Object.entries(PYTHON_SAMPLES).flatMap(([rule, make]) =>
    cases[rule].flatMap((found) => Object.values(make({ ...common, ...found }))),
  );
  const options = { input: JSON.stringify(samples), env: { ...process.env, ...pocl() } };
  expect(Number(execFileSync(PYTHON, [join(__dirname, 'libraries/samples.py')], options))).toBe(20);
});
