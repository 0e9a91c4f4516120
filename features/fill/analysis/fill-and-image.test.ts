import { expect, test } from 'vitest';
import { fillAnswer } from '.';
import { shareNote, bestBandwidthCell } from './fill-and-image';
import { imageAnswer, localAnswer } from '~/features/image/analysis';

/** Each cell is "variant", or "variant local", with its median in µs and its interval's half-width or null. */
function sessionOf(experiment, cells: Record<string, [number, number | null]>) {
  const entries = Object.entries(cells).map(([name, [us, spreadUs]]) => {
    const [variant, local] = name.split(' ');
    const key = { experiment, variant, bytes: 1e6 };
    const [ciLowNs, ciHighNs] = [-1, 1].map((sign) => (spreadUs === null ? null : (us + sign * spreadUs) * 1e3));
    const conditions = { frame: '1000x1000', ...(local && { local }) };
    return {
      result: { ...key, metric: 'total', conditions, medianNs: us * 1e3, ciLowNs, ciHighNs },
      kernel: { ...key, local: local ?? null, movedBytes: experiment === 'image' ? 2e6 : 1e6 },
    };
  });
  return {
    settings: { quick: false },
    experiments: [],
    results: entries.map((e) => e.result),
    kernels: entries.map((e) => e.kernel),
  };
}

const RERUN = '. To find out, run it again on a quieter machine';

test.each([
  [
    { 'row-loop': [400, 5], 'fill-buffer': [100, 5] },
    '100 µs (10 GB/s) with fill-buffer, the fastest of 2 ways; row-loop takes 400 µs, 4× slower',
  ],
  [{ 'row-loop': [100, 5], 'fill-buffer': [800, 5] }, '100 µs (10 GB/s) with row-loop, the fastest of 2 ways'],
  [
    { 'row-loop': [108, 5], element: [100, 5], vstore16: [300, 5] },
    '100 µs (10 GB/s) with element; cannot tell whether element beats row-loop (108 µs)' + RERUN,
  ],
  [{ 'row-loop': [101, 0.5], element: [100, 0.5] }, '100 µs (10 GB/s) with element, about as fast as row-loop'],
  [
    { 'row-loop': [900, null], element: [100, 5] },
    '100 µs (10 GB/s) with element; cannot tell whether element beats row-loop (900 µs) from so few rounds' + RERUN,
  ],
  [
    { 'row-loop': [900, 5], element: [100, null] },
    '100 µs (10 GB/s) with element; cannot tell whether element beats row-loop (900 µs) from so few rounds' + RERUN,
  ],
])('only the intervals name the best fill: %j', (cells, ending) => {
  expect(fillAnswer(sessionOf('fill', cells))).toBe(`Filling 1000×1000 ints takes ${ending}.`);
});

test('a local size with the lowest median does not lead unless its interval clears that of NULL', () => {
  const session = sessionOf('image', { 'r-1 NULL': [100, 6], 'r-1 8x8': [90, 6], 'r-4 NULL': [200, 5] });
  expect(imageAnswer(session)).toContain('100 µs (20 GB/s) with r-1, the fastest of 2 ways.');
  expect(localAnswer(session)).toBe(`Of the local sizes tried: for r-1, cannot tell (one may save 22%)${RERUN}.`);
  const level = sessionOf('image', { 'r-1 NULL': [100, 1], 'r-1 8x8': [100, 1] });
  expect(localAnswer(level)).toBe('Of the local sizes tried: for r-1, none helps.');
});

test('local sizes that beat NULL are named together where they cannot be told apart', () => {
  const session = sessionOf('image', {
    'r-1 NULL': [100, 2],
    'r-1 8x8': [52, 2],
    'r-1 16x4': [50, 2],
    'r-1 64x1': [80, 2],
    'r-4 NULL': [200, null],
    'r-4 8x8': [150, null],
  });
  expect(imageAnswer(session)).toContain('with r-1 at 16x4; r-1 at NULL takes 100 µs, 2× slower');
  expect(localAnswer(session)).toBe(
    `Of the local sizes tried: for r-1, 16x4 or 8x8 saves up to 50%; for r-4, cannot tell (too few rounds)${RERUN}.`,
  );
  expect(shareNote(bestBandwidthCell(session))).toContain('40 GB/s, by image r-1 at 16x4');
});

test('a session without these experiments has no answer', () => {
  const session = sessionOf('fill', {});
  expect([fillAnswer(session), imageAnswer(session), localAnswer(session)]).toEqual([null, null, null]);
});
