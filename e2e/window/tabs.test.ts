import { copyFileSync, readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { alertsOf, answerOf, closeWindow, eventually, start, TINY_RUN } from './support';

const FIXTURES = join(__dirname, '../../engine/session-file/fixtures');

const viewOf = (app) =>
  app.page.getByRole('tablist', { name: 'Views' }).getByRole('tab', { selected: true }).innerText();

test('each session keeps its tab, its view and its unsaved work, also over a restart', async () => {
  const [folder, profile] = [useFolder(), useFolder()];
  const [trace, gone, saved] = ['trace', 'gone', 'saved'].map((name) => join(folder, `${name}.clgauge`));
  copyFileSync(join(FIXTURES, 'format-3-trace.clgauge'), trace);
  copyFileSync(join(FIXTURES, 'format-2.clgauge'), gone);

  const first = await start({ profile, args: [gone] });
  await first.waitForFile(gone);
  await first.open(trace);
  expect(await first.views()).not.toContain('Allocation');
  await first.show('Timeline');
  await first.menu('caption');
  await first.page.getByRole('textbox', { name: 'Title', exact: true }).fill('Edited');
  // The dialog must not go on to edit another tab's title.
  await first.menu('previous-tab');
  await first.page.getByRole('dialog').waitFor({ state: 'hidden' });
  await first.setOptions(TINY_RUN);
  await first.runToEnd();
  const names = await first.tabs();
  expect(names).toEqual(['gone', 'Edited (unsaved)', expect.stringMatching(/run \(unsaved\)$/)]);
  expect(await first.views()).toContain('Transfer');
  expect(await first.views()).not.toContain('Timeline');
  const answer = await answerOf(first);

  await first.page.getByRole('tab', { name: names[2] }).press('ArrowLeft');
  await first.page.keyboard.press('Enter');
  await eventually(() => viewOf(first)).toBe('Timeline');
  await first.page.locator('canvas[aria-busy=false]').first().waitFor();
  await first.menu('next-tab');
  await eventually(() => first.title()).toBe(`${names[2]} – clgauge`);
  expect(await first.asked()).toEqual([]);
  await first.answer({ button: 'Keep for next time' });
  await closeWindow(first);
  expect(await first.exited).toBe(0);

  rmSync(gone);
  const second = await start({ profile });
  await eventually(() => answerOf(second)).toBe(answer);
  expect(await second.tabs()).toEqual(names);
  expect(await second.page.getByRole('region', { name: 'Unsaved work' }).count()).toBe(0);
  await second.page.getByRole('tab', { name: 'gone' }).click();
  await eventually(() => alertsOf(second)).toContain('gone.clgauge: no such file');
  expect(await second.tabs()).toEqual(names.slice(1));

  await second.answer({ button: 'Save', path: saved });
  await second.menu('close-others');
  await eventually(() => second.tabs()).toEqual(names.slice(2));
  expect((await readSession(trace)).session.title).toBe('Edited');
  await second.menu('close-tab');
  await eventually(() => second.tabs()).toEqual([]);
  expect((await readSession(saved)).session.status).toBe('complete');
  expect(readdirSync(join(profile, 'state/clgauge/unsaved'))).toEqual([]);
});
