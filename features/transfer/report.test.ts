import { expect, test } from 'vitest';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { report } from './report';

test('a single size is drawn as bars, of time and of bandwidth', () => {
  const results = [
    makeResult('transfer copy to-device', 2 ** 20, 2 ** 20),
    makeResult('transfer map to-device', 2 ** 20, 2 ** 19),
  ];
  const blocks = report.experiment.blocks(makeSession({ results }), { output: 'window' });
  const [time, rate] = blocks.filter(({ kind }) => kind === 'chart');
  expect([time.title, rate.title]).toEqual(['Time at 1 MiB', 'Bandwidth at 1 MiB']);
  expect(time.pickers).toHaveLength(1);
  expect(rate.charts[0].bars).toMatchObject([
    { label: 'map', text: '2 GB/s', parts: [{ value: 2e9 }] },
    { label: 'copy', text: '1 GB/s', parts: [{ value: 1e9 }] },
  ]);
});
