import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { listsBoard, pagesFor } from './page-list';

const sessionOf = async (name) => (await readSession(`outputs/snapshots/sessions/${name}.clgauge`)).session;
const pagesOf = async (name) => pagesFor(await sessionOf(name));

test('a tab has only the pages that it can fill', async () => {
  expect(pagesFor(null)).toEqual(['live']);
  expect(await pagesOf('run-governors')).toEqual(expect.arrayContaining(['session', 'comparison']));
  expect(await pagesOf('run-mali')).not.toContain('comparison');
  expect(await pagesOf('trace-map')).toEqual(['live']);
});

test('a session lists Board only if it or the live machine has something to show', async () => {
  const [silent, mali] = [await sessionOf('trace-map'), await sessionOf('run-mali')];
  expect(listsBoard(silent, silent.board)).toBe(false);
  expect(listsBoard(silent, null)).toBe(false);
  expect(listsBoard(silent, mali.board)).toBe(true);
  expect(listsBoard(mali, silent.board)).toBe(true);
  expect(listsBoard(null, silent.board)).toBe(true);
});
