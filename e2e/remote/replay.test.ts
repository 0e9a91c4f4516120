import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { compiled } from '../advice/support';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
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

test('a frame is captured on a board, and replays here', async (context) => {
  const board = await startBoard(context);
  const [path, log] = [join(useFolder(), 'app.clgauge'), join(useFolder(), 'log')];
  const command = [compiled('e2e/replay/programs/awkward.c'), 'plain', '10'];
  const options = ['--capture', '--no-advice', '--remote', 'board', '--debug-log', log, '-o', path];
  const traced = await cli(['trace', ...options, '--', ...command], board.env);
  expect(traced.status, traced.stderr).toBe(0);
  expect(readFileSync(log, 'utf8')).not.toMatch(/private picture|get_global_id/);
  const { stdout, stderr } = await cli(['replay', path, '--json', '--seconds', '0.1'], pocl());
  expect(stdout, stderr).toMatch(/"output": ?"identical"/);
});
