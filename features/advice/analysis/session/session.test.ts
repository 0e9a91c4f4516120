import { expect, test } from 'vitest';
import { makeDevice, makeResult, makeSession } from '~/e2e/support/sessions';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { advise } from '../advise';
import { findPatterns } from '../patterns';
import { RULES } from '../list';
import { unsaidWarnings } from './restated';

const NAMES = ['leak', 'slow-clock', 'throttled', 'capped', 'little-core', 'bad-timestamps', 'cpu-device'];
const SESSION_RULES = RULES.filter(({ name }) => NAMES.includes(name));
const domain = (id, kind) => ({
  ...{ id, kind, label: id, cpus: [], governor: 'simple_ondemand', governors: null, source: 'devfreq', reasons: {} },
  ...{ currentHz: 2e8, minHz: 2e8, maxHz: 8e8, stepsHz: [2e8, 4e8, 8e8], load: null, timeAtSteps: null },
});
const BOARD = {
  ...makeSession().board,
  domains: [domain('GPU', 'gpu'), domain('Memory', 'memory'), domain('Encoder', 'other')],
  coreKinds: [
    [4, 5],
    [0, 1, 2, 3],
  ],
};
const STUCK = { code: 'lowest-clock', message: 'GPU stayed at the lowest clock step. Compare governors (so) to see.' };

/** A second of frames. `kernelNs`, `core` and `readings` are given the time. */
function traced({ kernelNs = () => 8e6, hostNs = 2e6, core = () => 4, readings = () => [], each = () => {}, ...more }) {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur');
  while (program.nowNs < 1e9) {
    each(program);
    program.launch(kernel, kernelNs(program.nowNs));
    program.finish();
    program.host(hostNs);
  }
  const { trace, data } = makeTrace(program.build(more.header));
  data.calls.core.set(Array.from(data.calls.startNs, core));
  const clocks = Array.from({ length: 10 }, (_, at) => (at + 0.5) * 1e8).flatMap((timeNs) =>
    readings(timeNs).map(([source, quantity, value]) => ({ timeNs, source, quantity, value })),
  );
  const session = makeSession({ trace, board: BOARD, ...more });
  const { patterns, failures, benchmarkIds } = findPatterns(data, session, SESSION_RULES, clocks);
  session.advice = { patterns, failures, benchmarkIds, benchmarks: [], unmeasured: null, durationNs: 0 };
  return advise(session, SESSION_RULES);
}

const texts = ({ evidence }) => evidence.map(({ text }) => text).join(' ');

test('a sound trace has no findings', () => {
  expect(traced({ readings: () => [['GPU', 'hz', 8e8]] })).toMatchObject({ findings: [], checked: [] });
});

test('clocks at their lowest step are flagged once, and only under load', () => {
  const readings = () => BOARD.domains.map(({ id }) => [id, 'hz', 2e8]);
  const { findings } = traced({ readings, warnings: [STUCK] });
  expect(findings).toMatchObject([{ rule: 'slow-clock', next: { to: 'governor-comparison' } }]);
  expect(texts(findings[0])).toMatch(/^GPU stayed at 200 MHz of 800 MHz [^.]*\. Memory stayed [^.]*\.$/);
  expect(unsaidWarnings(makeSession({ warnings: [STUCK] }), findings)).toEqual([]);
  expect(traced({ readings, kernelNs: () => 1e5 }).findings).toEqual([]);
});

test('a late rise counts only if the frames follow it', () => {
  const readings = (ns) => [['GPU', 'hz', ns < 3e8 ? 2e8 : 8e8]];
  const [finding] = traced({ readings, kernelNs: (ns) => (ns < 3e8 ? 18e6 : 8e6) }).findings;
  expect(texts(finding)).toMatch(/from 200 MHz .* took 20 ms before that, and 10 ms after/);
  expect(finding.evidence[0].span.endNs).toBe(3.5e8);
  expect(traced({ readings }).findings).toEqual([]);
});

