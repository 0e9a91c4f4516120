import fc from 'fast-check';
import { expect, test } from 'vitest';
import { barLayout, columnScale, lineLayout, lineNear, overflowsOf } from './layout';

const bar = (label, value, interval?) => ({ label, text: '', parts: [{ name: 'host', value }], interval });
const bars = (all, more?) => barLayout({ type: 'bars', unit: 'ns', bars: all, ...more });
const columns = (totals, y?) => ({
  type: 'columns',
  x: { unit: 'count' },
  y: { unit: 'ns', ...y },
  parts: [],
  columns: totals.map((total, at) => ({ from: at, to: at + 1, values: [total] })),
});
const lines = (log, ...series) => ({
  type: 'lines',
  x: { unit: 'count', domain: [0, 10] },
  y: { unit: 'ns', log },
  series: series.map((points, at) => ({ name: `${at}`, colour: 'ink', points })),
});

test('one wide interval runs off the scale, and says where it ends', () => {
  const laid = bars([bar('copy', 2e6, [1.9e6, 2.1e6]), bar('map', 1e6, [0.9e6, 900e6])]);
  expect(laid.x.domain).toEqual([0, 2.5e6]);
  expect(laid.bars[1]).toMatchObject({ whisker: [0.9e6, 2.5e6], runsOff: 'to 900 ms', isCut: false });
});

test('one wild bar is cut short with its parts in proportion, and stays the longest', () => {
  const parts = [30e6, 120e6].map((value) => ({ name: 'host', value }));
  const laid = bars([bar('map', 1e6), bar('copy', 2e6), { ...bar('create-each', 0), parts }]);
  expect(laid.bars.map(({ isCut }) => isCut)).toEqual([false, false, true]);
  expect(laid.bars[2].edges.map(Math.round)).toEqual([0, 0.5e6, 2.5e6]);
});

test('the answer is never cut short: the fastest rate, the largest part of a whole, or one of two', () => {
  const three = [bar('a', 1), bar('b', 2), bar('c', 100)];
  for (const laid of [bars(three, { unit: 'bytes/s' }), bars(three, { keepsLongest: true }), bars(three.slice(1))])
    expect(laid.x.domain[1]).toBe(100);
});

test('bars that fall off evenly are all drawn whole', () => {
  const calls = [1830, 429, 52, 49, 7, 1.3, 0.9, 0.4].map((ms) => bar('', ms * 1e6));
  expect(bars(calls).bars.filter(({ isCut }) => isCut)).toEqual([]);
});

test('whatever the bars, all lie on the scale in their order, and no interval makes hairlines of them', () => {
  const time = fc.double({ min: 1, max: 1e10, noNaN: true });
  fc.assert(
    fc.property(fc.array(fc.tuple(time, time), { minLength: 1 }), (times) => {
      const given = times.sort(([a], [b]) => a - b).map(([value, more]) => bar('', value, [value, value + more]));
      const laid = bars(given);
      const shares = laid.bars.map(({ edges }) => Number((edges[1] / laid.x.domain[1]).toFixed(6)));
      expect(shares).toEqual([...shares].sort((a, b) => a - b));
      expect(shares.at(-1)).toBeLessThanOrEqual(1);
      expect(shares[laid.bars.filter(({ isCut }) => !isCut).length - 1]).toBeGreaterThan(1 / 4);
    }),
    { seed: 1 },
  );
});

test.each([4, 200])('a first frame of 8 s does not flatten %i others, whatever scale was asked for', (count) => {
  const totals = [8e9, ...Array(count).fill(16e6)];
  expect(columnScale(columns(totals)).domain).toEqual([0, 20e6]);
  expect(columnScale(columns(totals, { domain: [0, 8e9] })).domain).toEqual([0, 20e6]);
});

test('a line leaves its scale at a spike or a wide interval, and that place is marked', () => {
  const flat = [1, 2, 3, 4].map((x) => ({ x, y: 100 }));
  const spiked = lineLayout(lines(false, [{ x: 0, y: 8e9 }, ...flat]));
  expect(spiked.y.domain).toEqual([0, 100]);
  expect(overflowsOf(spiked.series[0].points, spiked.y)).toEqual([{ x: 0, value: 8e9, isAbove: true }]);
  const wide = lineLayout(lines(true, [{ x: 0, y: 200, interval: [1, 1e9] }, ...flat]));
  expect(wide.y.domain).toEqual([100, 200]);
  expect(overflowsOf(wide.series[0].points, wide.y, true).map(({ isAbove }) => isAbove)).toEqual([true, false]);
});

test('the line under the pointer is found between its points', () => {
  const line = (from, to) => [
    { x: 0, y: from },
    { x: 10, y: to },
  ];
  const crossing = lines(false, line(0, 100), line(100, 0));
  expect([0.2, 0.8].map((across) => lineNear(crossing, across, 0.25).name)).toEqual(['0', '1']);
});
