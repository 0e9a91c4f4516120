import axe from 'axe-core';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { useFolder } from '../support/use-board';
import { answerOf, eventually, start, TINY_RUN, violationsOf } from './support';

const saved = (name) => join(__dirname, `../../outputs/snapshots/sessions/${name}.clgauge`);

function isInSight(locator) {
  return locator.evaluate(
    (element) => element.getBoundingClientRect().bottom <= element.closest('main').getBoundingClientRect().bottom,
  );
}

test('a small screen has a trace’s picture and three findings, and a run’s three charts', async () => {
  const app = await start();
  const { page } = app;
  await app.resize(1024, 600);
  await page.evaluate(axe.source);
  expect((await app.views())[0]).toBe('Welcome');

  await app.open(saved('trace-map'));
  const findings = page.getByRole('article');
  await eventually(() => findings.count()).toBe(3);
  expect(await isInSight(findings.last())).toBe(true);
  expect(await page.locator('main').innerText()).not.toMatch(/map-instead-of-copy|Evidence|clEnqueueMapBuffer/);

  await page.getByRole('button', { name: 'About A frame' }).focus();
  await page.getByRole('tooltip').filter({ hasText: 'The middle half of the frames' }).waitFor();
  await page.keyboard.press('Escape');
  await eventually(() => page.getByRole('tooltip').count()).toBe(0);

  await findings.first().getByRole('heading').getByRole('button').press('Enter');
  await page.getByRole('button', { name: 'Cannot tell' }).press('Enter');
  expect(await violationsOf(app)).toEqual([]);
  await findings.first().getByRole('button', { name: 'Timeline' }).press('Enter');
  await page.getByRole('tabpanel', { name: 'Timeline' }).waitFor();
  await app.show('Overview');
  expect(await findings.first().innerText()).toContain('clEnqueueMapBuffer');

  await app.open(saved('run-mali'));
  for (const name of ['Transfer time at 1 MiB', 'Transfer against compute', 'Clocks and governors']) {
    await eventually(() => isInSight(page.getByRole('region', { name }))).toBe(true);
  }
  expect(await findings.count()).toBe(3);
});

test('what a run cannot tell is measured for longer, in a new tab', async () => {
  const [first, short, longer] = ['first', 'short', 'longer'].map((name) => join(useFolder(), `${name}.clgauge`));
  const app = await start();
  await app.setOptions({ ...TINY_RUN, variants: ['copy', 'map'] });
  await app.runToEnd();
  await app.save(first);
  // Without intervals, nothing can be told.
  const recording = await readSession(first);
  for (const result of recording.session.results) Object.assign(result, { ciLowNs: null, ciHighNs: null });
  await writeSession(short, recording);
  await app.open(short);
  expect(await answerOf(app)).toContain('cannot tell');
  expect(await answerOf(app)).not.toContain('To find out');

  await app.show('Transfer');
  await app.runToEnd(app.page.getByRole('button', { name: 'Measure longer' }));
  expect(await app.tabs()).toHaveLength(3);
  await app.page.getByRole('tabpanel', { name: 'Transfer' }).waitFor();
  await app.save(longer);
  const { settings, results } = (await readSession(longer)).session;
  expect(settings).toMatchObject({ experiments: ['transfer'], sizes: [4096], quick: false, effort: 4 });
  expect(Math.min(...results.map(({ rounds }) => rounds))).toBeGreaterThanOrEqual(24);
});
