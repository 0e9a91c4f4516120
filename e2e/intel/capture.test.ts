import { expect, test } from 'vitest';
import { compiled } from '../advice/support';
import { cli } from '../support/cli';
import { intel } from '../support/drivers';
import { traced } from '../trace/support';

test('a program from IL is captured, though it was released before its first launch', async () => {
  const { file, trace } = await traced(['--capture'], [compiled('e2e/replay/programs/awkward.c'), 'il', '6'], intel());
  expect(trace.capture).toMatchObject({ state: 'captured', launches: 1, omissions: [] });
  expect((await cli(['replay', file, '--seconds', '0.1'], intel())).stdout).toMatch(/output is identical/);
});
