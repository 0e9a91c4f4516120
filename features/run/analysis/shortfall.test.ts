import { expect, test } from 'vitest';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { shortfallOf } from './shortfall';

test('a stopped run names the experiments that it did not reach', () => {
  const session = makeSession({ results: [makeResult('alloc default total', 4096, 1e3)] });
  const ended = (status, ...experiments) => shortfallOf({ ...session, status, settings: { experiments } });
  expect(ended('stopped', 'alloc', 'image', 'launch')).toBe('The run was stopped before image and launch.');
  expect(ended('stopped', 'alloc')).toBe('The run was stopped before its end.');
  expect(ended('complete', 'alloc')).toBeNull();
});
