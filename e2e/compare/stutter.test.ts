import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { program, traced } from '../trace/support';

test('the gate fails a paced service that stutters, and one whose kernel has slowed down behind the pacing', async () => {
  const service = program('../cases/programs/stutter');
  const steady = await traced([], [service, 'fixed', '60']);
  const gateOn = async (mode, env = {}) => {
    const { file } = await traced([], [service, mode, '60'], { ...pocl(), ...env });
    const { status, stdout } = await cli(['compare', steady.file, file, '--fail-over', '10%', '--json']);
    return { status, ...JSON.parse(stdout).gate };
  };
  const failed = { status: 1, regressions: expect.arrayContaining(['kernels total']) };
  expect(await gateOn('slow')).toMatchObject({ ...failed, reasons: expect.arrayContaining(['New: kernel survey.']) });
  expect(await gateOn('fixed', { TURNS: '200' })).toMatchObject(failed);
});
