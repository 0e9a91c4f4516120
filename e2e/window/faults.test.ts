import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { writeSession } from '~/engine/session-file/write';
import { faulty } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { alertsOf, answerOf, eventually, start, statusOf, TINY_RUN } from './support';

test('a crashing driver costs its cell, and the window says why', async () => {
  const app = await start({ env: faulty({ FAULT: 'crash' }) });
  await app.setOptions({ ...TINY_RUN, variants: ['copy', 'map'] });
  await app.runToEnd();
  await app.show('Transfer');
  expect(await statusOf(app)).toMatch(/1 measurement failed[^]*Complete/);
  expect(await app.page.getByRole('region', { name: 'Not measured' }).innerText()).toMatch(
    /transfer map at 4 KiB.*SIGSEGV/,
  );
  expect(await answerOf(app)).toContain('with copy');
});

test('with no device the doctor’s checks show, and a bad file on the command line is named', async () => {
  const folder = useFolder();
  writeFileSync(join(folder, 'broken.icd'), 'libnowhere.so\n');
  const app = await start({ args: [join(folder, 'missing.clgauge')], env: { OCL_ICD_VENDORS: folder } });
  expect(await answerOf(app)).toContain('no OpenCL device');
  await app.page.getByRole('button', { name: 'Open the Doctor' }).click();
  expect(await app.page.getByRole('region', { name: 'Checks' }).innerText()).toContain('libnowhere.so');
  expect(await app.button('Run').isDisabled()).toBe(true);
  await eventually(() => alertsOf(app)).toMatch(/Could not open the file.*missing\.clgauge/);
});

test('a file’s text stays text, and a crashed page comes back with the session and what was typed', async () => {
  const path = join(useFolder(), 'markup.clgauge');
  const markup = '<img src=x><b>Mali</b>';
  const app = await start();
  await app.setOptions(TINY_RUN);
  await app.runToEnd();
  await app.save(path);
  const recording = await readSession(path);
  recording.session.device.name = recording.session.notes = markup;
  await writeSession(path, recording);
  await app.button('Open').click();
  await eventually(() => statusOf(app)).toContain(markup);
  expect(await app.page.locator('img').count()).toBe(0);
  await app.showTab('Start');
  await app.show('Workbench');
  await app.page.getByRole('textbox', { name: 'Kernel source' }).press('Control+End');
  await app.page.keyboard.insertText('kernel void typed() {}');
  await app.setOptions({ budget: '30fps' });
  await app.showTab('markup');

  await app.electron.evaluate(({ webContents }) => {
    const [page] = webContents.getAllWebContents();
    globalThis.heard = [];
    page.once('render-process-gone', (_, { reason }) => globalThis.heard.push(reason));
    page.once('did-fail-load', (_, code, why) => globalThis.heard.push(why));
    page.once('did-finish-load', () => globalThis.heard.push('loaded'));
    process.kill(page.getOSProcessId(), 'SIGKILL');
  });
  await eventually(() => app.electron.evaluate(() => globalThis.heard)).toContain('loaded');
  const textOf = (element) =>
    app.electron.evaluate(
      ({ webContents }, code) => webContents.getAllWebContents()[0].executeJavaScript(code),
      `${element}?.innerText`,
    );
  await eventually(() => textOf('document.body')).toContain(markup);
  expect(await textOf('document.body')).toContain('Quick, custom');
  await app.menu('previous-tab');
  await eventually(() => textOf('document.body')).toContain('No session');
  await app.menu('view-workbench');
  const editor = `[...document.querySelectorAll('div')].find((div) => div.shadowRoot)?.shadowRoot.firstChild`;
  await eventually(() => textOf(editor)).toContain('void typed');
});
