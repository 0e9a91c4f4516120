import { expect, test } from 'vitest';
import { isConclusive, score } from './advice-score.mjs';

const PAIR = { name: 'pair', rule: 'map', source: '' };
const nine = (ns) => Array(9).fill(ns);
const times = (fixed) => ({ slow: nine(100), again: nine(100), fixed });

/** The traced frame is twice the real one, which must not matter. */
function saying(share, more = {}) {
  const finding = { rule: 'map', savingKind: 'estimate', savingNsPerFrame: 200 * share, ...more };
  return { frameNs: 200, checked: [], findings: share > 0 ? [finding] : [] };
}

test.each([
  [nine(50), [0.6], 'within'],
  [[5, 500, ...nine(50).slice(2)], [0.5, 0.9, 0.45], 'within'],
  [nine(50), [0.63], 'outside'],
  [nine(50), [0], 'missed'],
  [nine(110), [0], 'no gain'],
  [nine(99), [0, 0, 0.1], 'false promise'],
  [[50, 60, 70, 75, 80, 85, 90, 95, 99], [0.2], 'inconclusive'],
  [[50, 60, 70, 75, 80, 85, 90, 95, 99], [0.6], 'outside'],
  [[50, 60, 70, 75, 80, 85, 90, 95, 99], [0], 'missed'],
  [[90, 95, 99, 99, 99, 99, 99, 105, 110], [0], 'inconclusive'],
  [[90, 95, 99, 99, 99, 99, 99, 105, 110], [0.3], 'false promise'],
  [[90, 90, 95, 100, 100, 100, 105, 110, 110], [0.12], 'false promise'],
  [[90, 90, 95, 100, 100, 100, 105, 110, 110], [0.08], 'inconclusive'],
])('fixed frames of %j and predictions of %j are judged %s', (fixed, shares, outcome) => {
  const said = { slow: shares.map((share) => saying(share)), fixed: [saying(0)] };
  expect(score(PAIR, times(fixed), said)).toMatchObject({ outcome, shares, firesOnFixed: false });
});

test('a second figure is judged in place of the first, and firing on the fixed program is seen', () => {
  const said = { slow: [saying(0.5, { alternative: { saving: null } })], fixed: [saying(0.1)] };
  expect(score({ ...PAIR, figure: 'alternative' }, times(nine(105)), said)).toMatchObject({
    outcome: 'no gain',
    firesOnFixed: true,
  });
});

test('a rule that was not measured has shown nothing, whatever the fix gains', () => {
  const scored = (fixedNs, unjudged) => {
    const slow = [{ ...saying(0), checked: [{ rule: 'map', reason: '', unjudged }] }];
    return score(PAIR, times(nine(fixedNs)), { slow, fixed: [] });
  };
  const noSecondFigure = score({ ...PAIR, figure: 'alternative' }, times(nine(105)), {
    slow: [saying(0.5)],
    fixed: [],
  });
  const results = [scored(110, true), scored(50, true), noSecondFigure, scored(110, false)];
  expect(results.map(({ outcome }) => outcome)).toEqual(['unmeasured', 'unmeasured', 'unmeasured', 'no gain']);
  expect(results.map(isConclusive)).toEqual([false, false, false, true]);
});

test('a bound is no promise, and can only be too low', () => {
  const outcome = (fixedNs, share) => {
    const said = { slow: [saying(share, { savingKind: 'bound' })], fixed: [] };
    return score({ ...PAIR, figure: 'bound' }, times(nine(fixedNs)), said).outcome;
  };
  expect([outcome(50, 0), outcome(200, 0.4), outcome(50, 0.4)]).toEqual(['no bound', 'bound holds', 'bound too low']);
});

test('a bound in place of an estimate has no error, and falls short where the fix pays', () => {
  const scored = (fixedNs, share) =>
    score(PAIR, times(nine(fixedNs)), { slow: [saying(share, { savingKind: 'bound' })], fixed: [] });
  expect(scored(50, 0.6)).toMatchObject({ outcome: 'only a bound', isBound: true, error: null });
  expect([scored(50, 0.4).outcome, scored(110, 0.4).outcome]).toEqual(['bound too low', 'bound holds']);
});
