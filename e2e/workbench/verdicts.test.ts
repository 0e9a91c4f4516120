// A sweep has a verdict only on work that happened, and recommends only what is safe to launch.
import { describe, expect, test } from 'vitest';
import { cli } from '../support/cli';
import { faulty, pocl, profile } from '../support/drivers';
import { kernelFile, refusal, sweep } from './support';

const WORK = `
#define XY int x = get_global_id(0), y = get_global_id(1)
kernel void product(global const float *a, global float *c, int ni, int nj) {
  XY;
  if (y < ni && x < nj) c[y * nj + x] = 2 * a[y * nj + x];
}
kernel void invert(global const uchar *src, int srcstep, global uchar *dst, int width) {
  XY;
  dst[y * width + x] = 255 - src[y * srcstep + x];
}
kernel void border(global const int *src, global int *dst, int src_col, int src_row) {
  XY;
  if (x > 0 && x < src_col - 1 && y < src_row) dst[y * src_col + x] = src[y * src_col + x];
}
kernel void total(global const int *in, global int *sum, int npoints) {
  if (get_global_id(0) < npoints) atomic_add(sum, in[get_global_id(0)]);
}
kernel void orbit(global float *z, int turns) {
  for (int turn = 0; turn < turns; turn++) z[get_global_id(0)] *= 0.5f;
}
kernel void columns(global float *sums, int height) {
  const int last = height - 1;
  for (int y = 0; y <= last; y++) sums[get_global_id(0)] += y + 1;
}
kernel void spread(global int *out, int count) { out[get_global_id(0) + count] = 1; }
kernel void lookup(global const uchar *in, global const int *table, global int *out, int bias) {
  out[get_global_id(0)] = table[in[get_global_id(0)]] + bias;
}`;

describe('work that did not happen', () => {
  test.each([
    ['invert', '--global 64x16', { cause: 'cut-short', argument: 'src', give: ['srcstep'] }],
    ['border', '--global 64x16', { cause: 'no-output', give: ['src_col', 'src_row'] }],
    ['total', '--global 1024 --arg in=1..9 --arg sum=1el', { cause: 'idle', give: ['npoints'] }],
    ['orbit', '--global 1024', { cause: 'loop', argument: 'turns', give: ['turns'] }],
    ['columns', '--global 1024', { cause: 'loop', argument: 'height', give: ['height'] }],
    ['product', '--global 64x16 --arg ni=1 --arg nj=1', { cause: 'idle', give: [] }],
  ])('%s with %s has no verdict', async (name, flags, expected) => {
    const { best, noVerdict, results } = await sweep(kernelFile(WORK), `--name ${name} ${flags}`, pocl());
    expect({ best, noVerdict, results }).toEqual({ best: null, noVerdict: expected, results: [] });
  });

  test('the report calls guesses guesses, names the arguments to give, and has no time', async () => {
    const { stdout } = await cli(['kernel', kernelFile(WORK), '--name', 'product', '--global', '64x16'], pocl());
    expect(stdout.replace(/\s+/g, ' ')).toMatch(
      /No verdict: most work-items .* ni and nj are guesses\. Give .* --arg .* only 4 B of the 4 KiB of c.* ni int 1 guessed/,
    );
    expect(stdout).not.toMatch(/speed-up|as fast|× faster|× slower/);
  });

  test('a guess that may be why a buffer is overrun is named before the buffer is blamed', async () => {
    const message = await refusal(['kernel', kernelFile(WORK), '--name', 'spread', '--global', '64'], pocl());
    expect(message).toMatch(/past the end of out .* Check the guess count=64 first\. .* --arg out=2\/item/);
  });

  test('a device that runs no kernel is blamed, and the arguments are not', async () => {
    const args = ['kernel', kernelFile(WORK), '--name', 'product', '--global', '64x16'];
    const { stdout } = await cli(args, faulty({ FAULT: 'drop-launch' }));
    expect(stdout).toContain('No verdict: this device gave wrong output');
    expect(stdout).not.toContain('--arg');
  });

  test.each([
    ['total', '--arg sum=1el --arg npoints=1024'],
    ['lookup', '--arg out=1/item'],
  ])('%s with %s has one, although it uses little of a buffer', async (name, flags) => {
    const { best, noVerdict } = await sweep(
      kernelFile(WORK),
      `--name ${name} --global 1024 --local NULL ${flags}`,
      pocl(),
    );
    expect([best?.baseline, noVerdict]).toEqual(['NULL', undefined]);
  });
});

