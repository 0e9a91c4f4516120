import { expect, test } from 'vitest';
import { cli, quickRun } from '../support/cli';
import { faulty } from '../support/drivers';

test.each(['child', 'in-process'])(
  'an OpenCL 1.1 library with no loader and a banner runs all that 1.1 has (%s)',
  async (engine) => {
    const env = faulty({ FAULT: 'opencl-1.1' });
    const { report, find } = await quickRun(`--sizes 4100 --engine ${engine}`, env);
    expect(report.device).toMatchObject({ api: 110, svm: 'none' });
    const skipped = report.skipped.filter(({ variant }) => !variant.startsWith('import-'));
    expect(new Set(skipped.map(({ variant, kind }) => `${variant} ${kind}`))).toEqual(
      new Set(['svm', 'fill-buffer', 'command-buffer', 'device-enqueue'].map((variant) => `${variant} unsupported`)),
    );
    expect(new Set(report.results.map(({ experiment, variant }) => `${experiment} ${variant}`)).size).toBe(35);
    expect(find('default', 'first-use').conditions).toEqual({ firstUse: 'kernel' });
    expect(find('read-only', 'first-use').conditions).toEqual({ firstUse: 'write' });
    expect(JSON.parse((await cli(`devices --json --engine ${engine}`, env)).stdout)).toHaveLength(1);
  },
);

test('coarse-grained SVM is mapped and unmapped', async () => {
  const { report } = await quickRun('--sizes 64K --variants svm', faulty({ FAULT: 'coarse-svm' }));
  expect(report.skipped).toEqual([]);
  expect(new Set(report.results.map((r) => `${r.experiment} ${r.conditions.svm}`))).toEqual(
    new Set(['alloc coarse', 'transfer coarse', 'frame coarse']),
  );
});

test('what a device lacks is skipped with the reason', async () => {
  const { report } = await quickRun(
    'transfer --sizes 1M,2M --variants copy,image',
    faulty({ FAULT: 'no-images,small-buffers' }),
  );
  expect(report.skipped.map(({ variant, bytes, reason }) => [variant, bytes, reason])).toEqual([
    ['image', 2 ** 20, 'The device has no image support.'],
    ['copy', 2 ** 21, "The device's largest buffer is 1 MiB."],
    ['image', 2 ** 21, "The device's largest buffer is 1 MiB."],
  ]);
  expect(report.results).toHaveLength(2);
});
