// Mesa's Rusticl on llvmpipe: the OpenCL layer of the open Mali drivers.
import { expect, test } from 'vitest';
import { cli, quickRun } from '../support/cli';
import { rusticl } from '../support/drivers';
import { expectHostTimesOnly } from '../support/expect-host-times';

test('every experiment gives checked results, and its timestamps are found invalid', async () => {
  const run = await quickRun('--sizes 4K,64K --frame 320x240', rusticl());
  expect(run.report.device.platform).toBe('rusticl');
  expect(run.report.timestamps.verdict).toBe('invalid');
  for (const experiment of ['alloc', 'transfer', 'frame']) expect(run.measured(experiment)).toContain('use-host-ptr');
  expect(['launch', 'fill', 'image'].map((experiment) => run.measured(experiment).length)).toEqual([3, 7, 6]);
  expect(run.report.skipped).toContainEqual(
    expect.objectContaining({ variant: 'command-buffer', reason: 'The driver has no cl_khr_command_buffer.' }),
  );
  expectHostTimesOnly(run);
});

test('RUSTICL_ENABLE is not set for the sake of a CPU device, and the doctor explains it', async () => {
  const env = { ...rusticl(), RUSTICL_ENABLE: undefined };
  const devices = await cli('devices', env);
  expect(devices.status).toBe(3);
  expect(devices.stderr).toContain('rusticl');
  expect((await cli('doctor', env)).stdout).toContain('RUSTICL_ENABLE');
});
