// Each size that advice recommends is put into its program, which then runs under Oclgrind.
import { spawnSync } from 'node:child_process';
import { expect, test } from 'vitest';
import { advisedVariables } from '../../scripts/bench/tuned-size.mjs';
import { tracedTuned, tunedProgram } from '../replay/tuning';

function simulated(name: string, variables: object) {
  const options = ['--check-api', '--data-races', '--max-wgsize', '4096'];
  const env = { ...process.env, SIDE: '256', ...variables };
  const { stdout, stderr } = spawnSync('oclgrind', [...options, tunedProgram(), name, '1'], { env, encoding: 'utf8' });
  return { faults: stderr, sum: stdout.trim().split(' ')[1] };
}

test.each(['odd', 'levels', 'smooth', 'strides'])('the size that is advised for %s has no fault', async (name) => {
  const { report } = await tracedTuned(name, { side: 256, measured: true, frames: 400 });
  const { sum } = simulated(name, {});
  expect(sum).toMatch(/^\d+$/);
  expect(simulated(name, advisedVariables(report))).toEqual({ faults: '', sum });
});

test('Oclgrind does find the overrun of a global size that is rounded up without a guard', () => {
  expect(simulated('odd', { LOCAL: '96', GLOBAL: '65568' }).faults).toContain('Invalid');
});
