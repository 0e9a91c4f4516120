import { expect, test } from 'vitest';
import { makeResult, makeSession } from '~/e2e/support/sessions';
import { dvfsAnswer, dvfsVerdict } from '.';
import { underMode, comparisonAnswer, energyAnswer } from '~/features/governor/analysis';

const dvfs = (key, ms, more) => makeResult(`dvfs ${key}`, 4, ms * 1e6, more);
const fromIdle = (ramp) => [dvfs('from-idle early', 4), dvfs('from-idle settled', 1), ramp];
const sustained = (lateMs, more) => [
  dvfs('sustained best', 1),
  dvfs('sustained late', lateMs, { conditions: { sustainNs: 3e9 }, ...more }),
];
const verdictOf = (...results) => dvfsVerdict(makeSession({ results: results.flat() }));

test('a ramp needs an interval above zero', () => {
  expect(verdictOf(fromIdle(dvfs('from-idle ramp', 120)), sustained(1.1))).toEqual({
    verdict: 'ramping',
    reason:
      'The clock is ramping: after idle a launch is 4× slower, and needs 120 ms of work to settle at 1 ms; ' +
      'launches keep their speed through 3 s of full load.',
  });
  expect(verdictOf(fromIdle(dvfs('from-idle ramp', 120, { ciLowNs: 0 }))).verdict).toBe('steady');
  const tooFew = fromIdle(dvfs('from-idle ramp', 120, { ciLowNs: null, ciHighNs: null }));
  expect(verdictOf(tooFew)).toBeNull();
  expect(dvfsAnswer(makeSession({ results: tooFew }))).toContain('no verdict');
});

test('throttling is told from timing alone or from the board, and outranks a ramp', () => {
  expect(verdictOf(fromIdle(dvfs('from-idle ramp', 120)), sustained(1.3)).reason).toMatch(
    /throttling.*1\.3× slower.*after idle/,
  );
  expect(verdictOf(sustained(1, { marks: ['throttled'] })).verdict).toBe('throttling');
  expect(verdictOf(sustained(1))).toBeNull();
  expect(verdictOf(sustained(2)).reason).toContain('a ramp was not looked for');
});

test('a frame rate that never wakes the clock is pointed out', () => {
  const paced = dvfs('paced settled', 4, { conditions: { periodNs: 16.7e6 } });
  expect(verdictOf(fromIdle(dvfs('from-idle ramp', 120)), paced).reason).toContain(
    'at 60 frames a second one takes 4 ms, 4× slower',
  );
});

function comparing(more) {
  const session = makeSession(more);
  return { ...session, settings: { ...session.settings, governor: 'compare' } };
}

function comparison(variant, savingMs, lowMs, highMs) {
  const [savingNs, ciLowNs, ciHighNs] = [savingMs, lowMs, highMs].map((ms) => ms && ms * 1e6);
  const key = { experiment: 'frame', variant, metric: 'total', bytes: 2 ** 20 };
  return { ...key, presentNs: 10e6, performanceNs: 10e6 - savingNs, savingNs, ciLowNs, ciHighNs, rounds: 6 };
}

test.each([
  [[4, 3, 5], 'which saves 4 ms (40%), with an interval of 3 ms to 5 ms.'],
  [[-2, -3, -1], 'Performance does not help: it adds 1 ms to 3 ms.'],
  [[0.1, -1, 0.2], 'Performance does not help: it may add 1 ms or save 200 µs.'],
  [[1, -1, 2], 'Cannot tell whether performance helps: it may add 1 ms or save 2 ms. To find out'],
  [[1, -1, 25.3], 'it may add 1 ms or save 10 ms.'],
  [[4, 3, 25.3], 'with an interval of 3 ms to 10 ms.'],
  [[4, null, null], 'Cannot tell whether performance helps: there were too few rounds.'],
])('a comparison of %j speaks of the ordinary frame, and not of the luckiest', (figures, ending) => {
  const answer = comparisonAnswer(
    comparing({ comparisons: [comparison('map', 9, 8, 9.5), comparison('copy', ...figures)] }),
  );
  expect(answer).toMatch(/^Frame copy at 1 MiB takes 10 ms under the present governors/);
  expect(answer).toContain(ending);
});

test('each side of a comparison is a session of its own', () => {
  const results = ['present', 'performance'].map((governor) =>
    makeResult('frame copy total', 64, 1, { conditions: { governor } }),
  );
  expect(underMode(comparing({ results }), 'performance').results).toEqual([results[1]]);
  expect(underMode(makeSession({ results }), 'present').results).toEqual(results);
});

test('energy from a meter that hardly moves comes with a warning', () => {
  const side = (governor, joules, stale) => ({
    ...{ variant: 'copy', bytes: 64, governor, meter: 'BAT0', periodNs: 2e7, watts: joules * 50, rounds: 6, stale },
    ...{ joulesPerFrame: joules, ciLowJoules: joules * 0.99, ciHighJoules: joules * 1.01 },
  });
  const answer = (stale) =>
    energyAnswer(comparing({ energy: [side('present', 0.06, stale), side('performance', 0.09, stale)] }));
  expect(answer(false)).toBe(
    'A copy frame takes 60 mJ under the present governors and 90 mJ under performance, by the meter BAT0.',
  );
  expect(answer(true)).toContain('may be too slow');
});
