import { expect, test } from 'vitest';
import { decisionOf } from './decision';

/** Each time is in microseconds, with the half-width of its interval. */
function decide(times, best, tracedLocal) {
  const configurations = Object.keys(times).map((variant) => ({
    ...{ variant, local: variant === 'NULL' ? null : [Number(variant)], defines: {}, fate: 'finalist' },
  }));
  const results = Object.entries(times).map(([variant, [us, spread]]) => ({
    ...{ experiment: 'kernel', metric: 'total', variant, conditions: {} },
    ...{ medianNs: us * 1e3, ciLowNs: (us - spread) * 1e3, ciHighNs: (us + spread) * 1e3 },
  }));
  const workbench = { configurations, tracedLocal, best: { baseline: 'NULL', ...best } };
  const { verdict, advised } = decisionOf({ results, workbench }, workbench);
  return [verdict, advised.variant];
}

test('the advice is against the size that the program gives, and not the driver’s choice', () => {
  const nothing = { variant: 'NULL', verdict: 'does not help' };
  expect(decide({ NULL: [100, 1], 1: [900, 9] }, nothing, [1])).toEqual(['helps', 'NULL']);
  expect(decide({ NULL: [100, 1], 1: [900, 9] }, nothing)).toEqual(['does not help', 'NULL']);
  const gain = { variant: '64', verdict: 'helps' };
  expect(decide({ NULL: [100, 1], 64: [50, 1] }, gain, [64])).toEqual(['does not help', '64']);
  expect(decide({ NULL: [100, 1], 64: [50, 9], 32: [55, 9] }, gain, [32])).toEqual(['cannot tell', '32']);
  expect(decide({ NULL: [100, 1], 64: [50, 1] }, gain)).toEqual(['helps', '64']);
});
