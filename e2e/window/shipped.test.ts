// The Fill and Image views.
import { expect, test } from 'vitest';
import { answerOf, eventually, start } from './support';

test('fills and copies are ranked, and the source of any of them can be copied by keyboard', async () => {
  const app = await start();
  const { page } = app;
  const variants = ['row-loop', 'vstore4-2d', 'map-memset', 'r-1', 'copy-image'];
  await app.setOptions({ quick: true, experiments: ['fill', 'image'], variants, frame: '75x33' });
  await app.runToEnd();

  await app.show('Fill');
  await eventually(() => answerOf(app)).toMatch(/^Filling 75×33 ints takes/);
  await eventually(() => page.locator('.recharts-bar-rectangle').count()).toBe(3);
  const row = page.getByRole('row', { name: /^vstore4-2d/ });
  expect(await row.innerText()).toMatch(/B\/s\s+<?\d+%\s+627\b/);
  await row.getByRole('button').press('Enter');
  await page.getByRole('button', { name: 'Copy', exact: true }).press('Enter');
  await eventually(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toMatch(
    /Global size 19x33[^]*#define ROW 75\n[^]*kernel void vstore4_2d[^]*}\n$/,
  );

  await app.show('Image');
  await eventually(() => answerOf(app)).toMatch(/^Copying a 75×33 8-bit plane takes/);
  const locals = page.getByRole('table', { name: 'Time by local size' });
  await locals.getByRole('row', { name: /^8x8/ }).getByRole('button').click();
  expect(await page.getByLabel('Source of r-1 at 8x8').innerText()).toContain('Global size 80x40, local size 8x8');
});
