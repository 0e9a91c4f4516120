import { execFileSync } from 'node:child_process';
import { copyFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { devfreq, policy, read, snapshot } from '../governor/tree-state';
import { useBoard, useFolder } from '../support/use-board';
import { alertsOf, eventually, start, startLongRun, switchOf } from './support';

const GPU = 'fb000000.gpu';
const COVERED = [policy(0), policy(4), policy(6), devfreq(GPU), devfreq('dmc')];

async function startOnBoard({ args = [], env = {}, changes = {} } = {}) {
  const root = useBoard('rk3588', changes);
  const original = snapshot(root);
  const app = await start({ args, env: { CLGAUGE_BOARD_ROOT: root, ...env } });
  const governors = () => COVERED.map((file) => read(root, file));
  return { app, root, original, governors, performance: switchOf(app) };
}

const PINNED = COVERED.map(() => 'performance');
const choiceOf = (app, label) => app.page.getByRole('combobox', { name: `Governor of ${label}` });
const menuBox = (app) =>
  app.electron.evaluate(({ Menu }) => {
    const { checked, enabled } = Menu.getApplicationMenu().getMenuItemById('performance');
    return { checked, enabled };
  });

test('the switch pins the board, reports a daemon, is locked during a run, and all comes back on quit', async () => {
  const { app, root, original, governors, performance } = await startOnBoard();
  await app.show('Board');
  await performance.focus();
  await app.page.keyboard.press('Space');
  await eventually(() => performance.innerText()).toMatch(/\bOn$/);
  expect(await performance.isChecked()).toBe(true);
  expect(governors()).toEqual(PINNED);
  expect(read(root, devfreq('fdab0000.npu'))).toBe('rknpu_ondemand');
  await eventually(() => choiceOf(app, 'GPU').inputValue()).toBe('performance');
  await eventually(() => menuBox(app)).toEqual({ checked: true, enabled: true });
  expect(await app.page.getByRole('button', { name: 'Compare governors' }).isDisabled()).toBe(true);

  await app.menu('performance');
  await eventually(() => performance.isChecked()).toBe(false);
  expect(snapshot(root)).toEqual(original);
  await eventually(() => menuBox(app)).toEqual({ checked: false, enabled: true });
  await app.menu('performance');
  await eventually(() => performance.isChecked()).toBe(true);

  writeFileSync(join(root, policy(4)), 'powersave\n');
  await eventually(() => alertsOf(app)).toMatch(/Something else has changed CPU 4-5.*powersave/);
  expect(await performance.innerText()).toContain('Undone');
  await app.page.getByRole('button', { name: 'Set again' }).click();
  await eventually(() => performance.innerText()).toMatch(/\bOn$/);
  expect(governors()).toEqual(PINNED);

  await app.setOptions({ cpus: '0-1' });
  await startLongRun(app);
  expect(await performance.isDisabled()).toBe(true);
  expect(await performance.getAttribute('title')).toContain('during a run');
  await app.show('Board');
  expect(await choiceOf(app, 'GPU').isDisabled()).toBe(true);
  expect(await menuBox(app)).toEqual({ checked: true, enabled: false });

  expect(await app.close()).toBe(0);
  expect(snapshot(root)).toEqual(original);
});

test.each(['child', 'in-process'])(
  'single choices come back when the app is killed, with the %s engine',
  async (host) => {
    const { app, root, original, performance } = await startOnBoard({ args: ['--engine', host] });
    await app.show('Board');
    expect(await app.page.getByRole('combobox', { name: 'Governor of' }).count()).toBe(COVERED.length);
    await choiceOf(app, 'CPU 0-3').selectOption('powersave');
    await choiceOf(app, 'GPU').selectOption('performance');
    await eventually(() => [read(root, policy(0)), read(root, devfreq(GPU))]).toEqual(['powersave', 'performance']);
    await eventually(() => performance.innerText()).toContain('Set by hand');
    await app.page.getByRole('button', { name: 'Undo the choice for GPU' }).click();
    await eventually(() => choiceOf(app, 'GPU').inputValue()).toBe('simple_ondemand');
    expect([read(root, policy(0)), read(root, devfreq(GPU))]).toEqual(['powersave', 'simple_ondemand']);

    await switchOf(app, 'Keep the Mali powered').click();
    await eventually(() => switchOf(app, 'Keep the Mali powered').innerText()).toContain('always_on');
    await switchOf(app, 'Keep the CPUs out of deep idle').click();
    await eventually(() => switchOf(app, 'Keep the CPUs out of deep idle').innerText()).toContain('cpu-sleep (off)');
    expect(read(root, '/sys/devices/system/cpu/cpu7/cpuidle/state1/disable')).toBe('1');

    app.electron.process().kill('SIGKILL');
    await app.exited;
    await eventually(() => snapshot(root)).toEqual(original);
  },
);

test('what cannot be pinned is named, and a lost engine turns the switch off', async () => {
  const { app, root, performance } = await startOnBoard();
  rmSync(join(root, devfreq('dmc')));
  const original = snapshot(root);
  await performance.click();
  await eventually(() => performance.innerText()).toContain('Partly on');
  expect(await app.page.locator('.banners').innerText()).toMatch(/Not everything could be set\. Memory: .*governor/);

  const main = String(app.electron.process().pid);
  process.kill(Number(execFileSync('pgrep', ['-P', main, '-f', 'supervisor.js'], { encoding: 'utf8' })), 'SIGKILL');
  await eventually(() => alertsOf(app)).toContain('no longer held');
  expect(await performance.isChecked()).toBe(false);
  await eventually(() => snapshot(root)).toEqual(original);

  await performance.click();
  await eventually(() => read(root, policy(0))).toBe('performance');
});

test('the switch waits for authorisation, and a refusal changes nothing and gives the commands', async () => {
  // On a fixture tree the engine starts its helper with its own Node.js, so a script in that place can play the prompt.
  const folder = useFolder();
  const [node, script, refused] = ['node', 'prompt', 'refused'].map((name) => join(folder, name));
  copyFileSync(process.execPath, node);
  const { app, root, original, performance } = await startOnBoard({ env: { CLGAUGE_NODE: node } });
  const prompt = `until [ -e ${refused} ] || [ ! -d ${folder} ]; do /bin/sleep 0.1; done; echo Not authorized >&2; exit 126`;
  writeFileSync(script, `#!/bin/sh\n${prompt}\n`, { mode: 0o755 });
  renameSync(script, node);

  await performance.click();
  await eventually(() => performance.innerText()).toContain('Authorising');
  expect(await performance.isChecked()).toBe(false);
  expect(await app.button('Run').isDisabled()).toBe(true);

  writeFileSync(refused, '');
  await eventually(() => alertsOf(app)).toContain('Not authorized');
  await eventually(() => performance.innerText()).toContain('Off');
  expect(await menuBox(app)).toEqual({ checked: false, enabled: true });
  expect(snapshot(root)).toEqual(original);

  expect((await alertsOf(app)).match(/To undo that/g)).toHaveLength(1);
  const block = app.page.getByRole('group', { name: 'To do it by hand' });
  const commands = await block.locator('code').innerText();
  expect(commands.split('\n')).toHaveLength(COVERED.length);
  expect(commands.split('\n')).toContain(`echo performance > ${policy(4)}`);
  await block.getByRole('button', { name: 'Copy' }).click();
  await eventually(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(commands);
});
