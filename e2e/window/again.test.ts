import axe from 'axe-core';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { anonymised } from '~/outputs/anonymous';
import { cli } from '../support/cli';
import { useFolder } from '../support/use-board';
import { program, traced } from '../trace/support';
import { answerOf, eventually, start, violationsOf } from './support';

test('a saved trace is repeated only once its launch is seen, and the comparison outlives its tab and a crash', async () => {
  const [profile, folder] = [useFolder(), useFolder()];
  const [saved, exported] = [join(folder, 'after.clgauge'), join(folder, 'comparison.md')];
  const allocLoop = program('../../examples/alloc_loop', ['-lOpenCL', '-lm']);
  const { file } = await traced([], [allocLoop, 'slow', '12']);
  const app = await start({ profile, args: [file] });
  await app.waitForFile(file);
  expect(await app.views()).not.toContain('Compare');

  await app.menu('trace-again');
  const dialog = app.page.getByRole('dialog', { name: 'Trace again' });
  expect(await dialog.getByRole('region', { name: 'What will run' }).innerText()).toContain(`${allocLoop} slow 12`);
  expect(await app.tabs()).toHaveLength(1);
  await dialog.getByRole('textbox', { name: 'Arguments' }).fill('fixed 12');
  await dialog.getByRole('switch', { name: 'Advice' }).click();
  await app.runToEnd(dialog.getByRole('button', { name: 'Trace', exact: true }));
  await app.page.getByRole('tabpanel', { name: 'Compare' }).getByRole('figure').waitFor();
  const answer = await answerOf(app);
  expect(answer).toMatch(/: .* a frame, from /);
  await app.page.evaluate(axe.source);
  expect(await violationsOf(app)).toEqual([]);

  await app.menu('close-others');
  await eventually(() => app.tabs()).toHaveLength(1);
  app.electron.process().kill('SIGKILL');
  await app.exited;
  const next = await start({ profile });
  await next.page.getByRole('button', { name: 'Recover', exact: true }).click();
  await next.page.getByRole('button', { name: 'Before and after' }).click();
  await eventually(() => answerOf(next)).toBe(answer);

  await next.save(saved);
  await next.menu('export');
  await next.page.getByRole('radio', { name: /^Markdown/ }).check();
  await next.answer({ path: exported });
  await next.page.getByRole('button', { name: 'Save…' }).click();
  await next.page.getByText(`Saved as ${exported}`).waitFor();
  expect(readFileSync(exported, 'utf8')).toMatch(/^# Comparison[^]* a frame, from /);
  expect(JSON.parse((await cli(['compare', file, saved, '--json'])).stdout)).toMatchObject({
    answer,
    followUp: { findings: expect.any(Array) },
  });
  const recording = await readSession(saved);
  expect(recording.session.earlier.session.trace.settings.command).toEqual([allocLoop, 'slow', '12']);
  expect(anonymised(recording).session.earlier).toBeUndefined();
});
