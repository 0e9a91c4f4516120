// The steps of docs/walk-through.md in the real window, for its test and its pictures.
import { execFile } from 'node:child_process';
import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';

const BUILD = '-O2 -g sketch.cpp -o sketch -I/usr/include/opencv4 -lopencv_core -lopencv_imgproc'.split(' ');

/** @param {import('./app.mjs').App} app @param {string} folder An empty one, for the program. */
export function walkThrough(app, folder) {
  const { page } = app;
  const source = join(folder, 'sketch.cpp');
  const build = () => promisify(execFile)('g++', BUILD, { cwd: folder });
  const button = (/** @type {string} */ name) => page.locator('main').getByRole('button', { name, exact: true });
  const finding = page.locator('article[data-rule=local-size]');
  return {
    finding,
    async trace() {
      copyFileSync(new URL('../../examples/opencv/sketch.cpp', import.meta.url), source);
      await build();
      await app.button('Trace…').click();
      const dialog = page.getByRole('dialog');
      const fields = { Program: './sketch', Folder: folder, Environment: 'OPENCV_OPENCL_DEVICE=:CPU:0' };
      for (const [name, text] of Object.entries(fields))
        await dialog.getByRole('textbox', { name, exact: true }).fill(text);
      await dialog.getByRole('checkbox', { name: /Capture a frame/ }).check();
      await app.runToEnd(dialog.getByRole('button', { name: 'Trace', exact: true }));
      await finding.waitFor();
    },
    async showTimeline() {
      await app.show('Overview');
      await finding.getByRole('button', { name: 'Timeline' }).click();
      await page.locator('canvas[data-range][aria-busy=false]').waitFor();
    },
    async showLine() {
      await app.show('Overview');
      await finding.getByRole('button', { name: /^sketch\.cpp:\d+/ }).click();
      await page.locator('.cm-activeLineGutter .time').waitFor();
    },
    /** @returns {Promise<string>} The local size that is advised, as in "128, 2". */
    async tune() {
      await app.show('Overview');
      await finding.getByRole('button', { name: 'Tune' }).click();
      await app.runToEnd(button('Sweep'));
      const advice = await page.getByLabel('Enqueue call').innerText();
      return /local\[\] = \{([\d, ]+)\}/.exec(advice)?.[1] ?? advice;
    },
    /** @param {string} local */
    async edit(local) {
      writeFileSync(source, readFileSync(source, 'utf8').replace('local[] = {1, 1}', `local[] = {${local}}`));
      await build();
    },
    async traceAgain() {
      await app.runToEnd(button('Trace again'));
      await page.getByRole('tabpanel', { name: 'Compare' }).getByRole('figure').waitFor();
    },
  };
}
