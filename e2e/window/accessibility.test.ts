import axe from 'axe-core';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { useBoard, useFolder } from '../support/use-board';
import { eventually, start, unfoldAll, violationsOf } from './support';

const fixture = (name) => join(__dirname, `../../engine/session-file/fixtures/${name}.clgauge`);

/** A run, a comparison of governors, a sweep and a trace. A replay is checked where one is made, in replay.test.ts. */
const SESSIONS = ['format-2', 'format-1', 'format-2-sweep', 'format-2-trace'];
const DIALOGS = ['settings', 'trace', 'record', 'caption', 'export', 'connect', 'shortcuts'];

test('axe finds nothing in any view or dialog, and the focus is never lost', async () => {
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: useBoard('rk3399') } });
  const { page } = app;
  const check = async (place) => expect.soft(await violationsOf(app), place).toEqual([]);
  const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
  const main = page.getByRole('main');
  const seen = new Set();
  async function checkUnfolded(place) {
    // What several tabs show alike, such as the live board, is checked once.
    const content = `${place}: ${await main.getByRole('heading').allInnerTexts()}`;
    if (seen.has(content)) return;
    seen.add(content);
    await unfoldAll(app);
    await check(content);
  }
  /** Every view that the tab offers, and every page of a view that has a row of them under its own name. */
  async function walk() {
    const views = await app.views();
    expect(views.length).toBeGreaterThan(1);
    for (const view of views) {
      await app.show(view);
      const pages = await main.getByRole('radiogroup', { name: view, exact: true }).getByRole('radio').all();
      if (pages.length === 0) await checkUnfolded(view);
      for (const radio of pages) {
        await radio.check();
        await checkUnfolded(view);
      }
    }
  }
  await app.resize(1024, 600);
  await page.evaluate(axe.source);

  await walk();
  for (const name of SESSIONS) {
    await app.open(fixture(name));
    await walk();
  }
  await app.drop([fixture('format-2'), fixture('format-1')]);
  await page.getByRole('tabpanel', { name: 'Compare' }).getByRole('figure').first().waitFor();
  await check('Compare');

  await main.focus();
  await app.menu('view-overview');
  await eventually(() => hasFocus(main)).toBe(true);
  // Each takes the place of the last, and the focus still finds its way back.
  await app.button('Open').focus();
  for (const id of DIALOGS) {
    const before = await page.getByRole('dialog').allInnerTexts();
    await app.menu(id);
    await eventually(() => page.getByRole('dialog').allInnerTexts()).not.toEqual(before);
    await page.locator('dialog[open]:focus-within').waitFor();
    await check(id);
  }
  await page.keyboard.press('Escape');
  await eventually(() => hasFocus(app.button('Open'))).toBe(true);
});

test('a line has its band only under the pointer or the focus, and a note opens by keyboard', async () => {
  // A line needs two sizes, and the saved run has one.
  const recording = await readSession(join(__dirname, '../../outputs/snapshots/sessions/run-mali.clgauge'));
  const { results } = recording.session;
  const transfers = results.filter(({ experiment }) => experiment === 'transfer');
  results.push(...transfers.map((result) => ({ ...result, bytes: 4 * result.bytes })));
  const path = join(useFolder(), 'two-sizes.clgauge');
  await writeSession(path, recording);
  const app = await start();
  await app.open(path);
  await app.show('Transfer');
  const panel = app.page.getByRole('region', { name: 'Time by size' });
  const bands = panel.locator('.recharts-area-area, .recharts-reference-line [stroke-width="9"]');
  const names = panel.getByRole('list', { name: 'Legend' }).getByRole('button');
  await names.nth(1).waitFor();
  expect(await bands.count()).toBe(0);
  await names.nth(1).focus();
  await eventually(() => bands.count()).toBe(1);

  await panel.getByRole('button', { name: 'About Time by size' }).focus();
  expect(await panel.getByRole('tooltip').innerText()).toContain('Both axes are logarithmic.');
  await eventually(() => bands.count()).toBe(0);
  await app.page.keyboard.press('Escape');
  await panel.locator('.chart').hover();
  await eventually(() => bands.count()).toBe(1);
});
