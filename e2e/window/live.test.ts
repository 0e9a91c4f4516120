import axe from 'axe-core';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { faulty } from '../support/drivers';
import { useBoard, useFolder } from '../support/use-board';
import { eventually, start, violationsOf } from './support';

test('a run fills its charts beside its clocks, and teaches the presets how long it takes', async () => {
  const path = join(useFolder(), 'filled.clgauge');
  const driver = faulty({ FAULT: 'gpu,delay', FAULT_CALL: 'clCreateBuffer', FAULT_DELAY_US: '10000' });
  const app = await start({ env: { ...driver, CLGAUGE_BOARD_ROOT: useBoard('rk3399') } });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const picked = () => dialog.locator('.presets label:has(:checked)').innerText();
  await app.resize(1024, 600);
  await page.evaluate(axe.source);

  await app.button('Settings').click();
  await eventually(picked).toMatch(/^Full\s.*\sroughly \d/);
  await dialog.getByRole('radio', { name: 'Full' }).focus();
  for (const name of ['Camera frame', 'Clocks and governors', 'Sustained load']) {
    await page.keyboard.press('ArrowDown');
    await eventually(picked).toMatch(new RegExp(`^${name}\\s.*\\s(about|roughly) \\d`));
  }
  expect(await picked()).toContain('about 2 min');
  await dialog.getByRole('radio', { name: 'Clocks and governors' }).check();
  await dialog.getByRole('button', { name: 'Details' }).click();
  await dialog.getByRole('textbox', { name: 'Sizes' }).fill('4K');
  await eventually(picked).toMatch(/^Custom\s+roughly \d/);
  expect(await violationsOf(app)).toEqual([]);
  expect(await dialog.evaluate((box) => box.scrollHeight <= box.clientHeight && box.offsetHeight <= innerHeight)).toBe(
    true,
  );
  await dialog.getByRole('radio', { name: 'Camera frame' }).check();
  await dialog.getByRole('radio', { name: 'Custom' }).check();
  expect(await dialog.getByRole('textbox', { name: 'Sizes' }).inputValue()).toBe('4K');
  await page.keyboard.press('Escape');

  // Slow buffers and the switches of governors make the first stage outlast the time between pauses on any machine.
  const variants = ['default', 'read-only', 'alloc-host-ptr', 'use-host-ptr', 'copy-host-ptr', 'copy'];
  await app.setOptions({ experiments: ['alloc', 'transfer'], variants, sizes: '4K,8K', cpus: '0-1' });
  await page.evaluate(() => {
    const textOf = (selector) => document.querySelector(selector)?.textContent;
    window.seen = [];
    new MutationObserver(() =>
      window.seen.push({
        status: textOf('.status-bar'),
        bar: textOf('.progress-text'),
        running: textOf('.filling-clocks text[font-weight="600"] > title'),
        clocks: textOf('.filling-clocks'),
        hollow: document.querySelectorAll('[aria-label="Allocation cost by size"] path[fill="var(--surface)"]').length,
      }),
    ).observe(document.body, { subtree: true, childList: true, characterData: true });
  });
  await app.runToEnd();
  const seen = await page.evaluate(() => window.seen);
  expect(seen.filter(({ status, hollow }) => hollow > 0 && /\D0 results/.test(status))).not.toEqual([]);
  expect(seen.at(-1).hollow).toBe(0);
  expect([...new Set(seen.flatMap(({ running }) => running ?? []))]).toEqual([
    'alloc is running',
    'transfer is running',
  ]);
  expect(seen.map(({ bar }) => bar)).toContainEqual(expect.stringMatching(/^transfer 4 KiB\d.* left$/));
  expect(seen.map(({ clocks }) => clocks)).toContainEqual(
    expect.stringContaining('GPU: simple_ondemand / performance'),
  );
  expect(await page.getByRole('region', { name: 'Clocks and governors' }).textContent()).toMatch(
    /alloc took.*transfer took/,
  );

  await app.save(path);
  const { results } = (await readSession(path)).session;
  const keys = results.map(({ experiment, variant, metric, bytes, conditions }) =>
    [experiment, variant, metric, bytes, conditions.governor].join(),
  );
  expect(new Set(keys).size).toBe(keys.length);
  await app.button('Settings').click();
  await eventually(picked).toMatch(/^Custom\s.*\sabout \d/);
});

test('a run that is stopped lists only the experiments that it reached', async () => {
  const app = await start();
  await app.setOptions({ sizes: Array.from({ length: 32 }, (_, at) => `${at + 1}M`).join(',') });
  await app.button('Run').click();
  await app.page.getByRole('figure', { name: 'Allocation cost by size' }).waitFor();
  expect(await app.views()).toContain('Launch');
  await app.runToEnd(app.button('Stop'));
  expect(await app.views()).toContain('Allocation');
  expect(await app.views()).not.toContain('Launch');
});
