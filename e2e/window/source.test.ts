import axe from 'axe-core';
import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, renameSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { formatNs } from '~/core/units/format';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { eventually, start, violationsOf } from './support';

test('a line has its time beside it, leads to its kernel, and is never given another text’s time', async () => {
  const folder = useFolder();
  const [project, moved, saved] = ['project', 'moved', 'paced.clgauge'].map((name) => join(folder, name));
  const [source, header] = ['e2e/cases/programs/paced.c', 'e2e/cases/programs/kit.h'];
  for (const name of [source, header, 'examples/common.h']) cpSync(join(__dirname, '../..', name), join(project, name));
  execFileSync('gcc', ['-O2', '-g', source, '-o', 'paced', '-lOpenCL'], { cwd: project });
  const text = readFileSync(join(project, source), 'utf8');
  const lineWith = (words) => text.split('\n').findIndex((line) => line.includes(words)) + 1;

  const app = await start();
  const { page } = app;
  const command = [join(project, 'paced'), 'fixed', '20'];
  await page.evaluate((words) => window.clgauge.call('trace', { command: words, advice: false }), command);
  await eventually(() => app.views()).toContain('Source');
  await page.locator('.app[data-measuring=false]').waitFor();
  await app.save(saved);
  writeFileSync(join(project, source), `// A new first line\n${text}`);

  await app.show('Source');
  const details = page.getByRole('region', { name: 'The picked line' });
  const files = page.getByRole('tablist', { name: 'Files' });
  await files.getByRole('tab', { name: 'paced.c' }).click();
  await page.getByText('This is the text as it was traced.').waitFor();
  await page.keyboard.press('Control+f');
  await page.keyboard.type('get(data');
  await page.keyboard.press('Enter');
  await page.keyboard.press('Escape');
  await eventually(() => details.innerText()).toMatch(
    new RegExp(`^paced.c:${lineWith('get(data')}\\b.*clEnqueueReadBuffer`, 's'),
  );
  const { lines } = (await readSession(saved)).session.trace;
  const read = lines.find(({ site }) => site?.callers.some(({ line }) => line === lineWith('get(data')));
  expect(await page.locator('.cm-activeLineGutter .time').innerText()).toBe(formatNs(read.perFrameNs));
  await page.evaluate(axe.source);
  expect(await violationsOf(app)).toEqual([]);

  await page.keyboard.press('Home');
  await page.keyboard.press('ArrowUp');
  await details.getByRole('table', { name: 'Its calls' }).getByRole('button', { name: 'invert' }).first().click();
  await eventually(() => page.locator('.cm-activeLine').innerText()).toMatch(/^kernel void invert/);
  await page.getByRole('region', { name: 'The kernel' }).getByRole('button', { name: 'Tune' }).waitFor();
  await page.keyboard.press('n');
  await eventually(() => details.innerText()).toContain(formatNs(lines.find(({ site }) => site).perFrameNs));

  // Opened anew, the trace has only today's file, and then not even that.
  await app.menu('close-tab');
  await eventually(() => app.tabs()).toEqual([]);
  await app.open(saved);
  await app.show('Source');
  await files.getByRole('tab', { name: 'paced.c' }).click();
  await page.getByText('The file is newer than the trace').waitFor();
  await page.getByRole('radio', { name: 'Today’s text' }).check();
  await page.getByText('// A new first line').waitFor();
  expect(await page.locator('.figures').count()).toBe(0);

  renameSync(project, moved);
  await page.getByRole('tablist', { name: 'Kernels' }).getByRole('tab').click();
  await page.getByRole('heading', { name: 'invert' }).waitFor();
  await files.getByRole('tab', { name: 'paced.c' }).click();
  await page.getByText('The file is not where it was.').waitFor();
  await page.getByRole('table', { name: 'Times in paced.c' }).waitFor();
  await app.answer({ path: join(moved, source) });
  await page.getByRole('button', { name: 'Locate…' }).click();
  await page.getByText(join(moved, source)).waitFor();
  await files.getByRole('tab', { name: 'kit.h' }).click();
  await page.getByText(join(moved, header)).waitFor();
  await page.locator('.figures').first().waitFor();
  await details.getByRole('button', { name: 'Timeline' }).first().click();
  await page.getByRole('tabpanel', { name: 'Timeline' }).waitFor();
});
