import { join } from 'node:path';
import { expect, test } from 'vitest';
import { advise } from '~/features/advice/analysis/advise';
import { formatNs } from '~/core/units/format';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { eventually, start, statusOf } from './support';

test('a traced example gets its finding, whose evidence leads to the timeline, and keeps it in its file', async () => {
  const path = join(useFolder(), 'advice.clgauge');
  const app = await start({ env: { CLGAUGE_ADVICE_SECONDS: '30' } });
  const { page } = app;
  await app.resize(1024, 600);
  // Notes each state that the window is told of, from the moment that the measuring begins.
  const heard = await page.evaluateHandle(() => {
    const states = [];
    window.clgauge.on('update', ({ changes: { phase } }) => {
      const status = document.querySelector('.status-bar [role=status]')?.textContent;
      if (phase === 'advising' || states.length > 0) states.push({ phase, status });
    });
    return states;
  });
  await page.getByRole('button', { name: 'Trace a program' }).click();
  // The switch must not submit the form, as a plain button would.
  await page.getByRole('textbox', { name: 'Program' }).fill('true');
  for (const on of [false, true]) await page.getByRole('switch', { name: 'Advice' }).setChecked(on);
  await page.getByRole('dialog').getByRole('button', { name: 'Trace alloc_loop, slow' }).click();
  const finding = page.locator('article[data-rule=reuse-buffers]');
  const unfold = () => finding.getByRole('button', { name: 'Reusing buffers' }).click({ timeout: 120_000 });
  await unfold();
  expect((await heard.jsonValue()).slice(0, 2)).toEqual([
    { phase: 'advising', status: 'Measuring advice' },
    { phase: 'idle', status: 'Complete' },
  ]);

  const text = await finding.innerText();
  expect(text).toMatch(/Saves .*%.*an estimate/s);
  expect(await page.locator('main').innerText()).not.toMatch(/CPU device.*CPU device/s);
  await finding.getByRole('list', { name: 'Evidence' }).getByRole('button').first().press('Enter');
  const selected = page.getByRole('group', { name: 'Selection' }).getByRole('heading', { level: 2 });
  await eventually(() => selected.innerText()).toMatch(/^clCreateBuffer/);

  await app.save(path);
  await app.menu('close-tab');
  await page.getByRole('tabpanel', { name: 'Welcome' }).waitFor();
  await app.open(path);
  expect(await statusOf(app)).not.toContain('unsaved');
  await unfold();
  expect(await finding.innerText()).toBe(text);
  const saved = advise((await readSession(path)).session).findings.find(({ rule }) => rule === 'reuse-buffers');
  expect(text).toContain(`Saves ${formatNs(saved.savingNsPerFrame)}`);
  await finding.getByRole('button', { name: 'Copy' }).click();
  await eventually(() => app.electron.evaluate(({ clipboard }) => clipboard.readText())).toBe(`${saved.after}\n`);
  expect(await page.$eval('main', (main) => main.scrollWidth - main.clientWidth)).toBe(0);
});
