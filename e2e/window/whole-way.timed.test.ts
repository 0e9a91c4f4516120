import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { useFolder } from '../support/use-board';
import { answerOf, closeWindow, eventually, start } from './support';
import { walkThrough } from './walk-through.mjs';

const panelOf = (app) => app.page.getByRole('tabpanel').innerText();
const codeOf = (app) => app.page.locator('.source-code .cm-content').innerText();

test('trace, finding, line, Tune, edit, trace again, comparison, export, quit, and reopen with every tab', async () => {
  const [folder, profile] = [useFolder(), useFolder()];
  const app = await start({ profile });
  await app.resize(1024, 600);
  const way = walkThrough(app, folder);

  await way.trace();
  const before = await answerOf(app);
  expect(before).toMatch(/100 frames.*kernel pencil/);
  expect(await app.page.locator('article').first().innerText()).toMatch(/sketch\.cpp:28[^]*pencil[^]*Saves/);

  await way.showTimeline();
  expect((await app.page.locator('canvas[data-range]').boundingBox()).height).toBeGreaterThan(300);
  await way.showLine();
  expect(await app.page.locator('.cm-activeLine').innerText()).toContain('pencil.run(');

  const local = await way.tune();
  expect(local).toMatch(/^\d+, \d+$/);
  const tuned = await answerOf(app);
  await way.edit(local);
  await way.traceAgain();
  const compared = await answerOf(app);
  expect(compared).toMatch(/× faster: .* a frame, from /);
  expect(await app.page.getByRole('row', { name: /^Another local size/ }).innerText()).toMatch(/came true|partly/);
  const tabs = await app.tabs();
  expect(tabs).toEqual(
    ['Trace of sketch', 'Sweep of pencil', 'Trace of sketch (2)'].map((name) => `${name} (unsaved)`),
  );

  const exported = join(folder, 'comparison.html');
  await app.answer({ path: exported });
  await app.menu('export');
  await app.page.getByRole('button', { name: 'Save…' }).click();
  await app.page.getByText(`Saved as ${exported}`).waitFor();
  expect(readFileSync(exported, 'utf8').replace(/<[^>]*>/g, '')).toContain(compared);
  await app.page.keyboard.press('Escape');

  // The first trace keeps its own text, although the file has been edited since.
  await app.showTab(tabs[0]);
  await way.showLine();
  expect(await codeOf(app)).toContain('local[] = {1, 1}');
  await app.save(join(folder, 'before.clgauge'));
  await app.showTab(tabs[2]);
  await app.answer({ button: 'Keep for next time' });
  await closeWindow(app);
  expect(await app.exited).toBe(0);

  const next = await start({ profile });
  await eventually(() => next.title()).toContain('Trace of sketch');
  await next.show('Compare');
  await eventually(() => answerOf(next)).toBe(compared);
  expect(await next.tabs()).toEqual(['before', tabs[1], 'Trace of sketch (unsaved)']);
  await next.showTab(tabs[1]);
  expect(await answerOf(next)).toBe(tuned);
  expect(await panelOf(next)).not.toContain('Its trace is not open');
  await next.showTab('before');
  expect(await answerOf(next)).toBe(before);
});
