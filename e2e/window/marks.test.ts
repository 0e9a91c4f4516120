import { expect, test } from 'vitest';
import { advised, compiled } from '../advice/support';
import { eventually, start } from './support';

test('a row of the table of ranges leads to its lane in the timeline', async () => {
  const { file } = await advised([compiled('e2e/tracer/programs/marks.c')], undefined, ['--no-advice']);
  const app = await start();
  const { page } = app;
  await app.open(file);
  await app.show('Tables');
  await page.getByText('Ranges', { exact: true }).click();
  const table = page.getByRole('table', { name: 'Ranges' });
  expect(await table.getByRole('button', { name: 'never ended' }).isDisabled()).toBe(true);
  await table.getByRole('button', { name: 'upload' }).click();
  await eventually(() => page.getByRole('group', { name: 'Selection' }).innerText()).toMatch(
    /^upload.*Range.*Duration/s,
  );
});
