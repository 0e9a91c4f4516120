import { join } from 'node:path';
import { expect, test } from 'vitest';
import { cli } from '../support/cli';
import { makeFrame, writeCapturedSession } from '../support/frames';
import { useFolder } from '../support/use-board';
import { startBoard } from './board';

test('a frame whose contents take several messages replays on a board', async (context) => {
  const board = await startBoard(context);
  const path = join(useFolder(), 'app.clgauge');
  await writeCapturedSession(path, makeFrame(1_500_000));
  const { status, stdout, stderr } = await cli(
    ['replay', path, '--remote', 'board', '--json', '--seconds', '0.1'],
    board.env,
  );
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ host: { remote: 'board' }, replay: { output: 'identical', outputs: 1 } });
});
