import { join } from 'node:path';
import { expect, test } from 'vitest';
import { tracedCase } from '../cases/support';
import { answerOf, eventually, start } from './support';

test('the window mends the frames of an older file, and offers both readings of a nested loop', async () => {
  const { file } = await tracedCase('nested.c', ['fixed', 8]);
  const app = await start();
  await app.open(join(__dirname, '../cases/opencv-first-run.clgauge'));
  await eventually(() => answerOf(app)).toMatch(/300 frames/);
  await app.open(file);
  await eventually(() => answerOf(app)).toMatch(/\b8 frames/);
  await app.show('Tables');
  const picker = app.page.getByLabel('The frame’s loop');
  await picker.selectOption('inner');
  await eventually(() => answerOf(app)).toMatch(/1,600 frames/);
  expect(await picker.innerText()).toMatch(/The outer loop: 8 frames/);
});
