// A captured frame in the window: the box, Replay, Tune and the C export.
import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { alertsOf, eventually, start, statusOf, unfoldAll, violationsOf } from './support';

const WARNING = 'Run the kernels of captured.clgauge?';

test('a frame is captured, replayed, tuned and exported, and a file from elsewhere runs only once that is agreed', async () => {
  const path = join(useFolder(), 'captured.clgauge');
  const app = await start();
  const { page } = app;
  const button = (name) => page.getByRole('button', { name, exact: true });
  const panel = () => page.getByRole('tabpanel').innerText();
  const check = async (place) => expect.soft(await violationsOf(app), place).toEqual([]);
  await app.resize(1024, 600);
  await page.evaluate(axe.source);

  await app.menu('trace');
  const box = page.getByRole('checkbox', { name: /Capture a frame.*Stores the program’s data/ });
  expect(await box.isChecked()).toBe(false);
  await box.press('Space');
  await page.getByRole('switch', { name: 'Advice' }).click();
  await check('box');
  const drawn = await page.locator('.status-bar').evaluateHandle((bar) => {
    const texts = [];
    const note = () => texts.at(-1) !== bar.innerText && texts.push(bar.innerText);
    new MutationObserver(note).observe(bar, { subtree: true, childList: true, characterData: true });
    return texts;
  });
  await page.getByRole('dialog').getByRole('button', { name: 'Trace frame_copy, slow' }).click();
  await eventually(() => statusOf(app)).toMatch(/\(unsaved\).*Complete/s);
  await check('trace');
  // Nothing of a capture reaches the window while its program runs.
  const live = await drawn.evaluate((texts) => texts.flatMap((text) => /(\S+) calls?\s+Tracing/.exec(text)?.[1] ?? []));
  expect(new Set(live)).toEqual(new Set(['0']));

  // The window's own trace is replayed with no warning.
  await app.menu('replay');
  await check('dialog');
  await app.runToEnd(button('Replay'));
  expect(await app.asked()).toEqual([]);
  expect(await app.tabs()).toEqual([expect.stringMatching(/^Trace of/), 'Replay of a frame (unsaved)']);
  expect(await panel()).toContain('identical');
  await unfoldAll(app);
  await check('replay');
  await app.answer({ button: "Don't save" });
  await app.menu('close-tab');
  await eventually(() => statusOf(app)).toMatch(/\(unsaved\).*calls/s);
  await app.save(path);

  const folder = join(useFolder(), 'report');
  await app.answer({ path: folder });
  await app.menu('export');
  await page.getByRole('radio', { name: /C program/ }).check();
  await button('Save…').click();
  await eventually(() => page.getByRole('dialog').innerText()).toMatch(/data and kernel source[^]*Saved in/);
  await check('export');
  expect(readFileSync(join(folder, 'frame.c'), 'utf8')).toContain('clEnqueueNDRangeKernel');
  await page.keyboard.press('Escape');

  // The main process asks, whatever the page does.
  await app.menu('close-tab');
  await eventually(() => app.tabs()).toEqual([]);
  await app.open(path);
  await app.answer({ button: 'Cancel' });
  const before = (await app.asked()).length;
  const trace = (await readSession(path)).session.startedAt;
  for (const name of ['replay', 'tune']) await page.evaluate((call) => window.clgauge.call(...call), [name, { trace }]);
  expect((await app.asked()).slice(before)).toEqual([WARNING, WARNING]);
  expect(await statusOf(app)).toContain('captured.clgauge');

  await app.show('Tables');
  await page.getByRole('radio', { name: 'Kernels' }).check();
  const tune = page.getByRole('cell').getByRole('button', { name: 'Tune' });
  await tune.scrollIntoViewIfNeeded();
  await check('kernels');
  expect(
    await page.locator('.table-frame', { has: tune }).evaluate((frame) => frame.scrollWidth - frame.clientWidth),
  ).toBe(0);
  await tune.press('Enter');
  await eventually(() => page.getByRole('status', { name: 'Build status' }).innerText()).toBe('Built');
  expect(await panel()).toContain('As captured');
  await check('workbench');
  await page.getByRole('textbox', { name: 'Local sizes', exact: true }).fill('32');
  await app.runToEnd(button('Sweep'), 'Run them');
  expect(await alertsOf(app)).toBe('');
  expect(await page.getByRole('gridcell').count()).toBe(2);
  expect(await panel()).not.toContain('no longer match');
  await check('sweep');

  // A saved sweep says that its trace is closed, and finds it again once it is open.
  const swept = join(useFolder(), 'swept.clgauge');
  await app.save(swept);
  await app.answer({ button: "Don't save" });
  await app.menu('close-others');
  await eventually(panel).toContain('Its trace is not open');
  expect(await button('Sweep').isDisabled()).toBe(true);
  await app.menu('close-tab');
  await eventually(() => app.tabs()).toEqual([]);
  for (const file of [path, swept]) await app.open(file);

  // An edit is checked against the captured output, though the trace is not on show.
  const editor = page.getByRole('textbox', { name: 'Kernel source', exact: true });
  const source = (await editor.locator('.cm-line').allTextContents()).join('\n');
  const edited = source.replace('{', '{ if (get_global_id(0) == 5) return;');
  await app.electron.evaluate(({ clipboard }, text) => clipboard.writeText(text), edited);
  await editor.press('Control+a');
  await editor.press('Control+v');
  await app.runToEnd(button('Sweep'), 'Run them');
  expect(await panel()).toMatch(/edited source[^]*differ/i);
  expect((await app.asked()).filter((question) => question === WARNING)).toHaveLength(4);
  await check('edited');

  // The link to the launch shows only where a size helps, so this makes its call.
  const { site } = (await readSession(swept)).session.settings.kernel.traced;
  await page.evaluate((given) => window.clgauge.call('showInTrace', given), site);
  await page.getByRole('tabpanel', { name: 'Source' }).waitFor();
});