test('a comparison gives the saving, or says that there is none', () => {
  const compared = (savingNs, ciLowNs, ciHighNs = 5e6, warnings = [STUCK]) => {
    const cell = { experiment: 'frame', variant: 'copy', metric: 'total', bytes: 4096, rounds: 6, presentNs: 9e6 };
    const session = makeSession({
      settings: { ...makeSession().settings, governor: 'compare' },
      warnings,
      results: [makeResult('frame copy total', 4096, 9e6, { conditions: { governor: 'present' } })],
      comparisons: [{ ...cell, performanceNs: 9e6 - savingNs, savingNs, ciLowNs, ciHighNs }],
    });
    return advise(session, SESSION_RULES);
  };
  expect(compared(4e6, 3e6).findings).toMatchObject([{ savingNsPerFrame: 4e6, savingRangeNs: [3e6, 5e6] }]);
  expect(compared(4e6, -1e6, 5e6, [])).toMatchObject({
    findings: [],
    checked: [{ rule: 'slow-clock', unjudged: true }],
  });
  expect(compared(1e5, 5e4, 2e5).checked).toEqual([
    { rule: 'slow-clock', reason: expect.stringContaining('does not help') },
  ]);
  expect(texts(compared(4e6, -1e6, 20e6).findings[0])).toMatch(/Cannot tell .* may add 1 ms or save 9 ms/);
  expect(compared(4e6, null).findings[0]).not.toHaveProperty('savingKind');
});

test('throttling is placed in a trace, and told from the marks of a run', () => {
  const readings = (ns) => [['board', 'throttled', Number(ns > 5e8)]];
  const { findings } = traced({ readings, kernelNs: (ns) => (ns > 5e8 ? 18e6 : 8e6) });
  expect(findings.map(texts)).toEqual([expect.stringMatching(/50% of .* 10 ms before it began, and 20 ms while/)]);
  const results = [makeResult('alloc default total', 4096, 1e3, { marks: ['throttled'] })];
  expect(advise(makeSession({ results }), SESSION_RULES).findings).toMatchObject([{ rule: 'throttled' }]);
});

test('little cores are named unless the trace shows that they cost nothing', () => {
  expect(traced({ core: () => 1 }).findings[0].verdict).toContain('taskset -c 4,5');
  expect(traced({ core: () => 1, board: { ...BOARD, coreKinds: [] } }).findings).toEqual([]);
  expect(traced({ core: () => -1 }).findings).toEqual([]);
  expect(traced({ core: () => 1, hostNs: 0 }).checked).toMatchObject([{ rule: 'little-core' }]);
  expect(traced({ core: (ns) => (ns < 7e8 ? 1 : 4) }).checked).toMatchObject([
    { unjudged: true, reason: expect.stringContaining('To find out, trace it under taskset -c 4,5') },
  ]);
});

test('a leak is growth that no lost call can explain', () => {
  const each = (program) => program.buffer(2 ** 20);
  let pool;
  const [finding] = traced({ each: (program) => (each(program), (pool ??= program.buffer(2 ** 28))) }).findings;
  expect(finding.verdict).toMatch(/leaks 10\d\d KiB a frame, .* in 4,\d+ frames/);
  expect(traced({ each: (program) => program.release(each(program)) }).findings).toEqual([]);
  expect(traced({ each, header: { dropped: 5 } })).toMatchObject({ findings: [], checked: [{ unjudged: true }] });
});

test('invalid timestamps and a CPU device are findings', () => {
  const rules = (more) => traced(more).findings.map(({ rule }) => rule);
  const timestamps = { verdict: 'invalid', reason: 'START precedes SUBMIT.', checked: 8, invalid: 8, examples: [] };
  expect(rules({ timestamps, device: makeDevice({ type: 'cpu' }) })).toEqual(['bad-timestamps', 'cpu-device']);
  const spoilt = (api) => (program) => program.add('commands', { call: program.call(api, 1000), fault: 2 });
  expect(rules({ timestamps, each: spoilt('clEnqueueTask') })).toEqual(['bad-timestamps']);
  expect(rules({ each: spoilt('clEnqueueTask') })).toEqual(['bad-timestamps']);
  expect(rules({ each: spoilt('clEnqueueMapBuffer'), header: { invalidTimestamps: 100 } })).toEqual([]);
  expect(rules({ timestamps: { ...timestamps, verdict: 'unavailable' } })).toEqual([]);
});
