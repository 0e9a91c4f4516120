import { expect, test } from 'vitest';
import { faulty } from '../support/drivers';
import { program } from '../trace/support';
import { eventually, start, statusOf } from './support';

test('a driver that profiling would serialise has device times only if they are asked for', async () => {
  const env = faulty({ FAULT: '', FAULT_SERIALISING: '1' });
  const app = await start({ env });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const shown = () => page.locator('body').innerText();

  await app.menu('trace');
  await dialog.getByRole('textbox', { name: 'Program' }).fill(program('ten', [env.CLGAUGE_OPENCL_LIBRARY]));
  await dialog.getByRole('textbox', { name: 'Arguments' }).fill('return');
  await dialog.getByRole('button', { name: 'Trace', exact: true }).click();
  await eventually(() => statusOf(app)).toMatch(/Complete/);
  await app.show('Timeline');
  await eventually(shown).toContain('No device times');
  await page.getByRole('button', { name: 'About the queues' }).click();
  await eventually(shown).toContain('its queues were left alone');

  await app.menu('trace');
  await dialog.getByText('Sampled', { exact: true }).click();
  await dialog.getByRole('button', { name: 'Trace', exact: true }).click();
  await eventually(() => app.tabs()).toHaveLength(2);
  await eventually(() => statusOf(app)).toMatch(/Complete/);
  await app.show('Overview');
  await eventually(() => page.getByRole('main').textContent()).toContain('Device times need a profiling queue');
  await app.show('Tables');
  expect(await shown()).not.toContain('its queues were left alone');
});
