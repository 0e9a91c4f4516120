// The frames of the real programs' cases are those of the program's own loop.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { reportOf } from '../advice/support';
import { cli } from '../support/cli';
import { tracedCase } from './support';

test('a saved first run of OpenCV has its 300 frames, and its builds are start-up', async () => {
  const { trace } = await reportOf(join(__dirname, 'opencv-first-run.clgauge'));
  expect(trace.frames).toMatchObject({ count: 300, warmUp: 1 });
  expect(trace.frames.p99Ns).toBeLessThan(trace.startUp.buildNs / 10);
  expect(trace.notes.map(({ kind }) => kind)).not.toContain('build');
});

test.each([
  ['uneven.c', 'slow', 12],
  ['solver_flag.c', 'slow', 10],
  ['solver_flag.c', 'fixed', 10],
  ['tiny_params.c', 'slow', 8],
  ['row_writes.c', 'slow', 5],
  ['nested.c', 'fixed', 20],
  ['no_wait.c', 'fixed', 12],
])('%s %s has %i frames', async (file, mode, count) => {
  const { report, finding } = await tracedCase(file, [mode, count]);
  expect(report.trace.frames).toMatchObject({ loop: 'found', count, enqueueNs: null });
  expect(finding('never-waits')).toBeUndefined();
});

test.each(['ab', 'ba'])('two kernels of one name, in the order %s, make 200 frames', async (order) => {
  const { frames } = (await tracedCase('two_kernels.py', [order])).report.trace;
  expect(frames).toMatchObject({ count: 200, warmUp: 1 });
});

test("nested steps make frames that end in the host's work, and the other reading can be chosen and kept", async () => {
  const { report, file } = await tracedCase('nested.c', ['slow', 8]);
  expect(report.trace.frames).toMatchObject({ count: 8, other: { loop: 'inner', count: 1600 } });
  expect(report.trace.frames.medianNs).toBeGreaterThan(60e6);
  const copy = file.replace('.clgauge', '-inner.clgauge');
  expect(await cli(['report', file, '--frame-loop', 'inner', '-o', copy])).toMatchObject({ status: 0 });
  expect((await reportOf(copy)).trace).toMatchObject({
    settings: { frameLoop: 'inner' },
    frames: { count: 1600, other: { loop: 'outer', count: 8 } },
  });
  const traced = await tracedCase('nested.c', ['fixed', 8], { options: ['--frame-loop', 'inner'] });
  expect(traced.report.trace.frames.count).toBe(1600);
});

test("a loop that only enqueues has the device's pace", async () => {
  const { report, finding } = await tracedCase('no_wait.c', ['slow', 30]);
  const { frames, busy, kernels } = report.trace;
  expect(frames.count).toBe(30);
  expect(frames.medianNs).toBeGreaterThan(5 * frames.enqueueNs);
  expect(frames.partsNs.compute + frames.partsNs.launch).toBeGreaterThan(frames.medianNs / 2);
  expect(busy.perFrameNs).toBeLessThanOrEqual(frames.worstNs);
  expect(kernels.find(({ name }) => name === 'churn').launchesPerFrame).toBe(19);
  expect(finding('never-waits').sites.length).toBeGreaterThan(0);
});
