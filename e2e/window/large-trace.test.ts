import { execFileSync } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { cli } from '../support/cli';
import { useFolder } from '../support/use-board';
import { alertsOf, eventually, start, statusOf } from './support';

/** With 401 calls in each, the trace is too large to be analysed on the main thread. */
const FRAMES = 500;

test('a large trace is recorded, analysed anew, exported and compared while the main process answers', async () => {
  const folder = useFolder();
  const [program, path, exported] = ['tiny', 'large.clgauge', 'large.json'].map((name) => join(folder, name));
  execFileSync('cc', ['-O2', 'examples/tiny_launches.c', '-o', program, '-lOpenCL']);
  const app = await start({ env: { POCL_DEVICES: 'basic', CL_DEVICE: 'cpu' } });
  const call = (name, args) => app.page.evaluate((given) => window.clgauge.call(...given), [name, args]);
  await app.electron.evaluate(({ webContents }) => {
    const events = (globalThis.events = []);
    process.on('worker', (thread) => {
      events.push('thread began');
      thread.on('exit', () => events.push('thread ended'));
    });
    const handlers = webContents.getAllWebContents()[0].ipc._invokeHandlers;
    const answer = handlers.get('call');
    handlers.set('call', (event, name, args) => answer(event, name, args).finally(() => events.push(name)));
  });
  const events = () => app.electron.evaluate(() => globalThis.events);
  const threadHasEnded = () =>
    eventually(async () => (await events()).findLast((event) => event.startsWith('thread'))).toBe('thread ended');

  await call('trace', { command: [program, 'slow', String(FRAMES)], advice: false });
  await expect.poll(() => statusOf(app), { timeout: 90_000 }).toMatch(/\d calls\s+Complete/);
  await app.save(path);
  await app.menu('close-tab');
  await eventually(() => app.tabs()).toEqual([]);
  await app.open(path);
  await threadHasEnded();
  const { trace } = (await readSession(path)).session;

  // The analysis begins as soon as its label has been painted, and the page asks on until it is over.
  await app.electron.evaluate(() => void (globalThis.events.length = 0));
  await app.page.evaluate(async (name) => {
    let isOver = false;
    void window.clgauge.call('frameKernel', { name }).finally(() => (isOver = true));
    while (!isOver) await window.clgauge.call('recallForms', null);
  }, trace.kernels[0].name);
  const answered = await events();
  const meanwhile = answered.slice(answered.indexOf('painted'), answered.indexOf('frameKernel'));
  expect(meanwhile.filter((name) => name === 'recallForms').length).toBeGreaterThanOrEqual(3);

  const launches = FRAMES * 200;
  expect((await call('timelineOutline', null)).laneGroups.map(({ kind }) => kind)).toContain('frames');
  expect((await call('timelineSearch', { text: 'ndrange', from: { timeNs: 0 }, step: 1 })).count).toBe(launches);
  const { kernels } = await call('timelineTotals', { fromNs: 0, toNs: trace.endNs });
  expect(kernels.reduce((sum, { count }) => sum + count, 0)).toBe(launches);
  await app.answer({ path: exported });
  expect(await call('exportSession', { format: 'json', identify: false, anonymous: false })).toMatchObject({
    done: true,
  });
  const anew = await cli(['report', path, '--json', '--frame-kernel', trace.kernels[0].name]);
  const { frames } = JSON.parse(readFileSync(exported, 'utf8')).trace;
  expect(frames).toEqual(JSON.parse(anew.stdout).trace.frames);
  expect(frames).not.toEqual(trace.frames);
  await call('compareTabs', { ids: [2], isPair: false });
  await app.answer({ path });
  await call('compareFiles', null);
  await app.show('Compare');
  await eventually(() => app.page.getByRole('radio', { name: 'as the baseline' }).count()).toBe(2);
  expect(await alertsOf(app)).not.toContain('Could not');
  await threadHasEnded();
}, 150_000);
