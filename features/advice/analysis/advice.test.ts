import fc from 'fast-check';
import { expect, test } from 'vitest';
import * as z from 'zod';
import { noiseFrom } from '~/e2e/support/noise';
import { makeSession } from '~/e2e/support/sessions';
import { makeLoopTrace, makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { PARTS } from '~/core/session/trace/summary';
import { advise } from './advise';
import { combinedSavingNs } from './combined';
import { bound, estimate, gate } from './gate';
import { findPatterns } from './patterns';
import { variantSaving, mapped, medianOf, summed, widened } from './saving';
import { framesAt, typicalFrames } from './walk';

const SEEDED = { seed: 6, numRuns: 300 };
const { trace, data } = makeTrace(makeLoopTrace(20_000));
const session = makeSession({ trace: { ...trace, frames: { ...trace.frames, medianNs: 10e6, busyNs: 10e6 } } });
const ms = (ns, lowNs = ns, highNs = ns) => ({ ns: ns * 1e6, lowNs: lowNs * 1e6, highNs: highNs * 1e6 });
const benchmarkOf = (before, after, more = {}) => ({
  ...{ id: 0, proxy: 'copy', params: { bytes: 1, flags: 2 }, lacks: {} },
  ...{ rounds: { before: { total: before }, after: { total: after } }, ...more },
});

test('a saving is taken round by round, so that drift cancels and one bad round does no harm', () => {
  const before = [100, 200, 300, 400, 500, 600, 700, 800, 900];
  const after = before.map((ns, round) => (round === 4 ? 5000 : ns - 10 - (round % 3)));
  const saving = variantSaving(benchmarkOf(before, after), 'before', 'after');
  expect(saving).toEqual({ ns: 11, lowNs: 10, highNs: 12 });
  expect(mapped(saving, (ns) => 100 - ns)).toEqual({ ns: 89, lowNs: 88, highNs: 90 });
  expect(summed([saving, widened(saving, 20)])).toEqual({ ns: 22, lowNs: 20, highNs: 32 });

  const lacking = variantSaving(benchmarkOf(before, [], { lacks: { after: 'No images.' } }), 'before', 'after');
  expect(summed([saving, mapped(lacking, Math.abs)])).toEqual({ missing: 'No images.' });
  expect(variantSaving(benchmarkOf([9, 9], [1, 1]), 'before', 'after')).toEqual({
    missing: expect.stringMatching(/few/),
  });
});

test.each([3, 5, 6, 12])('an interval from %i rounds holds the truth about 95 times in 100', (rounds) => {
  const bell = noiseFrom(rounds);
  const draws = Array.from({ length: 1000 }, () => medianOf(Array.from({ length: rounds }, bell)));
  expect(draws.filter(({ lowNs, highNs }) => lowNs <= 0 && highNs >= 0).length).toBeGreaterThan(930);
});

test.each([
  [ms(0.29), Infinity, /save at most 290 µs, under 3% of the 10 ms frame/, undefined],
  [ms(5), 0.2e6, /at most 200 µs, under 3%/, undefined],
  [ms(0.1, -1, 0.2), Infinity, /save at most 200 µs/, undefined],
  [ms(2, -1, 4), Infinity, /may add 1 ms or save 4 ms of the 10 ms frame/, true],
  [ms(0.2, 0.031, 2.9), Infinity, /may save from 31 µs to 2.9 ms/, true],
  [ms(-1, -3, 40), Infinity, /may add 3 ms or save 10 ms/, true],
  [ms(0.4, 0.01, 1), Infinity, /may save from 10 µs to 1 ms/, true],
  [ms(-8, -9, -7), Infinity, /would add 8 ms/, undefined],
  [ms(0), Infinity, /would save nothing/, undefined],
  [ms(NaN), Infinity, /no usable figure/, true],
  [ms(5), NaN, /no usable figure/, true],
  [{ missing: 'No images.' }, Infinity, /not measured\. No images\./, true],
])('the gate refuses %j under a ceiling of %d', (figure, ceilingNs, reason, unjudged) => {
  const refusal = gate('Mapping', figure, session, ceilingNs);
  expect([refusal.reason, refusal.unjudged]).toEqual([expect.stringMatching(reason), unjudged]);
});

test('what passes the gate is worth 3% of the frame, clear of noise, and within the frame and the ceiling', () => {
  const time = fc.double({ min: -30, max: 30, noNaN: true });
  fc.assert(
    fc.property(time, time, time, fc.nat(20e6), (a, b, c, ceilingNs) => {
      const [low, middle, high] = [a, b, c].sort((x, y) => x - y);
      const passed = gate('It', ms(middle, low, high), session, ceilingNs);
      if (passed.unjudged) return low < 0.3 && high > 0.29 && passed.savingRangeNs[1] <= Math.min(10e6, ceilingNs);
      if ('reason' in passed) return high < 0.3 || ceilingNs < 0.3e6;
      const { ns, lowNs, highNs } = passed;
      return 0 < lowNs && lowNs <= ns && ns >= 0.3e6 && ns <= highNs && highNs <= Math.min(10e6, ceilingNs);
    }),
    SEEDED,
  );
});

test('the combined figure adds fixes in different parts, and counts one of those that share a part', () => {
  const frames = { medianNs: 100, partsNs: { host: 10, allocate: 20, transfer: 40, launch: 0, compute: 30 } };
  const fix = (savingNsPerFrame, ...parts) => ({ savingKind: 'estimate', savingNsPerFrame, parts });
  const of = (...findings) => combinedSavingNs(findings, frames);
  expect(of({ ...fix(30, 'compute'), savingKind: 'bound' })).toBe(null);
  expect(of(fix(35, 'transfer'), fix(18, 'allocate'))).toBe(53);
  expect(of(fix(35, 'transfer'), fix(30, 'transfer', 'compute'))).toBe(35);
  expect(of(fix(25, 'transfer'), fix(30, 'transfer', 'compute'), fix(20, 'compute'))).toBe(45);
  expect(of(fix(25), fix(18, 'allocate'))).toBe(25);
  expect(of(fix(45, 'transfer'))).toBe(45);

  const anyFix = fc.record({ share: fc.nat(100), parts: fc.subarray([...PARTS], { minLength: 1 }) });
  const anyParts = fc.record(Object.fromEntries(PARTS.map((part) => [part, fc.nat(1e7)])));
  fc.assert(
    fc.property(anyParts, fc.nat(5e7), fc.array(anyFix, { minLength: 1, maxLength: 7 }), (partsNs, medianNs, all) => {
      const held = (parts) => parts.reduce((sum, part) => sum + partsNs[part], 0);
      const savings = all.map(({ share, parts }) => Math.min(Math.floor((held(parts) * share) / 100), medianNs));
      const fixes = all.map(({ parts }, at) => fix(savings[at], ...parts));
      const combinedNs = combinedSavingNs(fixes, { medianNs, partsNs });
      const drawnOn = [...new Set(all.flatMap(({ parts }) => parts))];
      expect(combinedNs).toBeGreaterThanOrEqual(Math.max(...savings));
      expect(combinedNs).toBeLessThanOrEqual(
        Math.min(
          medianNs,
          held(drawnOn),
          savings.reduce((a, b) => a + b),
        ),
      );
      expect(combinedSavingNs([...fixes, ...fixes].reverse(), { medianNs, partsNs })).toBe(combinedNs);
    }),
    SEEDED,
  );
});

test('rules share a benchmark, the largest estimate leads, and a broken rule costs only itself', () => {
  const wording = () => ({ verdict: 'Do it.', evidence: [] });
  const boom = () => {
    throw new Error('boom');
  };
  const rule = (name, params, upperBoundNs, more = {}) => ({
    name,
    pattern: z.object({ times: z.number() }),
    find: () => ({ times: upperBoundNs }),
    requests: () => [{ proxy: 'copy', params, variants: ['before', name], bytes: 1, upperBoundNs }],
    judge: ({ times }, [benchmark], traced) => {
      const saving = mapped(variantSaving(benchmark, 'before', 'after'), (ns) => ns * times);
      return estimate(traced, { fix: 'It', saving }, wording);
    },
    ...more,
  });
  const rules = [
    { name: 'evidence', judge: wording },
    { name: 'bound', judge: (traced) => bound(traced, { fix: 'It', ceilingNs: 99e6 }, wording) },
    rule('small', { bytes: 1, flags: 2 }, 1),
    rule('large', { flags: 2, bytes: 1 }, 3),
    rule('late', { bytes: 2 }, 2),
    rule('silent', {}, 9, { find: () => null }),
    rule('blind', {}, 9, { find: boom }),
    rule('unsaveable', {}, NaN),
    rule('confused', { bytes: 2 }, 1, { judge: boom }),
    rule('older', { bytes: 2 }, 1),
  ];
  const { requests, patterns, failures, benchmarkIds } = findPatterns(data, session, rules);
  expect(requests.map(({ upperBoundNs, variants }) => [upperBoundNs, ...variants].join(' '))).toEqual([
    '3 before small large',
    '2 before late confused older',
  ]);

  const benchmarks = [benchmarkOf(Array(6).fill(3e6), Array(6).fill(2e6))];
  const advice = {
    patterns: { ...patterns, older: [] },
    failures,
    benchmarkIds,
    cpus: null,
    benchmarks,
    unmeasured: 'No time.',
    durationNs: 1,
  };
  const { findings, checked, combinedSavingNsPerFrame } = advise(makeSession({ ...session, advice }), rules);
  expect(findings.map((finding) => [finding.rule, finding.savingKind, finding.savingNsPerFrame])).toEqual([
    ['large', 'estimate', 3e6],
    ['bound', 'bound', 10e6],
    ['small', 'estimate', 1e6],
    ['evidence', undefined, undefined],
  ]);
  expect(combinedSavingNsPerFrame).toBe(3e6);
  expect(Object.fromEntries(checked.map((each) => [each.rule, each.unjudged && each.reason]))).toEqual({
    late: 'It was not measured. No time.',
    blind: expect.stringMatching(/fault in clgauge: boom/),
    unsaveable: expect.stringMatching(/fault in clgauge/),
    confused: expect.stringMatching(/fault in clgauge: boom/),
    older: expect.stringMatching(/cannot be read/),
  });
});

test('without device times, a bound or a small saving that rests on a guess cannot be told', () => {
  const said = (ceilingNs, saving, notes = [{ kind: 'no-device-times' }]) => {
    const wording = () => ({ verdict: 'Do it.', evidence: [] });
    const judge = (_, __, traced) => (saving ? estimate : bound)(traced, { fix: 'It', ceilingNs, saving }, wording);
    const rule = { name: 'it', pattern: z.null(), restsOn: 'compute', find() {}, judge };
    const frames = { ...session.trace.frames, estimates: [{ part: 'compute' }] };
    const advice = { patterns: { it: null }, failures: {}, benchmarkIds: {}, benchmarks: [] };
    const { findings, checked } = advise({ ...session, trace: { ...trace, frames, notes }, advice }, [rule]);
    return findings[0]?.savingKind ?? (checked[0].unjudged ? 'cannot tell' : 'does not help');
  };
  expect([said(5e6), said(1e3), said(5e6, ms(0.1))]).toEqual(Array(3).fill('cannot tell'));
  expect([said(5e6, ms(2)), said(5e6, ms(-2)), said(5e6, null, [])]).toEqual(['estimate', 'does not help', 'bound']);
});

test('a walk gives typical frames, with the arguments that each launch had at the time', () => {
  const program = new TraceBuilder();
  const blur = program.kernel('blur');
  const [table, ...planes] = [64, 4096, 4096].map((bytes) => program.buffer(bytes));
  program.argument(blur, 1, table);
  for (let frame = 0; frame < 200; frame++) {
    program.host(frame % 10 === 0 ? 9e6 : 1e6);
    const write = program.transfer('Write', planes[frame % 2], 1e5, { blocking: false });
    program.argument(blur, 0, planes[frame % 2]);
    program.launch(blur, 2e6, { global: [64, 64], events: [write] });
    program.finish();
  }
  const made = makeTrace(program.build());
  const traced = makeSession({ trace: made.trace });
  const frames = typicalFrames(made.data, traced);
  expect(frames).toHaveLength(24);
  for (const { startNs, endNs, steps } of [...frames, ...framesAt(made.data, traced, [52, 51, 999])]) {
    const [write, , launch, finish] = steps;
    expect(endNs - startNs).toBeLessThan(4e6);
    expect(steps.map(({ role }) => role)).toEqual(['write', 'argument', 'kernel', 'finish']);
    expect(write).toMatchObject({ api: 'clEnqueueWriteBuffer', blocking: false, bytes: 4096, queue: program.queue });
    expect(launch).toMatchObject({ waitsFor: [write.call], launch: { label: 'blur', global: [64, 64], local: null } });
    expect(launch.launch.memory.map(({ row }) => row)).toEqual([write.object.row, table]);
    expect(launch.device.endNs - launch.device.startNs).toBe(2e6);
    expect(finish).toMatchObject({ blocking: true, queue: program.queue, device: null });
  }
});
