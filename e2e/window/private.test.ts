import { execFileSync } from 'node:child_process';
import { existsSync, readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { useFolder } from '../support/use-board';
import { alertsOf, eventually, start } from './support';

test("a trace's secrets reach its program and no file, and a save replaces no source", async () => {
  const [folder, profile] = [useFolder(), useFolder()];
  const at = (name) => join(folder, name);
  execFileSync('cc', [resolve(__dirname, '../../examples/frame_copy.c'), '-o', at('loop'), '-lOpenCL']);
  writeFileSync(at('app'), '#!/bin/sh\necho "$@" "$API_TOKEN" > got\nexec ./loop slow 12\n', { mode: 0o755 });
  const app = await start({ profile });
  const dialog = app.page.getByRole('dialog');
  const press = (name) => dialog.getByRole('button', { name, exact: true });

  await app.menu('trace');
  const form = { Program: at('app'), Arguments: '--password hunter2 --size 3', Environment: 'API_TOKEN=hunter3' };
  for (const [name, text] of Object.entries({ ...form, Folder: folder }))
    await dialog.getByRole('textbox', { name, exact: true }).fill(text);
  await dialog.getByRole('switch', { name: 'Advice' }).click();
  await app.runToEnd(press('Trace'));
  expect(readFileSync(at('got'), 'utf8')).toBe('--password hunter2 --size 3 hunter3\n');

  for (const name of ['source.clgauge', 'source.html']) writeFileSync(at(name), 'int main;');
  await app.answer({ path: at('source.clgauge') });
  await app.menu('save-as');
  await eventually(() => alertsOf(app)).toContain('a session would replace source code');
  await app.save(at('a.clgauge'));
  expect(statSync(at('a.clgauge')).mode & 0o777).toBe(0o600);
  expect((await readSession(at('a.clgauge'))).session.trace.settings).toMatchObject({
    command: [at('app'), '--password', '***', '--size', '3'],
    environment: { API_TOKEN: '***' },
  });

  await app.menu('export');
  const exportTo = async (name, outcome) => {
    await app.answer({ path: at(name) });
    await press('Save…').click();
    await dialog.getByText(outcome).waitFor();
    return readFileSync(at(name), 'utf8');
  };
  expect(await exportTo('source.html', 'an HTML report would replace source code')).toBe('int main;');
  expect(await exportTo('a.html', 'Saved as')).not.toContain(folder);
  await dialog.getByRole('checkbox', { name: /^Identify/ }).check();
  expect(await exportTo('a.html', 'Saved as')).toMatch(/app --password \S*\*\*\*\S* --size 3/);
  await press('Close').click();

  // The window still has the secrets of its own launch, and the comparison keeps them to itself.
  rmSync(at('got'));
  await app.runToEnd(app.page.getByRole('button', { name: 'Trace again' }));
  expect(readFileSync(at('got'), 'utf8')).toBe('--password hunter2 --size 3 hunter3\n');
  await app.show('Compare');
  await app.menu('export');
  expect(await exportTo('b.html', 'Saved as')).not.toMatch(new RegExp(`hunter|--size|${folder}`));
  await app.close();

  const stored = readdirSync(profile, { recursive: true, encoding: 'utf8' })
    .map((name) => join(profile, name))
    .filter((path) => existsSync(path) && statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'));
  expect(stored.filter((text) => text.includes('--password *** --size 3'))).toHaveLength(1);
  expect(stored.filter((text) => /hunter\d/.test(text))).toEqual([]);
});
