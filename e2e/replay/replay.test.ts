// `clgauge replay`, on made-up frames whose right output is known.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { changesSince, snapshot } from '../governor/tree-state';
import { makeBoardTree } from '../support/board-trees';
import { cli, startCli } from '../support/cli';
import { pocl, profile } from '../support/drivers';
import { FrameBuilder, int, makeFrame, writeCapturedSession } from '../support/frames';
import { useFolder } from '../support/use-board';
import { everyStep, ramp } from './every-step';

const AWKWARD = `kernel void half_of(global int *out) { out[2 * get_global_id(0)] = 1; }
kernel void tick(global ulong *out) { out[0] = __builtin_readcyclecounter(); }
kernel void slow(volatile global int *out) { for (int left = 1 << 20; left > 0; left--) out[0] = left; }
kernel void poke(global int *out, int steps) { out[(long)steps << 30] = 1; }
kernel void spin(volatile global int *out) { while (out[0] == 0); }`;

async function saved(capture) {
  const path = join(useFolder(), 'app.clgauge');
  await writeCapturedSession(path, capture);
  return path;
}

async function replayed(capture, args = [], env = pocl()) {
  const { status, stdout, stderr } = await cli(
    ['replay', await saved(capture), '--json', '--seconds', '0.1', ...args],
    env,
  );
  expect(status, stderr).toBe(0);
  return JSON.parse(stdout);
}

function awkward(name, args, more = {}) {
  const frame = new FrameBuilder();
  const out = frame.buffer(64);
  frame.launch(frame.kernel(frame.program(AWKWARD), name), [frame.arg(out), ...args], { global: [1], ...more });
  return { frame, out };
}

test('every kind of object and step gives the captured output, and can be repeated', async () => {
  const { replay, results } = await replayed(everyStep());
  expect(replay).toMatchObject({ output: 'identical', outputs: 17, threads: 1, adaptations: [] });
  expect(results).toMatchObject([{ experiment: 'replay', medianNs: replay.frameNs }]);
  expect(results[0].rounds).toBeGreaterThanOrEqual(6);
});

test('the first output that differs is named, with its kernel and by how much, and Compare takes the session', async () => {
  const frame = new FrameBuilder();
  const [input, output] = [frame.buffer(ramp(1, 4096)), frame.buffer(4 * 4096)];
  frame.read(input);
  frame.scale(input, output, 2);
  frame.holds(output, ramp(2, 4096).fill(25, 10, 11));
  frame.host(3e6);
  frame.read(output);
  const [path, after] = [await saved(frame.build()), join(useFolder(), 'after.clgauge')];
  const { status, stdout } = await cli(['replay', path, '--check', '--seconds', '0.1', '-o', after]);
  expect(status).toBe(1);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(
    /different from the program's in 1 of 2 results.*kernel scale.*1 of 16,384 bytes.*from byte 40, by up to 5 /,
  );
  const { replay } = JSON.parse((await cli(['report', after, '--format', 'json'])).stdout);
  expect(replay.frameNs).toBeGreaterThan(3e6);
  const { cells } = JSON.parse((await cli(['compare', path, after, '--json'])).stdout);
  expect(cells).toMatchObject([{ before: { medianNs: replay.tracedFrameNs }, after: { medianNs: replay.frameNs } }]);
  expect((await cli(['compare', after, after])).stdout).toMatch(/^[\w %]+: .* a frame, from /);
  expect((await cli(['replay', after])).stderr).toContain('--capture');
  expect(await cli(['replay', path, '-o', path])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining('would replace'),
  });
});

test('bytes that nothing set vary, and a local size or an option that does not fit is dropped', async () => {
  const { frame, out } = awkward('half_of', [], { global: [8], local: [2 ** 20] });
  frame.objects.find(({ kind }) => kind === 'program').options = '-qcom-accelerate-16-bit';
  frame.holds(
    out,
    ramp(77, 16).map((value, at) => (at % 2 ? value : 1)),
  );
  frame.read(out);
  const { replay } = await replayed(frame.build());
  expect(replay).toMatchObject({ output: 'varies', first: { cause: 'undefined' } });
  expect(replay.adaptations.join(' ')).toMatch(/does not take -qcom-accelerate-16-bit.*local size 1048576/);
});

test('an output that is new in every play varies', async () => {
  const { frame, out } = awkward('tick', []);
  frame.read(out);
  const { replay } = await replayed(frame.build(), ['--check']);
  expect(replay).toMatchObject({ output: 'varies', first: { cause: 'unstable', kernel: 'tick' } });
});

test('a frame with nothing to compare is not called identical', async () => {
  const { frame } = awkward('half_of', []);
  const capture = frame.build();
  capture.frame.results = [];
  expect((await replayed(capture)).replay).toMatchObject({ output: null, outputs: 0 });
});

test('a frame too large for the memory is refused', async () => {
  const frame = new FrameBuilder();
  frame.addOne(frame.buffer(64));
  frame.buffer(64, { bytes: 2 ** 42 });
  const { status, stderr } = await cli(['replay', await saved(frame.build())]);
  expect([status, stderr]).toEqual([3, expect.stringContaining('can be spared')]);
});

test('a kernel that crashes, one that never ends, and Ctrl-C all end the replay cleanly', async () => {
  const crash = await cli(['replay', await saved(awkward('poke', [int(2 ** 16)]).frame.build())]);
  expect([crash.status, crash.stderr]).toEqual([3, expect.stringMatching(/Cannot replay the frame.*crashed/)]);
  const endless = await saved(awkward('spin', []).frame.build());
  const hang = await cli(['replay', endless], { ...pocl(), CLGAUGE_HANG_SECONDS: '2' });
  expect([hang.status, hang.stderr]).toEqual([3, expect.stringContaining('hung')]);
  const run = startCli(['replay', endless], { ...pocl(), CLGAUGE_HANG_SECONDS: '600' });
  await run.says(/checking its output/);
  process.kill(-run.child.pid, 'SIGINT');
  expect(await run.done).toMatchObject({ status: 130, stdout: '' });
});

test('on Panfrost a short launch is played, and one that could reset the GPU is refused', async () => {
  const env = profile('panfrost-t760');
  expect((await replayed(makeFrame(), [], env)).replay.output).toBe('identical');
  const long = await cli(['replay', await saved(awkward('slow', [], { global: [2 ** 24] }).frame.build())], env);
  expect([long.status, long.stderr]).toEqual([3, expect.stringContaining('resets the GPU')]);
});

test('--governor compare times both sides, and brings the governors back', async () => {
  const root = makeBoardTree('rk3399');
  const before = snapshot(root);
  const report = await replayed(makeFrame(), ['--governor', 'compare'], { ...pocl(), CLGAUGE_BOARD_ROOT: root });
  expect(report.results.map(({ conditions }) => conditions.governor)).toEqual(['present', 'performance']);
  expect(report.comparisons).toMatchObject([{ presentNs: report.replay.frameNs }]);
  expect(changesSince(root, before)).toEqual({});
});
