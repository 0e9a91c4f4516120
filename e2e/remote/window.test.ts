import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { program } from '../trace/support';
import { alertsOf, eventually, start, statusOf, switchOf, TINY_RUN } from '../window/support';
import { PASSPHRASE, PASSWORD, startBoard } from './board';

test('the window logs in to a board, measures it, loses it, and never turns to this machine unasked', async (context) => {
  const board = await startBoard(context, { CLGAUGE_BOARD_SUDO: '1' });
  const app = await start({ args: ['--remote=new'], env: { ...board.env, DISPLAY: process.env.DISPLAY } });
  const { page } = app;
  const dialog = page.getByRole('dialog');
  const badge = () => page.locator('.board-badge').textContent();
  const picker = page.getByLabel('Device', { exact: true });
  const type = async (label: RegExp, secret: string) => {
    await dialog.getByLabel(label).waitFor();
    await page.keyboard.type(secret);
    await page.keyboard.press('Enter');
  };

  await dialog.getByText(/fingerprint is SHA256/).waitFor();
  await dialog.getByRole('button', { name: 'Yes, connect' }).click();
  await type(/passphrase for key/, PASSPHRASE);
  await eventually(() => picker.innerText()).toContain('Portable Computing Language');
  expect(await badge()).toBe('Connected to new');
  await eventually(() => page.getByRole('group', { name: 'Live clocks' }).innerText()).toContain('GPU');

  await switchOf(app).click();
  await dialog.getByLabel(/Password for admin/).waitFor();
  await page.keyboard.press('Escape');
  await eventually(() => alertsOf(app)).toMatch(/On new: .*no password was provided/);
  await switchOf(app).click();
  await type(/Password for admin/, 'mistyped');
  await dialog.getByText('That password was not accepted.').waitFor();
  await type(/Password for admin/, PASSWORD);
  await eventually(() => switchOf(app).getAttribute('aria-checked')).toBe('true');
  expect(Object.values(board.changes())).toContain('performance');

  await app.setOptions(TINY_RUN);
  await app.runToEnd();
  expect(await statusOf(app)).toMatch(/[1-9]\d* results?\s+Complete/);
  expect(await page.getByRole('region', { name: 'Clocks and governors' }).textContent()).toContain('transfer took');
  await app.button('Settings').click();
  await eventually(() => dialog.locator('.presets label:has(:checked)').innerText()).toMatch(/about \d/);
  await page.keyboard.press('Escape');

  await app.answer({ button: "Don't save" });
  await app.menu('trace');
  await dialog.getByRole('textbox', { name: 'Program' }).fill(program('../remote/loop'));
  expect(await dialog.getByRole('button', { name: /Choose/ }).count()).toBe(0);
  await dialog.getByRole('button', { name: 'Trace', exact: true }).click();
  await eventually(() => statusOf(app)).toMatch(/\d\d+ calls/);
  board.relay.cut();
  await eventually(badge).toBe('Not connected to new');
  await eventually(() => alertsOf(app)).toMatch(/The trace ended early.*was cut off/);
  await eventually(board.changes).toEqual({});
  await app.save(board.at('laptop/cut.clgauge'));
  const { session } = await readSession(board.at('laptop/cut.clgauge'));
  expect(session).toMatchObject({ status: 'failed', host: { remote: 'new' }, trace: { complete: false } });
  await app.menu('rescan');
  expect([await app.button('Run').isEnabled(), await switchOf(app).count()]).toEqual([false, 0]);

  await page.getByRole('button', { name: 'Reconnect' }).click();
  await dialog.getByRole('button', { name: 'Cancel' }).click();
  await eventually(badge).toBe('Not connected to new');
  await picker.selectOption({ label: 'Connect to a board…' });
  await dialog.getByRole('button', { name: 'Connect to new' }).waitFor();
  await dialog.getByRole('textbox').fill('a;b');
  await page.keyboard.press('Enter');
  await dialog.getByText(/Cannot use "a;b"/).waitFor();
  await dialog.getByRole('textbox').fill('changed');
  await page.keyboard.press('Enter');
  await eventually(() => alertsOf(app)).toContain('host key has changed');
  await app.menu('connect');
  await dialog.getByRole('textbox').fill('board');
  await page.keyboard.press('Enter');
  await eventually(() => app.button('Run').isEnabled()).toBe(true);
  expect(await badge()).toBe('Connected to board');

  // This machine was given no driver.
  await app.menu('disconnect');
  await eventually(() => picker.innerText()).toContain('No OpenCL device');
  expect(await page.locator('.board-badge').count()).toBe(0);
});
