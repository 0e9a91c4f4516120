import axe from 'axe-core';
import { copyFileSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { rusticl } from '../support/drivers';
import { TERMINAL_WORDS } from '../support/terminal-words';
import { useBoard, useFolder } from '../support/use-board';
import { program, stateOf } from '../trace/support';
import { alertsOf, answerOf, eventually, start, statusOf, violationsOf } from './support';

const buttonOf = ({ page }, name) => page.getByRole('button', { name, exact: true });
const fieldOf = ({ page }, name) => page.getByRole('textbox', { name, exact: true });
const checksOf = ({ page }) => page.getByRole('region', { name: 'Checks' }).innerText();
const bannersHeight = ({ page }) => page.$eval('.banners', (banners) => banners.clientHeight);

test('the doctor enables a driver with one button, and that and a folded banner are remembered', async () => {
  const [profile, folder] = [useFolder(), useFolder()];
  const env = { ...rusticl(), RUSTICL_ENABLE: 'none', CLGAUGE_BOARD_ROOT: useBoard('rk3399') };
  const app = await start({ profile, env, args: [resolve('outputs/snapshots/sessions/trace-map.clgauge')] });
  await app.resize(1024, 600);
  await app.waitForFile('trace-map.clgauge');
  await app.menu('doctor');
  await eventually(() => answerOf(app)).toMatch(/^This machine has \d problems?/);
  expect(await checksOf(app)).toMatch(/^Checks\s+Problem[^]*with none in “Rusticl’s drivers”/);
  expect(await checksOf(app)).not.toMatch(TERMINAL_WORDS);
  expect(await app.button('Run').isDisabled()).toBe(true);
  await app.page.evaluate(axe.source);
  expect(await violationsOf(app)).toEqual([]);

  await buttonOf(app, 'Enable llvmpipe').press('Enter');
  await eventually(() => checksOf(app)).toContain('Rusticl offers 1 device');
  expect(await fieldOf(app, 'Rusticl’s drivers').inputValue()).toBe('llvmpipe');
  await fieldOf(app, 'OpenCL library').fill('/no/such/libmali.so');
  await app.page.keyboard.press('Enter');
  await eventually(() => checksOf(app)).toContain('“OpenCL library” names /no/such/libmali.so, which does not exist');
  expect(await checksOf(app)).not.toMatch(TERMINAL_WORDS);
  await buttonOf(app, 'Use the system’s library').press('Enter');
  await eventually(() => checksOf(app)).toContain('Rusticl offers 1 device');

  // The doctor has said it, so the banner waits for another view.
  expect(await alertsOf(app)).toBe('');
  await app.show('Board');
  writeFileSync(join(folder, 'cat.png'), '');
  await app.drop([join(folder, 'cat.png')]);
  await eventually(() => alertsOf(app)).toMatch(/neither a session[^]*The GPU is out of reach/);
  expect(await bannersHeight(app)).toBeLessThanOrEqual(150);
  for (const left of [1, 0]) {
    await app.page
      .getByRole('button', { name: /^Fold / })
      .nth(left)
      .press('Enter');
    expect(await app.page.evaluate(() => document.activeElement.ariaExpanded)).toBe('false');
  }
  expect(await bannersHeight(app)).toBeLessThanOrEqual(24);
  expect(await violationsOf(app)).toEqual([]);
  await eventually(() => readFileSync(join(profile, 'config/clgauge/settings.json'), 'utf8')).toContain('cpu-fallback');
  await app.close();

  const next = await start({ profile, env });
  await eventually(() => alertsOf(next)).toBe('The GPU is out of reach');
  expect(await next.button('Run').isEnabled()).toBe(true);
  await buttonOf(next, 'The GPU is out of reach').press('Enter');
  await buttonOf(next, 'Open the Doctor').press('Enter');
  await eventually(() => checksOf(next)).toContain('OpenCL offers only the CPU');
});

test('a service is traced for a stretch, and is started paused, recorded and ended', async () => {
  const pidFile = join(useFolder(), 'pid');
  const pid = () => Number(readFileSync(pidFile, 'utf8'));
  const app = await start();
  await app.menu('trace');
  await fieldOf(app, 'Program').fill('sh');
  await fieldOf(app, 'Arguments').fill(`-c 'echo $$ > ${pidFile}; exec ${program('../remote/loop')}'`);
  await app.page.getByRole('switch', { name: 'Advice' }).click();
  await fieldOf(app, 'Start after').fill('200ms');
  await fieldOf(app, 'Record for').fill('500ms');

  await app.page.keyboard.press('Enter');
  await eventually(() => statusOf(app)).toMatch(/calls?\s+(Complete|Incomplete)/);
  await eventually(() => app.button('Run').isEnabled()).toBe(true);
  expect(stateOf(pid())).toBeFalsy();

  await app.menu('trace');
  await app.page.getByRole('checkbox', { name: 'Start paused' }).check();
  await buttonOf(app, 'Start').click();
  await app.page.getByRole('dialog', { name: 'Record a running program' }).waitFor();
  await eventually(() => stateOf(pid())).toBeTruthy();
  await app.page.getByRole('radio', { name: `pid ${pid()},` }).check();
  await fieldOf(app, 'Duration').fill('300ms');
  await fieldOf(app, 'Duration').press('Enter');
  await eventually(async () => (await app.tabs()).length).toBe(2);
  await buttonOf(app, 'End it').click();
  await eventually(() => stateOf(pid())).toBeFalsy();
  expect(await app.page.locator('.banners').innerText()).toBe('');
});

test('all that a crash has left is recovered at once', async () => {
  const [profile, folder] = [useFolder(), useFolder()];
  const first = await start({ profile });
  for (const [at, name] of ['trace-map', 'trace-pack'].entries()) {
    const path = join(folder, `${name}.clgauge`);
    copyFileSync(`outputs/snapshots/sessions/${name}.clgauge`, path);
    await first.open(path);
    await first.page.evaluate((notes) => window.clgauge.call('caption', { title: '', notes }), `Edit ${at}`);
    const unsaved = join(profile, 'state/clgauge/unsaved');
    const kept = () => readdirSync(unsaved).map((file) => readFileSync(join(unsaved, file), 'latin1'));
    await eventually(() => kept().join()).toContain(`Edit ${at}`);
  }
  first.electron.process().kill('SIGKILL');
  await first.exited;

  const app = await start({ profile });
  await app.resize(1024, 600);
  await app.page.getByRole('group', { name: /^Changes to trace-pack/ }).waitFor();
  expect(await bannersHeight(app)).toBeLessThanOrEqual(100);
  await buttonOf(app, 'Recover all').press('Enter');
  await eventually(() => bannersHeight(app)).toBe(0);
  expect(await app.tabs()).toEqual([expect.stringMatching(/map.*unsaved/), expect.stringMatching(/pack.*unsaved/)]);
  expect(await app.page.locator('main').innerText()).toContain('Edit 1');
  await eventually(() => app.page.locator('main:focus').count()).toBe(1);
});
