import { expect, test } from 'vitest';
import { rankingBlocks } from '../report/ranking';
import { longerSweep, withoutFrame } from './next-sweep';

const row = (size, fate, medianNs) => ({
  variant: `${size}`,
  local: [size],
  defines: {},
  fate,
  reason: null,
  medianNs,
});
const workbench = {
  global: [64],
  configurations: [row(4, 'dropped', 5), row(8, 'finalist', 11), row(16, 'finalist', 10)],
  best: { variant: '8', baseline: '16' },
};

test('Measure longer takes the finalists, and more time at each press', () => {
  const once = longerSweep({ source: '' }, workbench);
  expect(once).toEqual({ source: '', local: '16,8', longer: 1 });
  expect(longerSweep(once, workbench).longer).toBe(2);
  expect(longerSweep({ source: '', local: 'TX', exhaustive: true }, workbench)).toMatchObject({
    local: 'TX',
    longer: 2,
  });
});

test('the winner is the first row, even where a rough time is shorter', () => {
  const [table] = rankingBlocks({ kind: 'sweep', results: [], workbench }, workbench, { output: 'window' });
  expect([...new Set(JSON.stringify(table.rows).match(/"(4|8|16)"/g))]).toEqual(['"8"', '"16"', '"4"']);
});

test('without its frame a captured kernel keeps its sizes, its numbers and both sets of options', () => {
  const captured = { buildOptions: '-D A', global: [64, 8], local: [8, 1], args: ['0=4KiB'] };
  expect(withoutFrame({ source: '', buildOptions: '-D B', traced: { call: 3, captured } })).toEqual({
    ...{ source: '', global: '64x8', alsoLocal: '8x1', args: ['0=4KiB'] },
    ...{ buildOptions: '-D A -D B', traced: { call: 3, local: [8, 1] } },
  });
});
