import { join } from 'node:path';
import { expect, test } from 'vitest';
import { quickRun } from '../support/cli';
import { importing } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { eventually, start } from './support';

test('the views set command buffers and imports beside the other variants, and say what is missing', async () => {
  const file = join(useFolder(), 'extensions.clgauge');
  const variants = 'batched,command-buffer,device-enqueue,import-dma-buf,import-dma-buf-each';
  await quickRun(`--sizes 4K --variants ${variants} -o ${file}`, importing(useFolder(), { FAULT_IMPORTS: 'khr' }));
  const app = await start();
  await app.open(file);
  const text = () => app.page.getByRole('tabpanel').innerText();

  await app.show('Launch');
  expect(await app.page.getByRole('tabpanel').innerText()).toMatch(
    /a command buffer .*s\), and device-side enqueue is not available/i,
  );
  const bars = app.page.getByRole('figure', { name: 'Cost per launch by variant' });
  for (const name of ['batched', 'command-buffer']) await eventually(() => bars.textContent()).toContain(name);
  await app.page.getByRole('radiogroup', { name: 'Variant' }).getByText('command-buffer').click();
  await eventually(text).toContain('The launches of command-buffer have no events of their own.');

  await app.show('Frame');
  await eventually(text).toMatch(/imported once, a frame takes .*; importing in every frame /);
  await app.show('Transfer');
  await app.page.getByRole('button', { name: 'Every size', exact: true }).click();
  await eventually(() => app.page.getByRole('region', { name: 'Every size' }).textContent()).toContain(
    'Imports used cl_khr_external_memory_dma_buf, and memory from /dev/dma_heap/system.',
  );
});
