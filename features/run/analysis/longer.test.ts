import { expect, test } from 'vitest';
import { prose } from '~/core/report/blocks';
import { withRerun } from '~/core/results/verdict-text';
import { makeSession } from '~/e2e/support/sessions';
import { longerSettings, nextEffort, withLongerSlots } from './longer';

const session = makeSession();

test('a longer run keeps what was measured, has only what was in doubt, and grows up to a limit', () => {
  const settings = { ...session.settings, experiments: ['alloc', 'frame'], cpus: '4-7', kernel: { source: 'k' } };
  const once = longerSettings(settings, ['alloc', 'launch'], 2);
  expect(once).toEqual({ ...settings, experiments: ['alloc'], device: '2', quick: false, effort: 4, kernel: null });
  expect(longerSettings(settings, ['frame'], 0).kernel).toEqual(settings.kernel);
  const twice = longerSettings(once, ['alloc'], 2);
  expect([twice.effort, nextEffort(twice)]).toEqual([16, null]);
});

test('a button takes the place of the words on how to find out', () => {
  const blocks = [...prose('It helps.'), ...prose(withRerun('Cannot tell.', session, true))];
  expect(withLongerSlots(blocks, session)).toMatchObject([
    { lines: ['It helps.'] },
    { lines: ['Cannot tell.'] },
    { kind: 'slot', name: 'longer' },
  ]);
});
