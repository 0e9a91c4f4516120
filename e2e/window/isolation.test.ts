import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { eventually, start, TINY_RUN } from './support';

test('the page is sandboxed, stays put, and has its calls checked', async () => {
  const stranger = join(useFolder(), 'stranger.js');
  writeFileSync(stranger, 'window.loaded = true;');
  const url = pathToFileURL(stranger).href;
  const { page, electron } = await start({ allowErrors: true });

  expect(
    await electron.evaluate(({ app, webContents }) => {
      const { sandbox, contextIsolation, nodeIntegration } = webContents.getAllWebContents()[0].getLastWebPreferences();
      return { sandbox, contextIsolation, nodeIntegration, accelerated: app.isHardwareAccelerationEnabled() };
    }),
  ).toEqual({ sandbox: true, contextIsolation: true, nodeIntegration: false, accelerated: false });

  const outcome = await page.evaluate(async (src) => {
    const add = (fields) => document.head.appendChild(Object.assign(document.createElement('script'), fields));
    add({ textContent: 'window.loaded = true;' });
    await new Promise((resolve) => add({ src, onerror: resolve, onload: resolve }));
    const refusal = (name, args) => window.clgauge.call(name, args).catch((error) => error.message);
    return {
      globals: [typeof require, typeof process, typeof window.loaded],
      opened: window.open(src),
      exposed: Object.keys(window.clgauge).sort(),
      notSynchronous: window.clgauge.callSync('recallForms', null),
      unknown: await refusal('format-disk', null),
      malformed: await refusal('run', { sizes: 4096 }),
    };
  }, url);
  expect(outcome).toEqual({
    globals: ['undefined', 'undefined', 'undefined'],
    opened: null,
    exposed: ['call', 'callSync', 'drop', 'on'],
    notSynchronous: null,
    unknown: expect.stringContaining('no call named'),
    malformed: expect.stringContaining('Bad arguments to "run"'),
  });

  const prevented = await electron.evaluate(({ webContents }, target) => {
    const [contents] = webContents.getAllWebContents();
    void contents.executeJavaScript(`location.href = ${JSON.stringify(target)}`);
    return new Promise((resolve) => contents.once('will-navigate', (event) => resolve(event.defaultPrevented)));
  }, url);
  expect(prevented).toBe(true);
});

test('during a run the page changes only while the engine waits for it', async () => {
  const app = await start();
  await app.setOptions({ quick: true, experiments: ['alloc', 'transfer'], sizes: '4K,64K' });
  // A pause lasts from the update that carries its ticket until the page answers that it has painted.
  await app.electron.evaluate(({ webContents }) => {
    const [contents] = webContents.getAllWebContents();
    const pauses = (globalThis.pauses = []);
    const send = contents.send.bind(contents);
    contents.send = (name, message) => {
      if (message.ticket) pauses.push({ ticket: message.ticket, from: Date.now() });
      send(name, message);
    };
    const handlers = contents.ipc._invokeHandlers;
    const answer = handlers.get('call');
    handlers.set('call', (event, name, args) => {
      if (name === 'painted') pauses.find(({ ticket }) => ticket === args.ticket).to = Date.now();
      return answer(event, name, args);
    });
  });
  await app.page.evaluate(() => {
    const root = document.querySelector('.app');
    const everything = { subtree: true, childList: true, attributes: true, characterData: true };
    window.changes = [];
    new MutationObserver(() => root.dataset.measuring === 'true' && window.changes.push(Date.now())).observe(
      root,
      everything,
    );
  });
  await app.runToEnd();
  // A second run opens in a tab of its own, on the experiment that was on show.
  await app.show('Allocation');
  await app.runToEnd();
  expect(await app.tabs()).toHaveLength(2);
  expect(await app.page.getByRole('tabpanel', { name: 'Allocation' }).count()).toBe(1);

  const pauses = await app.electron.evaluate(() => globalThis.pauses);
  const changes = await app.page.evaluate(() => window.changes);
  expect(pauses.length).toBeGreaterThanOrEqual(6);
  expect(changes.length).toBeGreaterThanOrEqual(6);
  expect(changes.filter((at) => !pauses.some(({ from, to }) => from <= at && at <= to))).toEqual([]);
  expect(await app.page.evaluate(() => document.getAnimations().length)).toBe(0);
});

test('a hidden window does not hold a run up', async () => {
  const path = join(useFolder(), 'hidden.clgauge');
  const app = await start();
  await app.setOptions(TINY_RUN);
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].hide());
  await app.menu('run');
  await eventually(() =>
    app.electron.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('save').enabled),
  ).toBe(true);
  await app.electron.evaluate(({ BrowserWindow }) => BrowserWindow.getAllWindows()[0].show());
  await app.save(path);
  expect((await readSession(path)).session.status).toBe('complete');
});
