import axe from 'axe-core';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useBoard } from '../support/use-board';
import { eventually, start, violationsOf } from './support';

const fixture = (name) => join(__dirname, `../../engine/session-file/fixtures/${name}.clgauge`);

/** A view, or a view and one of its pages, for the sessions that fill it. */
const TOUR = {
  'format-2': ['Overview', 'Allocation', 'Transfer', 'Frame', 'Launch', 'Kernels/Fill'],
  'format-1': ['Board/Recorded in the session', 'Board/DVFS experiment', 'Board/Governor comparison'],
  'format-2-sweep': ['Kernels/Workbench'],
  'format-2-trace': ['Overview', 'Trace'],
};
const DIALOGS = ['settings', 'trace', 'record', 'caption', 'export', 'connect', 'shortcuts'];

test('axe finds nothing in any view or dialog, and the focus is never lost', async () => {
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: useBoard('rk3399') } });
  const { page } = app;
  const check = async (place) => expect.soft(await violationsOf(app), place).toEqual([]);
  const hasFocus = (locator) => locator.evaluate((element) => element === document.activeElement);
  async function visit(place) {
    const [view, name] = place.split('/');
    await app.show(view);
    if (name) await page.getByRole('radio', { name, exact: true }).check();
    await check(place);
  }
  await app.resize(1024, 600);
  await page.evaluate(axe.source);

  for (const place of ['Overview', 'Trace', 'Board']) await visit(place);
  for (const [name, places] of Object.entries(TOUR)) {
    await app.open(fixture(name));
    for (const place of places) await visit(place);
  }
  await app.drop([fixture('format-2'), fixture('format-1')]);
  await page.getByRole('tabpanel', { name: 'Compare' }).getByRole('figure').first().waitFor();
  await check('Compare');

  await app.menu('view-overview');
  await eventually(() => hasFocus(page.getByRole('main'))).toBe(true);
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
