import { expect, test } from 'vitest';
import { formatRough } from '~/core/units/rough';
import { expectedTime, RunForecast } from './expected-time';

const S = 1e9;
const stage = (experiment, bytes, more = {}) => ({
  ...{ label: `${experiment} ${bytes}`, experiment, kind: 'repeated', bytes, effort: 'quick', cells: 4 },
  ...{ plannedNs: S, limitNs: 20 * S, setBy: 'least', ...more },
});
const PLAN = [stage('alloc', 1), stage('alloc', 2), stage('frame', 2)];
const at = ({ label }, seconds) => ({ label, fraction: 0, elapsedNs: seconds * S });

/** A run in which opening takes the first of these times, and each stage the next. */
function timesAfter(stages, seconds, times = []) {
  const forecast = new RunForecast(stages, times);
  let now = 0;
  stages.forEach((each, index) => forecast.follow(at(each, (now += seconds[index]))));
  forecast.endStage((now + seconds.at(-1)) * S);
  return forecast.times;
}

test('a run is expected to take what its plan says, and later what it took', () => {
  expect(expectedTime(PLAN, [])).toEqual({ ns: 3 * S, isTried: false });
  const times = timesAfter(PLAN, [1, 2, 3, 4]);
  expect(expectedTime(PLAN, times)).toEqual({ ns: 10 * S, isTried: true });
  expect(expectedTime([{ ...PLAN[2], cells: 1 }], times).ns).toBe(2 * S);
  expect(expectedTime(PLAN, timesAfter(PLAN, [1, 2, 3, 14], times)).ns).toBe(15 * S);
});

test('the wait for a password is not learnt', () => {
  const forecast = new RunForecast(PLAN, [], true);
  forecast.follow(at(PLAN[0], 60));
  expect(expectedTime(PLAN, forecast.times).ns).toBe(3 * S);
});

test('an untried stage is corrected by the nearest of its kind, within its time limit', () => {
  const sized = (bytes, plannedNs) => stage('alloc', bytes, { setBy: 'size', plannedNs });
  const times = timesAfter([stage('alloc', 1), sized(1000, S)], [0, 1.5, 3]);
  expect(expectedTime([stage('alloc', 2, { plannedNs: 2 * S })], times)).toEqual({ ns: 2.5 * S, isTried: false });
  expect(expectedTime([stage('alloc', 2, { plannedNs: S / 2 })], times).ns).toBe(0.75 * S);
  expect(expectedTime([sized(4000, 4 * S)], times).ns).toBe(12 * S);
  expect(expectedTime([sized(16_000, 16 * S)], times).ns).toBe(20 * S);
  expect(expectedTime([stage('dvfs', 4, { setBy: 'design', plannedNs: 120 * S })], times).ns).toBe(120 * S);
});

test('the outlook follows the run, and its bar never goes back', () => {
  const forecast = new RunForecast(PLAN, []);
  const opening = { label: 'opening the device', fraction: 0 };
  expect(forecast.follow(opening)).toBe(opening);
  expect(forecast.follow(at(PLAN[0], 1))).toMatchObject({
    fraction: 0.25,
    outlook: {
      ahead: [
        { experiment: 'alloc', ns: 2 * S },
        { experiment: 'frame', ns: S },
      ],
    },
  });
  const late = forecast.follow(at(PLAN[0], 9));
  expect(late.outlook.ahead[0].ns).toBe(S);
  const next = forecast.follow(at(PLAN[1], 9));
  expect(next.outlook.ahead.map(({ ns }) => ns)).toEqual([8 * S, 8 * S]);
  expect(next.fraction).toBe(late.fraction);
});

test.each([
  [0, '1 s'],
  [8.4, '8 s'],
  [43, '45 s'],
  [59, '1 min'],
  [100, '1 min 30 s'],
  [400, '7 min'],
  [4100, '1 h 10 min'],
])('%d s is worded as %s', (seconds, text) => expect(formatRough(seconds * S)).toBe(text));
