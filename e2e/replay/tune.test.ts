// Tuning a captured frame's kernels, for advice and with `clgauge kernel`.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { advised, compiled } from '../advice/support';
import { tracedCase } from '../cases/support';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { fates, swept, tracedTuned, tunedProgram } from './tuning';

test.each([
  ['a local size of 1', {}],
  ['a prime global size', { PRIME: '1' }],
])('%s is mended, with its line and a sample', async (_, env) => {
  const { finding, report } = await tracedCase('local_one.c', ['slow', 40], {
    env,
    options: ['--capture'],
    measured: true,
  });
  const found = finding('local-size');
  expect(found).toMatchObject({ kernel: 'damp', savingKind: 'estimate' });
  expect(found.savingNsPerFrame).toBeLessThan(report.trace.frames.busyNs);
  expect(found.sites.some(({ file }) => file?.endsWith('local_one.c'))).toBe(true);
  expect(found.after).toContain('clEnqueueNDRangeKernel(queue, damp, 1,');
  const { change } = report.advice.tuning.kernels[0].best;
  if (!('PRIME' in env)) return expect(change).toMatchObject({ fit: 'same', global: [1048576] });
  // Three more floats would fit the buffer, but they are not the kernel's to change.
  expect(change.fit).toBe('guarded');
  expect(change.global[0] % change.local[0]).toBe(0);
  expect(found.before).toContain('size_t global[] = {1048573};');
  expect(found.after).toContain('if (get_global_id(0) >= 1048573) return;');
});

test('a size that skips work is refused, although the buffer still holds the last frame’s equal result', async () => {
  const { file } = await tracedTuned('fours', { side: 256 });
  const { workbench } = await swept(file, '--name', 'fours', '--local', '8');
  expect(fates(workbench)).toEqual({ 4: 'finalist', 8: 'wrong-output' });
  expect(workbench.configurations[1].reason).toMatch(
    /^With out cleared before the launch, 50% of the values in out differ/,
  );
});

test('a size that changes the result is refused, although the captured data is too flat to show that', async () => {
  const env = { ...pocl(), SIDE: '256', FLAT: '1' };
  const { file } = await advised([tunedProgram(), 'firsts'], env, ['--capture', '--no-advice']);
  const { stdout } = await cli(['kernel', file, '--local', '8']);
  expect(stdout.replace(/\s+/g, ' ')).toMatch(/8: With varied data in in and out, .* values in out differ/);
  expect(stdout).toContain(`clgauge kernel ${file} --name firsts --source`);
  expect(stdout.split('\n').length).toBeLessThan(36);
});

test('without a capture, the answer has the time of the program’s own size', async () => {
  const { file } = await advised([tunedProgram(), 'scale'], { ...pocl(), SIDE: '256' }, ['--no-advice']);
  const text = (await cli(['kernel', file, '--local', '64'])).stdout.replace(/\s+/g, ' ');
  expect(text).toMatch(/The program's own local size 1 takes .*(slower than|faster than|as fast as) .*made up.*trace --capture/);
});

test('a size that overruns a local array is refused, although its output would hold', async () => {
  const { file } = await tracedTuned('staged', { side: 256 });
  const { workbench } = await swept(file, '--name', 'staged', '--local', '8');
  expect(workbench.configurations[1]).toMatchObject({ fate: 'failed', reason: 'It overruns the local array tile.' });
});

test('an edit is checked against the captured output, and timed in the frame', async () => {
  const { file } = await tracedTuned('scale', { side: 256 });
  const edited = async (expression) => {
    const source = join(useFolder(), 'edit.cl');
    writeFileSync(
      source,
      `kernel void scale(global const uint *in, global uint *out, int n) {
      size_t x = get_global_id(0); out[x] = ${expression}; }`,
    );
    return (await swept(file, '--source', source, '--local', 'NULL')).workbench;
  };
  const [same, other] = [
    await edited('(in[x] << 1) + in[x] + out[x] % 7'),
    await edited('in[x] * 3 + out[x] % 7 + (x == 5000)'),
  ];
  expect(same.captured.builds).toMatchObject([{ name: 'edited', output: 'identical' }]);
  expect(same.captured.builds[0].rounds.changedNs.length).toBeGreaterThan(8);
  expect(other.captured.builds).toMatchObject([{ name: 'edited', output: 'different' }]);
  expect(other.captured.builds[0].detail).toContain('first at byte 20,000');
  expect(other.best.variant).toBe(other.best.baseline);

  const over = await cli(['kernel', file, '-o', file]);
  expect(over.stderr).toContain('would replace the trace');
  expect((await cli(['kernel', file, '--name', 'absent'])).stderr).toContain('Choose scale with --name');
});

test('the captured bytes make a needless upload and a round trip certain, or rule them out', async () => {
  const traced = (...args) => advised([compiled('e2e/replay/programs/resent.c'), ...args], pocl(), ['--capture']);
  const upload = await traced('upload');
  expect(upload.report.advice.tuning.uploads).toMatchObject({ sameBytes: 2 ** 23, changedBytes: 0 });
  expect(upload.finding('upload-once').verdict).not.toContain('if they never change');

  const trip = await traced('trip');
  expect(trip.report.advice.tuning.roundTrips.rounds.changedNs.length).toBeGreaterThan(8);
  expect(trip.finding('needless-round-trip').verdict).toContain('sends again unchanged');
  const changed = await traced('trip', 'change');
  expect(changed.finding('needless-round-trip')).toBeUndefined();
  expect(changed.checked('needless-round-trip').reason).toContain('the host changes it');
});
