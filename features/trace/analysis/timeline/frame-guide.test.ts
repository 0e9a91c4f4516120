import { expect, test } from 'vitest';
import { FRAME_COLUMNS } from '~/core/session/trace/tables';
import { flaggedBeside, frameGuide } from './frame-guide';

function guideOf(lengthsNs, { budgetNs = null, ...more } = {}) {
  const frames = Object.fromEntries(
    Object.keys(FRAME_COLUMNS).map((name) => [name, new Float64Array(lengthsNs.length)]),
  );
  lengthsNs.forEach((ns, row) => (frames.endNs[row] = (frames.startNs[row] = frames.endNs[row - 1] ?? 0) + ns));
  const guide = frameGuide(frames, { loop: 'found', medianNs: 100, busyNs: 100, periodNs: null, ...more }, budgetNs);
  const typical = guide && [
    frames.startNs.indexOf(guide.outline.typical.fromNs),
    frames.endNs.indexOf(guide.outline.typical.toNs),
  ];
  return { guide, frames, typical };
}

const LENGTHS = [100, 100, 100, 400, 100, 98, 101, 102, 90, 300, 100, 100];

test('the typical frames are the three in a row nearest the median that no capture has slowed', () => {
  expect(guideOf(LENGTHS).typical).toEqual([0, 2]);
  expect(guideOf(LENGTHS, { disturbed: [{ first: 1, end: 2 }] }).typical).toEqual([4, 6]);
  expect(guideOf([100, 120]).typical).toEqual([0, 1]);
  expect(guideOf([100], { loop: 'none' }).guide).toBeNull();
});

test('frames are late against a budget, and else only outliers are flagged', () => {
  const flagged = (...given) => {
    const { guide } = guideOf(...given);
    return [guide.outline.flagged.why, ...guide.flagged];
  };
  expect(flagged(LENGTHS, { budgetNs: 101 })).toEqual(['budget', 3, 7, 9]);
  expect(flagged(LENGTHS)).toEqual(['outlier', 3, 9]);
  expect(flagged(LENGTHS, { disturbed: [{ first: 3, end: 4 }] })).toEqual(['outlier', 9]);
  expect(flagged([...Array(20).fill(100), 102])).toEqual(['outlier']);
});

test('the next and the previous late frame go round, and never stay on the same one', () => {
  const { guide, frames } = guideOf(LENGTHS);
  const beside = (row, step) => flaggedBeside(guide, frames, frames.startNs[row], step);
  expect([beside(0, 1), beside(3, 1), beside(9, 1)]).toEqual([3, 9, 3]);
  expect([beside(11, -1), beside(9, -1), beside(3, -1)]).toEqual([9, 3, 9]);
  expect(flaggedBeside(guideOf([100, 100]).guide, frames, 0, 1)).toBe(-1);
});
