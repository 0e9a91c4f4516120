// Frames that reach into one another, or that wait outside OpenCL, replay with the output that they had.
import { expect, test } from 'vitest';
import { loadCapture } from '~/engine/session-file/capture';
import { readSession } from '~/engine/session-file/read';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { CACHE, program, traced } from '../trace/support';

test.each([
  ['pipeline', 20, ['flush', 'launch', 'read', 'wait', 'write']],
  ['polls', 20, ['flush', 'launch', 'read', 'write']],
  ['callback', 20, ['flush', 'launch', 'read', 'write']],
  ['open_map', 20, ['launch', 'map', 'read', 'unmap']],
  ['no_map', 20, ['launch', 'read']],
  ['no_map', 1, ['create', 'finish', 'launch', 'read']],
])('%s, over %i frames', async (style, frames, kinds) => {
  const { file, trace } = await traced(['--capture'], [program('../replay/programs/styles'), style, String(frames)]);
  expect(trace.capture).toMatchObject({ state: 'captured', launches: 1, omissions: [] });
  const { frame } = await loadCapture(await readSession(file));
  expect(frame.steps.slice(frame.firstStep).map(({ kind }) => kind)).toEqual(expect.arrayContaining(kinds));
  const { status, stdout, stderr } = await cli(['replay', file, '--json'], { ...pocl(), XDG_CACHE_HOME: CACHE });
  expect(status, stderr).toBe(0);
  expect(JSON.parse(stdout).replay.output).toBe('identical');
});
