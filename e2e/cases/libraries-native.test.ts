// The remedies of CLBlast and ffmpeg are applied, and the finding must then be gone.
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { advised } from '../advice/support';
import { pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';

const traced = (...command) => advised(command, pocl(), ['--no-advice']);

test("CLBlast's batched call ends the tiny launches", async () => {
  const program = join(useFolder(), 'vectors');
  execFileSync('gcc', ['-O2', '-g', join(__dirname, 'libraries/vectors.c'), '-o', program, '-lclblast', '-lOpenCL']);
  const slow = await traced(program, 'single', '20');
  expect(slow.finding('fuse-kernels').verdict).toContain('CLBlastSaxpyBatched');
  // CLBlast's own work between the launches goes with them.
  expect(slow.finding('fuse-kernels').parts).toContain('host');
  expect((await traced(program, 'batched', '20')).finding('fuse-kernels')).toBeUndefined();
});

test('ffmpeg is told to keep its frames on the device between filters', async () => {
  const filtered = (between) =>
    traced(
      ...'ffmpeg -v error -init_hw_device opencl=cl -filter_hw_device cl -f lavfi -i color=s=1280x720'.split(' '),
      ...['-vf', `format=rgba,hwupload,${between}hwdownload,format=rgba`, '-frames:v', '12', '-f', 'null', '-'],
    );
  const slow = await filtered('hwdownload,format=rgba,hwupload,'.repeat(4) + 'transpose_opencl,');
  expect(slow.finding('needless-round-trip').verdict).toContain('drop the hwdownload and hwupload');
  const fixed = await filtered('transpose_opencl,');
  expect(fixed.finding('needless-round-trip')).toBeUndefined();
  expect(fixed.finding('hot-kernel').verdict).toContain('transpose_opencl');
  expect(fixed.finding('hot-kernel').next).toBeUndefined();
});
