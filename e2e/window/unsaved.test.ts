import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { alertsOf, answerOf, closeWindow, eventually, start, startLongRun, statusOf, TINY_RUN } from './support';

test('unsaved results survive every cancelled or failed way of losing them', async () => {
  const folder = useFolder();
  const app = await start();
  await app.setOptions(TINY_RUN);
  await app.runToEnd();
  const answer = await answerOf(app);

  const ways = [
    () => closeWindow(app),
    () => app.electron.evaluate(({ app }) => app.quit()),
    () => app.menu('close-tab'),
  ];
  for (const [index, act] of ways.entries()) {
    await act();
    await eventually(async () => (await app.asked())[index]).toBe('Save the results before closing?');
  }

  await app.answer({ button: 'Save', path: null });
  await closeWindow(app);
  await eventually(() => app.asked()).toHaveLength(ways.length + 1);

  const bad = join(folder, 'bad.clgauge');
  writeFileSync(bad, 'not a zip');
  await app.answer({ button: 'Save', path: join(bad, 'under-a-file.clgauge') });
  await closeWindow(app);
  await eventually(() => alertsOf(app)).toMatch(/Could not save the session.*under-a-file/);

  await app.answer({ button: "Don't save", path: bad });
  await app.button('Open').click();
  await eventually(() => alertsOf(app)).toMatch(/Could not open the file.*bad\.clgauge/);

  await app.setOptions({ cpus: 'medium' });
  await app.button('Run').click();
  await eventually(() => alertsOf(app)).toMatch(/Could not start the run.*medium/);

  expect(await answerOf(app)).toBe(answer);
  expect(await app.tabs()).toEqual([expect.stringContaining('(unsaved)')]);

  await app.answer({ button: 'Save', path: join(folder, 'kept') });
  await closeWindow(app);
  expect(await app.exited).toBe(0);
  expect(readdirSync(folder).sort()).toEqual(['bad.clgauge', 'kept.clgauge']);
  expect((await readSession(join(folder, 'kept.clgauge'))).session.settings.variants).toEqual(['copy']);
});

test('closing during a run asks, and Save keeps the cells so far', async () => {
  const path = join(useFolder(), 'partial.clgauge');
  const app = await start();
  await startLongRun(app);
  await closeWindow(app);
  await eventually(() => app.asked()).toHaveLength(1);
  expect(await statusOf(app)).toContain('Measuring');

  await app.answer({ button: 'Save', path });
  await closeWindow(app);
  expect(await app.exited).toBe(0);
  const { session } = await readSession(path);
  expect(session.status).toBe('stopped');
  expect(session.results.length).toBeGreaterThan(0);
});
