// Sizes that follow -D values, data from files and faster maths, on a real driver.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { useFolder } from '../support/use-board';
import { kernelFile, refusal, sweep } from './support';

function saveWithNumPy(code) {
  const folder = useFolder();
  execFileSync('/usr/bin/python3', ['-c', `from numpy import *\n${code}`], { cwd: folder });
  return folder;
}

test('each build runs with its own sizes, on the data of its files', async () => {
  const folder = saveWithNumPy(
    "save('A.npy', arange(128, dtype='f4')); save('p.npy', arange(128, dtype='f4').reshape(8, 16))\n" +
      "save('d.npy', zeros(128)); arange(100, dtype='f4').tofile('short')",
  );
  // It writes nothing unless both files arrived whole and in order.
  const file = kernelFile(`kernel void k(global const float *a, read_only image2d_t picture, global int *out) {
    for (int x = get_global_id(0) * V; x < (get_global_id(0) + 1) * V; x++) {
      int y = get_global_id(1), i = y * 16 + x;
      if (a[i] == i && read_imagef(picture, (int2)(x, y)).x == i) out[i] = get_local_size(0) * V + get_local_size(1) - V;
    }
  }`);
  const flags = (a) =>
    `--global 16/Vx8 --local 4/VxV -D V=1,2 --arg a=file:${folder}/${a} --arg picture=file:${folder}/p.npy`;
  const { configurations, unwritten, args, best, bandwidth } = await sweep(file, flags('A.npy'));
  expect(configurations).toMatchObject([
    { variant: '4x1 V=1', fate: 'finalist' },
    { variant: '2x2 V=2', fate: 'finalist', global: [8, 8] },
  ]);
  expect([unwritten, best.baseline, bandwidth.bytes]).toEqual([[], '4x1 V=1', 3 * 512]);
  expect(bandwidth.copyBytesPerSecond).toBeGreaterThan(0);
  expect(args[1].value).toBe(`image:16x8:r:float:file:${folder}/p.npy`);

  const refused = (a) => refusal(['kernel', file, ...flags(a).split(' ')]);
  expect(await refused('d.npy')).toContain('holds float64, and it takes float32');
  expect(await refused('short')).toContain('short has 400 bytes of data, and it needs 512');
  writeFileSync(join(folder, 'a.csv'), '1.5,'.repeat(128));
  expect(await refused('a.csv')).toContain('is not raw data');
  expect(await refused('none')).toContain('no such file');
});

test('faster maths that changes the output is shown with its difference, and is not recommended', async () => {
  // As a float, the constant is 1.
  const file = kernelFile('kernel void k(global float *out) { out[get_global_id(0)] = (1.00000001 - 1) * 1e8 + 1; }');
  const saved = join(useFolder(), 'k.clgauge');
  const { maths, best } = await sweep(file, `--global 64 --local NULL --fast-maths -o ${saved}`);
  expect(best.variant).toBe('NULL');
  expect(maths).toMatchObject([
    { option: '-cl-single-precision-constant', outputHolds: false, differences: [{ differing: 64, largest: 1 }] },
    { option: '-cl-mad-enable', outputHolds: true, speedUp: expect.any(Number) },
    { option: '-cl-fast-relaxed-math', outputHolds: true },
  ]);
  expect((await cli(['report', saved])).stdout.replace(/\s+/g, ' ')).toMatch(
    /(× faster|× slower|as fast).* It changes the output, so it is not recommended: 100% of the values in out differ, by at most 1 /,
  );
});
