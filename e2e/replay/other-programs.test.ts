// Other people's programs are captured with their output unchanged, and their frames replay with the output that they had.
import { createHash } from 'node:crypto';
import { readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadCapture } from '~/engine/session-file/capture';
import { readSession } from '~/engine/session-file/read';
import { cli } from '../support/cli';
import { intel, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { CACHE, program, start, traced } from '../trace/support';

const python = (name, ...args) => ['/usr/bin/python3', join(__dirname, 'programs', name), ...args];

/** Runs it plain, which fills any cache of binaries, and then captures it. `outcome` picks what must be the same. */
async function captured(command, variables = {}, outcome = (stdout) => stdout) {
  const env = { ...pocl(), XDG_CACHE_HOME: CACHE, ...variables };
  const plain = await start(command, env).done;
  expect(plain.status, plain.stderr).toBe(0);
  const expected = outcome(plain.stdout);
  const run = await traced(['--capture'], command, env);
  expect([run.status, outcome(run.stdout)]).toEqual([0, expected]);
  expect(run.trace.capture).toMatchObject({ state: 'captured', omissions: [], binaries: 0 });
  expect(run.trace.capture.launches).toBeGreaterThan(0);
  const { frame } = await loadCapture(await readSession(run.file));
  return { file: run.file, origins: frame.objects.flatMap(({ origin }) => origin ?? []) };
}

async function outputOn(driver, file) {
  const { status, stdout, stderr } = await cli(['replay', file, '--json', '--seconds', '0.1'], {
    ...driver,
    XDG_CACHE_HOME: CACHE,
  });
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout).replay.output;
}

const drivers = () => (process.arch === 'x64' ? [pocl(), intel()] : [pocl()]);

test('OpenCV, whose cached binaries get their sources from its libraries, on two drivers', async () => {
  const { file, origins } = await captured(python('edges.py'), { OPENCV_OPENCL_DEVICE: ':CPU:0' });
  expect(new Set(origins)).toEqual(new Set(['binary']));
  for (const driver of drivers()) expect(await outputOn(driver, file)).toBe('identical');
});

test('PyOpenCL, with a cached binary and a header that is gone by the replay, on two drivers', async () => {
  const folder = useFolder();
  writeFileSync(join(folder, 'step.h'), '#define STEP(x, n) ((x) * 3 + (n))\n');
  const variables = { XDG_CACHE_HOME: folder, POCL_CACHE_DIR: join(CACHE, 'pocl/kcache') };
  const { file, origins } = await captured(python('cached.py', folder), variables);
  expect(origins).toEqual(['binary']);
  rmSync(join(folder, 'step.h'));
  for (const driver of drivers()) expect(await outputOn(driver, file)).toBe('identical');
});

test('ffmpeg, which works on images', async () => {
  const input = '-v error -init_hw_device opencl=d -filter_hw_device d -f lavfi -i testsrc2=size=160x120 -frames:v 10';
  const output = '-vf format=yuv420p,hwupload,transpose_opencl,hwdownload,format=yuv420p -f md5 -';
  const { file } = await captured(['ffmpeg', ...`${input} ${output}`.split(' ')]);
  expect(await outputOn(pocl(), file)).toBe('identical');
});

test('CLBlast, whose frame adds to what the one before it left', async () => {
  const { file } = await captured([program('../replay/programs/products', ['-lclblast', '-lOpenCL'])]);
  expect(await outputOn(pocl(), file)).toBe('identical');
});

test('GEGL, which maps its tiles', async () => {
  const picture = join(useFolder(), 'blurred.png');
  const graph = 'gegl:checkerboard gegl:crop width=256 height=256 gegl:box-blur radius=3'.split(' ');
  const digest = () => createHash('sha256').update(readFileSync(picture)).digest('hex');
  const { file } = await captured(['gegl', '-o', picture, '--', ...graph], { GEGL_USE_OPENCL: 'cpu' }, digest);
  expect(await outputOn(pocl(), file)).toBe('identical');
});
