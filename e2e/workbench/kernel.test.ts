// The user's own kernel, from the command line, on real drivers.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { changesSince, snapshot } from '../governor/tree-state';
import { makeBoardTree } from '../support/board-trees';
import { cli, quickRun, startCli } from '../support/cli';
import { faulty, importing, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { expectErrorsAtTheirLines, kernelFile, refusal, sweep } from './support';

test('the row loop that writes 18 of 75 ints: its buffer is too small by default, and then partly unwritten', async () => {
  const file = kernelFile(`kernel void zero(global int *data, global const float *in, global float *out) {
    for (int x = 0; x < 18; x++) data[get_global_id(0) * 75 + x] = 0;
    out[get_global_id(0)] = in[2 * get_global_id(0)];
  }`);
  expect(await refusal(['kernel', file, '--global', '128'])).toMatch(/give --arg data=75\/item --arg in=2\/item\n/);

  const saved = join(useFolder(), 'zero.clgauge');
  const root = makeBoardTree('rk3399');
  const before = snapshot(root);
  const flags = `--global 128 --arg data=75/item --arg in=2/item --governor performance -o ${saved}`;
  const { unwritten, results, best, fates } = await sweep(file, flags, { ...pocl(), CLGAUGE_BOARD_ROOT: root });
  expect(changesSince(root, before)).toEqual({});
  expect(unwritten).toEqual([{ argument: 'data', bytes: 128 * 57 * 4, ofBytes: 128 * 75 * 4, firstOffset: 72 }]);
  expect(results.map(({ variant }) => variant)).toEqual(['NULL', '1', '2', '4', '8', '16', '32', '64', '128']);
  expect([best.baseline, fates.NULL, fates[best.variant]]).toEqual(['NULL', 'finalist', 'finalist']);
  expect(Object.values(fates)).toContain('dropped');
  expect(results[0]).toMatchObject({
    conditions: { kernel: 'zero', governor: 'performance' },
    ciLowNs: expect.any(Number),
  });
  expect(results[0].marks).not.toContain('host-timed');

  const { tables } = await readSession(saved);
  expect(tables.samples.length).toBeGreaterThan(results.reduce((sum, { n }) => sum + n, 0));
  // With no driver to be had, opening it cannot have built anything.
  const { stdout } = await cli(['report', saved], { CLGAUGE_OPENCL_LIBRARY: '/none' });
  expect(stdout).toMatch(/never wrote 28.5 KiB of the 37.5 KiB of data \(76%\)[^]*75\/item[^]*NULL.* finalist/);
});

const EVERY_KIND = `\ufeff// Größe: 画像
#include "types.h"
kernel\u00a0void other(global int *x) {}
kernel void every(IN(real) a, global real *plain, global real *sum, global float3 *out, global real *groups, local real *tile,
                Params p, read_only image2d_t from, write_only image2d_t to, sampler_t sampler, global int *none, int width) {
  int2 at = (int2)(get_global_id(0), get_global_id(1));
  int i = at.y * width + at.x;
  tile[get_local_id(0)] = a[i];
  barrier(CLK_LOCAL_MEM_FENCE);
  groups[get_group_id(1) * get_num_groups(0) + get_group_id(0)] = p.gain;
  sum[i] += plain[i];
  out[i] = a[i] * (1 + get_local_size(0) * 1e-6f) + (MODE == 2 && i == 9 ? p.bias : 0) + (none ? 1 : 0);
  write_imagef(to, at, read_imagef(from, sampler, at));
  if (i == 0) printf("} not JSON\\n");
#if MODE == 3
  broken;
#endif
}`.replaceAll('\n', '\r\n');
const TYPES =
  'typedef float real;\n#define IN(T) global const T *\ntypedef struct { char tag; real gain, bias; } Params;';

test('every kind of argument, read from the source where the driver is OpenCL 1.1', async () => {
  const file = kernelFile(EVERY_KIND, { 'types.h': TYPES });
  const flags = '--name every --global 16x4 --local 4x1,8x2,5x1 -D MODE=1,2,3 --arg p=1,2,100 --arg none=null';
  const { fates, unwritten, notes, args, results } = await sweep(file, flags, faulty({ FAULT: 'opencl-1.1' }));
  const wrong = expect.stringMatching(/^out\[9\] holds 100\.\d+, where the first configuration gave 0\./);
  const illegal = expect.stringMatching(/^It does not divide the global size, 16x4\. That cannot be rounded up/);
  expect(fates).toEqual({
    ...Object.fromEntries(
      ['NULL', '4x1', '8x2'].flatMap((local) => [
        [`${local} MODE=1`, 'finalist'],
        [`${local} MODE=2`, wrong],
      ]),
    ),
    '5x1 MODE=1': illegal,
    '5x1 MODE=2': illegal,
    'NULL MODE=3': "It does not build: k.cl:16:3: error: use of undeclared identifier 'broken'",
  });
  expect([results.length, unwritten]).toEqual([3, []]);
  expect(notes).toEqual([
    expect.stringMatching(/^groups holds a result for each work-group/),
    expect.stringMatching(/as rounding explains/),
  ]);
  expect(
    args
      .slice(5)
      .map(({ value }) => value)
      .join(' '),
  ).toBe(
    'local:1/item 1,2,100 image:16x4:rgba:unorm_int8:random image:16x4:rgba:unorm_int8:random sampler:clamp_to_edge:nearest null 16',
  );
});

test('what is wrong with the input is named, with its line', async () => {
  await expectErrorsAtTheirLines(pocl());
  expect(await refusal(['kernel', kernelFile('kernel void a() {} kernel void b() {}')])).toContain(
    'Choose a or b with --name',
  );
  expect(await refusal(['kernel', '/none.cl'])).toContain('no such file');
});

test('the report says so when the first configuration is the odd one out', async () => {
  const file = kernelFile(`kernel void k(global int *o, global int *ids) {
    o[get_global_id(0)] = get_local_size(0) == 4;
    ids[get_global_id(0)] = get_local_id(0);
  }`);
  const { stdout } = await cli([
    'kernel',
    file,
    ...'--global 64 --local 8,16 --also-local 4 --unchecked ids'.split(' '),
  ]);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(
    /Do not rely.* 3 configurations agree with each other and not with the first, 4, .* name 8 with --also-local/,
  );
});

const FAULTY = `kernel void k(global volatile int *o, int crashAt, int hangAt) {
  if (crashAt == 0 || get_local_size(0) == crashAt) o[1L << 44] = 1;
  while (get_local_size(0) == hangAt && o[0] != -1);
  o[get_global_id(0)] = 3;
}`;

test('a crash or a hang costs its configuration, and when all crash the sweep ends early', async () => {
  const file = kernelFile(FAULTY);
  const env = { ...pocl(), CLGAUGE_HANG_SECONDS: '5' };
  const some = await sweep(file, '--global 64 --local 16,2,4 --arg crashAt=2 --arg hangAt=4', env);
  expect(some.fates).toEqual({
    NULL: 'finalist',
    16: 'finalist',
    2: expect.stringContaining('SIGSEGV'),
    4: expect.stringContaining('did not end'),
  });
  const all = await sweep(file, '--global 64 --arg crashAt=0', env, 3);
  expect(all.skipped.filter(({ reason }) => reason.startsWith('Not tried'))).toHaveLength(5);
  expect(all.notes[0]).toMatch(/SIGSEGV.*--arg o=/);
});

test('Ctrl-C keeps what was measured', async () => {
  const args = ['kernel', 'examples/kernels/transpose.cl', '--global', '1280x960', '--exhaustive', '--json'];
  const { child, done, says } = startCli(args);
  await says(/trying transpose/);
  child.kill('SIGINT');
  const { status, stdout } = await done;
  const report = JSON.parse(stdout);
  expect([status, report.status, report.workbench.best]).toEqual([130, 'stopped', null]);
  expect(report.results.length).toBeGreaterThan(0);
  expect(report.workbench.configurations.at(-1).fate).toBe('untried');
});

test("every frame strategy runs the user's kernel, whose output may be larger than its input", async () => {
  const file =
    kernelFile(`kernel void widen(int width, global uchar4 *rgba, constant uchar *table, global const uchar *luma) {
    int i = get_global_id(1) * width + get_global_id(0);
    if (get_global_id(0) > 0) rgba[i] = table[luma[i]];
  }`);
  const env = importing(
    useFolder(),
    { FAULT_IMPORTS: 'arm-host,arm-dma-buf,arm-consistency' },
    { system: 2 ** 30, 'cma-uncached': 2 ** 30 },
  );
  const { report, measured, stderr } = await quickRun(
    ['frame', '--kernel', file, '--frame', '32x16:nv12', '--local', '8x2'],
    env,
  );
  expect([report.skipped, measured('frame').length]).toEqual([[], report.experiments[0].variants.length]);
  for (const { conditions } of report.results)
    expect(conditions).toMatchObject({ kernel: 'widen', global: '32x16', configuration: '8x2', outputBytes: 2048 });
  expect(stderr).toContain('never wrote 64 B of the 2 KiB of rgba');
  expect(report.warnings.map(({ code }) => code)).not.toContain('partial-frame');

  const half = ['frame', '--kernel', file, '--frame', '32x16:gray8', '--global', '32x8', '--variants', 'copy'];
  expect((await quickRun(half, pocl())).stderr).toContain('only about 50% of the 32×16 GRAY8 frame');

  const adding = kernelFile(
    'kernel void k(global const int *in, global int *out) { out[get_global_id(0)] += in[get_global_id(0)]; }',
  );
  expect(await refusal(['run', 'frame', '--kernel', adding, '--frame', '32x16'])).toContain('works in place on out');
});
