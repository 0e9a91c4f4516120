// What some rules say of a made-up trace, with nothing measured.
import { expect } from 'vitest';
import { advise } from '~/features/advice/analysis/advise';
import { RULES } from '~/features/advice/analysis/list';
import { findPatterns } from '~/features/advice/analysis/patterns';
import { makeSession } from './sessions';
import { makeTrace } from './traces';

/** `more` replaces keys of the session. */
export function judged(names: string[], program, { header = {}, clocks = [], ...more } = {}) {
  const { trace, data } = makeTrace(program.build(header));
  const rules = RULES.filter(({ name }) => names.includes(name));
  const session = makeSession({ trace, ...more });
  const { patterns, failures, benchmarkIds } = findPatterns(data, session, rules, clocks);
  expect(failures).toEqual({});
  const advice = { patterns, failures, benchmarkIds, benchmarks: [], cpus: null, unmeasured: null, durationNs: 0 };
  const { findings, checked } = advise({ ...session, advice }, rules);
  const [finding] = findings;
  return {
    ...{ trace, findings, finding, checked, rules: findings.map(({ rule }) => rule) },
    said: finding && [finding.verdict, ...finding.evidence.map(({ text }) => text)].join(' '),
    apis: finding?.evidence.flatMap(({ call }) => (call === undefined ? [] : trace.apis[data.calls.api[call]])),
  };
}
