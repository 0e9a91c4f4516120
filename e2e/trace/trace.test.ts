// From "clgauge trace" to a saved session and its reports, on PoCL.
import { copyFileSync, existsSync, readdirSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { changesSince, devfreq, policy, snapshot } from '../governor/tree-state';
import { makeBoardTree } from '../support/board-trees';
import { CLI, cli } from '../support/cli';
import { faulty, pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { program, traced } from './support';

const LAUNCH = 'clEnqueueNDRangeKernel';

test('an example is built, traced, summed up, saved and reported on', async () => {
  const TMPDIR = useFolder();
  const run = await traced(['--example', 'row_fill', '--budget', '1us'], ['slow', '40'], {
    ...pocl(),
    TMPDIR,
  });
  expect([run.status, run.stdout, readdirSync(TMPDIR)]).toEqual([0, expect.stringMatching(/^\d+\n$/), []]);
  expect(run.session).toMatchObject({
    status: 'complete',
    device: { index: 0, type: 'cpu' },
  });
  // Whether the machine is busy is up to the other tests.
  expect(run.session.warnings.filter(({ code }) => code !== 'busy-machine')).toMatchObject([{ code: 'cpu-device' }]);

  const text = (await cli(['report', run.file])).stdout.replace(/\s+/g, ' ');
  for (const shown of [run.said, text]) {
    expect(shown).toMatch(
      /row_fill slow 40 exited with status 0.*A frame takes .* in kernel zero.*over the budget of 1 µs/,
    );
  }
  expect(text).toMatch(
    /Start-up .*building programs.*Its own work took.*clFinish 40 .*zero 16384 auto 40 .*4.69 MiB buffer/,
  );
  const report = JSON.parse((await cli(['report', run.file, '--format', 'json'])).stdout);
  const time = expect.any(Number);
  expect(report).toMatchObject({ format: 1, results: [], skipped: [], checked: expect.any(Array) });
  expect(report.trace).toMatchObject({
    complete: true,
    dropped: 0,
    invalidTimestamps: 0,
    calls: expect.arrayContaining([expect.objectContaining({ name: 'clFinish', count: 40, totalNs: time })]),
    frames: {
      loop: 'found',
      medianNs: time,
      partsNs: { host: time, allocate: time, transfer: time, launch: time, compute: time },
    },
  });
  expect(Math.abs(report.trace.frames.count - 40)).toBeLessThanOrEqual(2);
  expect(JSON.stringify(report)).not.toContain('get_global_id');
  const marked = JSON.parse((await cli(['report', run.file, '--json', '--frame-kernel', 'zero'])).stdout);
  expect(marked.trace).toMatchObject({ frames: { loop: 'named' }, settings: { frameKernel: 'zero' } });

  const measured = 'engine/session-file/fixtures/format-1.clgauge';
  expect(JSON.parse((await cli(['report', measured, '--json'])).stdout)).not.toHaveProperty('trace');
  expect(await cli(['report', measured, '--frame-kernel', 'zero'])).toMatchObject({ status: 2 });
});

test.each([
  ['return', 4, true, '--engine=in-process'],
  ['abort', 134, false, '--device-times=all'],
  ['_exit', 5, true, '--device-times=off'],
  ['kill', 137, false, '--device-times=sampled'],
])('ten kernels and then %s: all are kept, and the status is passed on', async (ending, status, complete, option) => {
  const run = await traced([option], ['sh', '-c', 'ulimit -c 0; exec "$0" "$1"', program('ten'), ending]);
  expect([run.status, run.count(LAUNCH), run.trace.complete]).toEqual([status, 10, complete]);
  expect(run.count('clReleaseMemObject')).toBe(ending === 'return' ? 1 : 0);
  expect(run.said).toMatch(/1 call failed: clCreateBuffer with CL_INVALID_BUFFER_SIZE/);
  expect(run.said.includes('incomplete')).toBe(!complete);
});

test('clgauge inside clgauge runs the program normally, and counts each call once', async () => {
  const inner = join(useFolder(), 'inner.clgauge');
  const outer = await traced([], [process.execPath, CLI, 'trace', '-o', inner, '--', program('ten'), 'return']);
  const { trace } = (await readSession(inner)).session;
  expect([outer.status, trace.calls.find(({ name }) => name === LAUNCH).count]).toEqual([4, 10]);
  expect([outer.trace.calls, outer.said]).toEqual([[], expect.stringContaining('being traced itself')]);
});

test.each([
  ['no-profiling', 'CL_INVALID_QUEUE_PROPERTIES'],
  ['profiling-hang', 'never finished'],
])('with %s the trace goes on with host times, and says so', async (FAULT, cause) => {
  const env = faulty({ FAULT, CLGAUGE_HANG_SECONDS: FAULT === 'profiling-hang' ? '6' : '60' });
  const run = await traced([], [program('ten', [env.CLGAUGE_OPENCL_LIBRARY]), 'return'], env);
  expect([run.status, run.count(LAUNCH), run.trace.kernels[0].timedLaunches]).toEqual([4, 10, 0]);
  expect(run.said).toMatch(new RegExp(`cannot run a profiling queue.*${cause}.*Host time stands in`));
});

test('the limit ends the recording, and not the program', async () => {
  const run = await traced(['--example', 'tiny_launches', '--limit', '1M', '--device-times', 'off'], ['fixed', '400'], {
    ...pocl(),
    POCL_DEVICES: 'basic',
  });
  expect([run.status, run.stdout, run.trace.complete]).toEqual([0, expect.stringMatching(/^\d+\n$/), false]);
  expect(run.count(LAUNCH)).toBeLessThan(80_000);
  expect(run.count(LAUNCH) + run.trace.dropped).toBeGreaterThanOrEqual(80_000);
});

test('with no OpenCL, the program runs under the governor, and the board is read beside it', async () => {
  const root = makeBoardTree('rk3399');
  const before = snapshot(root);
  const env = { CLGAUGE_BOARD_ROOT: root, CLGAUGE_OPENCL_LIBRARY: '/no/such/library.so' };
  const files = [policy(4), devfreq('ff9a0000.gpu')].map((path) => join(root, path));
  const run = await traced(['--governor', 'performance'], ['sh', '-c', 'awk 1 "$@"; sleep 0.5', 'sh', ...files], env);
  expect([run.status, run.stdout, changesSince(root, before)]).toEqual([0, 'performance\nperformance\n', {}]);
  expect(run.session).toMatchObject({ device: null, warnings: [{ code: 'no-opencl' }] });
  expect(run.session.governors.filter(({ applied }) => applied)).toHaveLength(4);
  const times = run.tables.clocks
    .filter(({ source, quantity }) => source === 'policy4' && quantity === 'hz')
    .map(({ timeNs }) => timeNs);
  expect(times.length).toBeGreaterThan(1);
  expect(times.every((timeNs) => timeNs >= 0 && timeNs <= run.session.durationNs)).toBe(true);
});

test('hostile names stay text, and a failed save loses nothing', async () => {
  const [TMPDIR, folder] = [useFolder(), useFolder()];
  const hostile = join(TMPDIR, 'a\x1b[2J$(id)\n');
  copyFileSync(program('ten'), hostile);
  const command = ['sh', '-c', 'rmdir "$1"; "$0" return; true', hostile, folder];
  const options = ['--device-times=off', '-o', join(folder, 'a.clgauge'), '--frame-kernel', 'k\x1b]0;x\x07'];
  const { status, stderr } = await cli(['trace', ...options, '--', ...command], { ...pocl(), TMPDIR });
  const [, spare] = /The session is in (\S+) instead/.exec(stderr);
  expect([status, existsSync(spare)]).toEqual([2, true]);
  for (const text of [stderr, (await cli(['report', spare])).stdout]) {
    expect(text).toContain('a\\x1b[2J$(id)\\x0a');
    expect(text).not.toContain('\x1b');
  }
});
