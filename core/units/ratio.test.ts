import fc from 'fast-check';
import { expect, test } from 'vitest';
import { formatSpeed, formatSpeedRange, speedAgainst } from './ratio';

test('a ratio of times reads as so many times faster or slower', () => {
  expect([0.065, 0.5, 0.95, 1.001, 1.3, 2.34, 61.2].map(formatSpeed)).toEqual([
    '15× faster',
    '2× faster',
    '1.05× faster',
    'as fast',
    '1.3× slower',
    '2.3× slower',
    '61× slower',
  ]);
  expect([0.25, 1].map((ratio) => speedAgainst(ratio, 'copy'))).toEqual(['4× faster than copy', 'as fast as copy']);
});

test('an interval names its direction once, unless it has two', () => {
  expect(formatSpeedRange(1 / 18, 1 / 12)).toBe('12× to 18× faster');
  expect(formatSpeedRange(1.2, 1.5)).toBe('1.2× to 1.5× slower');
  expect(formatSpeedRange(1 / 1.1, 1.3)).toBe('1.1× faster to 1.3× slower');
  expect(formatSpeedRange(1, 1.3)).toBe('1× to 1.3× slower');
});

test('no factor is ever under 1', () => {
  const ratio = fc.double({ min: 1e-6, max: 1e6, noNaN: true });
  fc.assert(
    fc.property(ratio, ratio, (a, b) => void expect(`${formatSpeed(a)} ${formatSpeedRange(a, b)}`).not.toMatch(/\b0\./)),
    { seed: 1 },
  );
});
