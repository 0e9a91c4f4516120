// "report --format c", and the program that it writes, on PoCL.
import { mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { writeSession } from '~/engine/session-file/write';
import { withoutCapture } from '~/core/session/captured/recording';
import { compiled } from '../advice/support';
import { caseCommand } from '../cases/support';
import { CLI, cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { capturedRecording, FrameBuilder, int, makeFrame } from '../support/frames';
import { useFolder } from '../support/use-board';
import { builtFrom, everyKind, savedCapture, shell, STRICT } from './c-support';

test('a frame of every kind of object and step gives its captured output, with the sanitizers content', async () => {
  const flags = `${STRICT} -fsanitize=address,undefined -fno-sanitize-recover=all`;
  const folder = await builtFrom(await savedCapture(everyKind()), flags);
  // PoCL's compiler leaks. The working folder is another, which has none of the files.
  const { status, stdout, stderr } = shell(`ASAN_OPTIONS=detect_leaks=0 "${folder}/frame" --runs 2`, useFolder());
  expect(stdout, stderr).toMatch(
    /^Device: .+\nFrame: [\d.]+ ms \(median of 2, .*\nOutput: identical to the capture \(13 checked\)\n$/,
  );
  expect(status).toBe(0);
  const source = readFileSync(join(folder, 'frame.c'), 'utf8');
  expect(source).toMatch(/for \(int i = 0; i < 4; i\+\+\) \{\n.*&\(cl_int\)\{20 \+ 10 \* i\}/);
  expect(source).toContain('&(cl_float){0.5f}');
});

test('the program names the first output that differs, prints a failed build, and takes a device', async () => {
  const frame = new FrameBuilder();
  const [first, second] = [frame.buffer(Int32Array.of(1, 2, 3, 4)), frame.buffer(16)];
  frame.read(first);
  frame.scale(first, second, 3);
  frame.read(second);
  const folder = await builtFrom(await savedCapture(frame.build({ results: [second] })), '');
  expect(shell('./frame --list', folder).stdout).toMatch(/^0: .+, driver .+\n$/);
  expect(shell('./frame --device 0 --runs 0', folder).status).toBe(0);
  expect(shell('./frame --device 7', folder)).toMatchObject({
    status: 2,
    stderr: 'There is no device "7". --list shows them.\n',
  });
  expect(shell('./frame --runs many', folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('Usage: ') });

  const kernels = join(folder, 'kernels/scale.cl');
  writeFileSync(kernels, readFileSync(kernels, 'utf8').replace('* factor', '* factor + (get_global_id(0) == 2)'));
  const wrong = shell('./frame', folder);
  expect(wrong.stdout).toContain(`Output: different from the capture (2 of 3 differ)
The first is output[1]: clEnqueueReadBuffer of buffer2, last used by the kernel scale.
1 of 16 bytes differ. Byte 8 is 0x0a, and was 0x09.
`);
  expect(wrong.status).toBe(1);

  writeFileSync(kernels, 'kernel void scale(global int *in, global int *out, int factor) {}');
  expect(shell('./frame', folder)).toMatchObject({
    status: 1,
    stdout: expect.stringContaining('Nothing has written it.'),
  });

  writeFileSync(kernels, 'kernel void scale() { unheard_of = 1; }');
  const broken = shell('./frame', folder);
  expect(broken.stderr).toMatch(/CL_BUILD_PROGRAM_FAILURE\)\. Its log:\n[^]*unheard_of/);
  expect(broken.status).toBe(2);
});

test('the folder is private, says what it holds, and takes the place of nothing but an empty one', async () => {
  const file = await savedCapture(makeFrame());
  const folder = join(dirname(file), 'out');
  const exported = (path: string, ...more: string[]) => cli(['report', file, '--format', 'c', '-o', path, ...more]);
  expect((await exported(folder, '--anonymous')).stderr).toContain('A C program cannot be anonymous');
  mkdirSync(folder);
  const { status, stderr } = await exported(`${folder}/`);
  expect(stderr).toContain("It holds the program's data and kernel source");
  expect(status).toBe(0);
  const names = readdirSync(folder, { recursive: true }) as string[];
  for (const name of ['', ...names]) expect(statSync(join(folder, name)).mode & 0o077, name).toBe(0);

  writeFileSync(join(folder, 'frame.c'), 'edited');
  expect(await exported(folder)).toMatchObject({ status: 2, stderr: expect.stringContaining('is not empty') });
  expect(await exported(file)).toMatchObject({ status: 2, stderr: expect.stringContaining('a file is in the way') });
  expect(readFileSync(join(folder, 'frame.c'), 'utf8')).toBe('edited');
  expect(readdirSync(dirname(file)).sort()).toEqual(['frame.clgauge', 'out']);
});

test('a trace without a capture says how to make one, and a full disk leaves nothing', async () => {
  const file = await savedCapture(makeFrame(2 ** 16));
  const home = dirname(file);
  const full = shell(`ulimit -f 128; "${process.execPath}" "${CLI}" report frame.clgauge --format c -o out`, home);
  expect(full.stderr).toContain('Cannot write out: ');
  await writeSession(file, withoutCapture(capturedRecording(), 'left-out'));
  const { status, stderr } = await cli(['report', file, '--format', 'c', '-o', join(home, 'out')]);
  expect(stderr).toContain('clgauge trace --capture');
  expect(status).toBe(2);
  expect(readdirSync(home)).toEqual(['frame.clgauge']);
});

test('bytes that the frame never writes are not compared, whatever they held in the program', async () => {
  const frame = new FrameBuilder();
  const buffer = frame.buffer(16);
  frame.write(buffer, Int32Array.of(1, 2, 3));
  frame.holds(buffer, Int32Array.of(1, 2, 3, -77));
  frame.read(buffer);
  const { status, stdout } = shell('./frame', await builtFrom(await savedCapture(frame.build())));
  expect(stdout).toContain('identical to the capture (1 checked)\nNot compared: 4 bytes of memory that nothing wrote');
  expect(status).toBe(0);
});

test.each([
  ['every corner of OpenCL', () => [compiled('e2e/replay/everything.c'), '12'], /everything\.c:\d+/],
  ['an OpenCV loop', () => caseCommand('blur.py', 12), /blur\.py:7 via OpenCV/],
])('the capture of %s builds, and gives the same output', async (_, command, site) => {
  const file = join(useFolder(), 'real.clgauge');
  const env = { ...pocl(), OPENCV_OPENCL_DEVICE: ':CPU:0' };
  const traced = await cli(['trace', '--capture', '--no-advice', '-o', file, '--', ...command()], env);
  expect(traced.status, traced.stderr).toBe(0);
  const folder = await builtFrom(file);
  const { status, stdout, stderr } = shell('./frame --runs 1', folder);
  expect(stdout, stderr).toContain('Output: identical to the capture');
  expect(status).toBe(0);
  const source = readFileSync(join(folder, 'frame.c'), 'utf8');
  expect(source).toMatch(site);
  expect(source).not.toContain('e2e/');
});

test("a 32-bit program's null buffer, which looks like an integer, is null on a 64-bit machine too", async () => {
  const frame = new FrameBuilder();
  const buffer = frame.buffer(4);
  const program = frame.program('kernel void is_null(global int *out, global int *none) { *out = none ? 1 : 2; }');
  frame.launch(frame.kernel(program, 'is_null'), [frame.arg(buffer), int(0)], { global: [1] });
  frame.holds(buffer, Int32Array.of(2));
  frame.read(buffer);
  const recording = capturedRecording(frame.build());
  recording.session.host.arch = 'arm';
  const file = join(useFolder(), 'armhf.clgauge');
  await writeSession(file, recording);
  expect(shell('./frame --runs 0', await builtFrom(file))).toMatchObject({ status: 0, stderr: '' });
});