const TILES = `
void put(local float *to, float value) { to[get_local_id(1) * get_local_size(0) + get_local_id(0)] = value; }
#define I (get_global_id(1) * get_global_size(0) + get_global_id(0))
kernel void indexed(global const float *src, global float *dst) {
  local float tile[TILE][TILE];
  tile[get_local_id(1)][get_local_id(0)] = src[I];
  barrier(CLK_LOCAL_MEM_FENCE);
  dst[I] = tile[get_local_id(1)][get_local_id(0)];
}
kernel void passed(global const float *src, global float *dst, local float *given) {
  local float tile[TILE * TILE];
  put(tile, src[I]);
  put(given, src[I]);
  barrier(CLK_LOCAL_MEM_FENCE);
  dst[I] = src[I];
}`;

describe('a local size that overruns local memory', () => {
  const overrun = (name) => `It overruns the local array ${name}.`;

  test('is never measured, and the others are checked against the group that fills the array', async () => {
    const { fates, best } = await sweep(kernelFile(TILES), '--name indexed --global 2x720 -D TILE=2', pocl());
    const measured = Object.keys(fates).filter((variant) => fates[variant] !== overrun('tile'));
    expect(measured).toEqual(['1x1 TILE=2', '1x2 TILE=2', '2x1 TILE=2', '2x2 TILE=2']);
    expect([fates['1x720 TILE=2'], best.baseline]).toEqual([overrun('tile'), '2x2 TILE=2']);
  });

  test('is found where a function writes it, in an array and in an argument', async () => {
    const flags = '--name passed --global 64x64 -D TILE=4 --local 4x2,3x1,16x1,2x16 --arg given=local:8el';
    expect((await sweep(kernelFile(TILES), flags, pocl())).fates).toMatchObject({
      '4x2 TILE=4': 'finalist',
      '16x1 TILE=4': overrun('given'),
    });
    const roomy = await sweep(kernelFile(TILES), flags.replace('8el', '4096el').replace('3x1,16x1,', ''), pocl());
    expect(roomy.fates).toMatchObject({ '4x2 TILE=4': 'finalist', '2x16 TILE=4': overrun('tile') });
  });
});

const FAR = `
float at(global const float *from, size_t i) { return from[i]; }
kernel void k(global const float *near, global const float *in, global float *out) {
  size_t i = get_global_id(0);
  out[i] = near[i] + READ;
}`;

test.each([
  ['in[i+8000000]', /give --arg in=7814\/item\n/],
  ['at(in,i*500)', /give --arg in=50[01]\/item\n/],
  ['at(in,i*20000)', /give --arg in=(19|20)\d{3}\/item\n/],
])('a read of %s, far past a buffer, names that buffer and a size that holds it', async (read, remedy) => {
  const message = await refusal(['kernel', kernelFile(FAR), '--global', '1024', '-D', `READ=${read}`], pocl());
  expect(message).toMatch(/The kernel reads past the end of in \(4 KiB\)\. /);
  expect(message).toMatch(remedy);
});

test("the driver's choice has no vote of its own beside the size that it chose", async () => {
  const file = kernelFile('kernel void k(global int *o) { o[get_global_id(0)] = get_local_size(0) > 1; }');
  // The driver can only choose 1 or 7, and PoCL chooses 7.
  const { fates, outvoted, best } = await sweep(file, '--global 7 --also-local 1', pocl());
  expect([fates.NULL, fates[7]]).toEqual(Array(2).fill(expect.stringContaining('holds 1')));
  expect([outvoted, best.variant]).toEqual([undefined, '1']);
});

test('on Panfrost, sizes keep to the lower limit, and one that would run too long is never launched whole', async () => {
  // In groups of one it takes seconds, and its last work-item would crash.
  const file = kernelFile(`kernel void k(global volatile int *o) {
    size_t i = get_global_id(0);
    for (int turn = 0; get_local_size(0) == 1 && turn < 1000000; turn++) o[i] = turn;
    if (get_local_size(0) == 1 && i == get_global_size(0) - 1) o[1L << 44] = 1;
    o[i] = 1;
  }`);
  const { fates } = await sweep(file, '--global 65536 --local 128,256,1', profile('panfrost-t760'));
  expect(fates).toEqual({
    NULL: 'finalist',
    128: 'finalist',
    256: expect.stringContaining('at most 128 work-items'),
    1: expect.stringMatching(/^It was launched only on part of the grid.*resets the GPU/),
  });
});
