import { expect, test } from 'vitest';
import { useBoard } from '../support/use-board';
import { answerOf, eventually, start, statusOf } from './support';

test('a bad setting is named beside its field, and stops the run from starting', async () => {
  const app = await start();
  await app.setOptions({ sizes: '4K, lots', frame: '1920', budget: 'soon', experiments: [] });
  await app.button('Run').click();
  const dialog = app.page.getByRole('dialog');
  const noteOf = (name) =>
    dialog
      .getByRole('textbox', { name, exact: true })
      .evaluate((input) => input.ariaInvalid === 'true' && input.ariaDescribedByElements[0].textContent);
  expect(await noteOf('Sizes')).toContain('"lots"');
  expect(await noteOf('Frame size')).toContain('"1920"');
  expect(await noteOf('Frame budget')).toContain('"soon"');
  expect(await dialog.innerText()).toContain('Tick at least one experiment.');
  expect(await dialog.getByRole('button', { name: 'Run' }).isDisabled()).toBe(true);
  expect(await statusOf(app)).toBe('No session');

  await dialog.getByRole('radiogroup', { name: 'Presets' }).getByRole('radio', { name: 'Full' }).check();
  expect(await noteOf('Sizes')).toBe(false);
  expect(await dialog.getByRole('button', { name: 'Run' }).isEnabled()).toBe(true);
});

test('the views and a chart’s figures are in reach of the keyboard, and fit 1024x600', async () => {
  const app = await start({ env: { CLGAUGE_BOARD_ROOT: useBoard('rk3588') } });
  const { keyboard } = app.page;
  await app.resize(1024, 600);
  await app.setOptions({ quick: true, sizes: '4K,64K', frame: '64x64', cpus: '0-1' });
  await app.runToEnd();

  await app.page.getByRole('tab', { name: 'Overview' }).focus();
  const [first, ...others] = await app.views();
  expect(others).toEqual(
    expect.arrayContaining(['Allocation', 'Transfer', 'Frame', 'Launch', 'Fill', 'Image', 'Board']),
  );
  for (const name of [...others, first]) {
    await keyboard.press('ArrowDown');
    await app.page.getByRole('tabpanel', { name }).waitFor();
    const overflowing = () =>
      app.page.$$eval(
        'html, main, .top-bar, .live-figure, .table-frame',
        (boxes) => boxes.filter((box) => box.scrollWidth > box.clientWidth).length,
      );
    await eventually(overflowing).toBe(0);
  }

  await app.menu('view-transfer');
  await app.page.getByRole('radio', { name: 'To the device' }).focus();
  await keyboard.press('ArrowRight');
  await eventually(() => answerOf(app)).toContain('to the host');
  // Past the chart's image button.
  await keyboard.press('Tab');
  await keyboard.press('Tab');
  await keyboard.press('ArrowRight');
  await eventually(() => app.page.locator('.readout').innerText()).toMatch(/^64 KiB[^]*copy/);
});
