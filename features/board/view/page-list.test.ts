import { expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { pagesFor } from './page-list';

const pagesOf = async (name) => pagesFor((await readSession(`outputs/snapshots/sessions/${name}.clgauge`)).session);

test('a tab has only the pages that it can fill', async () => {
  expect(pagesFor(null)).toEqual(['live']);
  expect(await pagesOf('run-governors')).toEqual(expect.arrayContaining(['session', 'comparison']));
  expect(await pagesOf('run-mali')).not.toContain('comparison');
  expect((await pagesOf('trace-map')).filter((page) => page !== 'session')).toEqual(['live']);
});
