// The shapes, limits and checks of `fill` and `image`. run.test.ts has them at their default sizes.
import { expect, test } from 'vitest';
import { cli, quickRun } from '../support/cli';
import { faulty } from '../support/drivers';

const reasons = (report) => report.skipped.map(({ variant, kind, reason }) => `${variant} ${kind}: ${reason}`);
const workItems = (report) => report.kernels.map(({ variant, local, workItems }) => [variant, local, workItems]);

test('an odd frame launches the work-items that its tails and local sizes need', async () => {
  const { report, find } = await quickRun('fill image --frame 75x33:rgba --sizes 1M');
  expect(report.skipped).toEqual([]);
  expect(find('row-loop', 'total')).toMatchObject({ bytes: 9900, conditions: { frame: '75x33', rowInts: 75 } });
  expect(find('map-memset', 'compute').conditions.onHost).toBe(true);
  expect(report.results.filter(({ marks }) => marks.includes('host-timed'))).toEqual([]);
  expect(workItems(report)).toEqual([
    ['row-loop', null, 33],
    ['column-loop', null, 75],
    ['element', null, 75 * 33],
    ['vstore4-2d', null, 19 * 33],
    ['vstore16', null, 155],
    ['fill-buffer', null, null],
    ['map-memset', null, null],
    ['r-1', 'NULL', 75 * 33],
    ['r-1', '32x1', 96 * 33],
    ['r-1', '8x8', 80 * 40],
    ['r-4', 'NULL', 19 * 33],
    ['r-16', 'NULL', 5 * 33],
    ['rgba-packed', 'NULL', 19 * 33],
    ['buffer-16', 'NULL', 5 * 33],
    ['copy-image', null, null],
  ]);
  expect(report.kernels[0].source).toMatch(/^#define ROW 75\n.*\nkernel void row_loop/m);
  expect(report.kernels.find(({ local }) => local === '8x8')).toMatchObject({
    movedBytes: 2 * 75 * 33,
    source: expect.stringMatching(/Global size 80x40, local size 8x8\.\n[^]*kernel void copy_1\([^]*\n}\n$/),
  });
});

test('sizes become planes, and one that no image can hold is skipped', async () => {
  const { report, measured } = await quickRun('fill image --sizes 17,65537 --variants fill-buffer,copy-image');
  const totals = report.results.filter(({ metric }) => metric === 'total');
  expect(totals.map(({ bytes, conditions }) => [bytes, conditions.frame])).toEqual([
    [20, '5x1'],
    [65540, '145x113'],
    [17, '17x1'],
  ]);
  expect(measured('image')).toEqual(['copy-image']);
  expect(reasons(report)).toEqual([expect.stringMatching(/^copy-image unsupported: It needs an image of 65537×1,/)]);
});

test('a device with no CL_R, small work-groups and no timestamps measures what it can', async () => {
  const env = faulty({ FAULT: 'no-profiling', PLANE_FAULT: 'lesser' });
  const { status, stdout } = await cli('run image --json --frame 75x33 --variants r-1,buffer-16,copy-image', env);
  const report = JSON.parse(stdout);
  expect(status).toBe(0);
  expect(report.kernels.map(({ local }) => local)).toEqual(['NULL', '4x4', '32x1']);
  expect(reasons(report)).toEqual([
    'r-1 unsupported: The device has no CL_R images of CL_UNSIGNED_INT8.',
    'buffer-16 unsupported: Local sizes of over 32 work-items are left out, since the driver allows no more.',
    'copy-image unsupported: The device has no CL_R images of CL_UNSIGNED_INT8.',
  ]);
  expect(report.results.filter(({ metric }) => metric === 'compute')).toHaveLength(3);
  for (const { marks } of report.results) expect(marks).toContain('host-timed');
});

test.each([
  ['short', 'vstore16,fill-buffer,copy-image', /some ints do not|not the plane/],
  ['long', 'fill-buffer', /past the buffer's end/],
  ['stale', 'element,copy-image', /some ints do not|not the plane/],
])('%s output voids the cell', async (fault, variants, reason) => {
  const env = faulty({ FAULT: 'no-profiling', PLANE_FAULT: fault });
  const { report } = await quickRun(`fill image --frame 75x33 --variants ${variants},map-memset`, env);
  expect(new Set(report.results.map(({ variant }) => variant))).toEqual(new Set(['map-memset']));
  expect(report.skipped).toMatchObject(
    variants.split(',').map((variant) => ({ variant, kind: 'failed', reason: expect.stringMatching(reason) })),
  );
});
