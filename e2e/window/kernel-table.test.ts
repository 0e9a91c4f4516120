import { expect, test } from 'vitest';
import { tracedCase } from '../cases/support';
import { start } from './support';

test('the kernels’ resources are shown, and fit a small screen', async () => {
  const { file } = await tracedCase('linked.c', ['slow', 6]);
  const app = await start();
  const { page } = app;
  await app.resize(1024, 600);
  await app.open(file);
  await app.show('Tables');
  await page.getByRole('main').getByText('Kernels', { exact: true }).click();
  const table = page.getByRole('table', { name: 'Kernel resources' });
  expect(await table.innerText()).toMatch(/Multiple\s+Local mem\s+Private\s+Queued.*528 B/s);
  expect(await table.evaluate((element) => element.getBoundingClientRect().right <= innerWidth)).toBe(true);
});
