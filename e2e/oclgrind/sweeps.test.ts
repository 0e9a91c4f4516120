// Sweeps on other global sizes. Oclgrind then runs what they measured, on buffers with no guard behind them.
import { spawnSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { kernelFile, sweep } from '../workbench/support';

/** Gives Oclgrind's complaints about a kernel k with two buffers of so many floats, and then these integers. */
function complaintsOf(file, { global, local }, floats, integers) {
  const sides = (sizes) => [...sizes, 1, 1].slice(0, 3).join(' ');
  const buffer = `<size=${4 * floats} fill=1 float>`;
  const args = [buffer, buffer, ...integers.map((value) => `<size=4 int> ${value}`)];
  writeFileSync(join(dirname(file), 'k.sim'), ['k.cl', 'k', sides(global), sides(local), ...args, ''].join('\n'));
  const options = { cwd: dirname(file), encoding: 'utf8' } as const;
  const { status, stderr } = spawnSync('oclgrind-kernel', ['--data-races', '--uniform-writes', 'k.sim'], options);
  expect(status, stderr).toBe(0);
  return stderr;
}

test('the global size is rounded up only as far as the kernel keeps within its buffers', async () => {
  // Its test of x lets one column too many through.
  const file = kernelFile(`kernel void k(global const float *in, global float *out, int width, int height) {
    int x = get_global_id(0), y = get_global_id(1);
    if (x <= width && y < height) out[y * width + x] = 2 * in[y * width + x];
  }`);
  const { configurations, fates } = await sweep(file, '--global 24x13 --local 8x4,16x1');
  const rounded = configurations.find(({ variant }) => variant === '8x4');
  expect(rounded).toMatchObject({ fate: 'finalist', global: [24, 16], globalChange: 'rounded' });
  expect(fates['16x1']).toMatch(/Rounding that up is not safe: the kernel then reaches outside in/);
  expect(complaintsOf(file, rounded, 24 * 13, [24, 13])).toBe('');
  expect(complaintsOf(file, { global: [32, 13], local: [16, 1] }, 24 * 13, [24, 13])).toContain('Invalid');
});

test('a grid-stride kernel runs on other global sizes, where its output holds', async () => {
  const file = kernelFile(`kernel void k(global const float *in, global float *out, int n) {
    for (int i = get_global_id(0); i < n; i += get_global_size(0)) out[i] = in[i] + (get_global_size(0) > 4096);
  }`);
  const { configurations, notes, skipped } = await sweep(file, '--global 1024 --local 64');
  const strided = configurations.filter(({ globalChange }) => globalChange === 'strided');
  expect(strided.length).toBeGreaterThan(0);
  for (const each of strided) {
    expect([each.variant, each.medianNs > 0]).toEqual([`64 global=${each.global[0]}`, true]);
    expect(each.global[0]).toBeLessThanOrEqual(4096);
    expect(complaintsOf(file, each, 1024, [1024])).toBe('');
  }
  expect([skipped, notes]).toEqual([[], [expect.stringContaining('another global size were left out')]]);
});

test('a kernel that requires a local size runs on a global size that this does not divide', async () => {
  const file = kernelFile(`__attribute__((reqd_work_group_size(16, 1, 1)))
  kernel void k(global const float *in, global float *out, int n) {
    if (get_global_id(0) < n) out[get_global_id(0)] = in[get_global_id(0)];
  }`);
  const { configurations, unwritten } = await sweep(file, '--global 100');
  expect([configurations, unwritten]).toMatchObject([[{ variant: '16', fate: 'finalist', global: [112] }], []]);
  expect(complaintsOf(file, configurations[0], 100, [100])).toBe('');
});
