import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { Timeline } from './timeline';
import { totalsOf } from './totals';

function timelineOf(program) {
  const { trace, data } = makeTrace(program.build());
  return new Timeline(trace, data, { settings: { budgetNs: null }, board: { domains: [], tracks: [] } }, []);
}

function added(timeline, range) {
  const steps = totalsOf(timeline, range);
  for (let pauses = 0; ; pauses++) {
    const { done, value } = steps.next();
    if (done) return { ...value, pauses };
  }
}

test('totals agree with a walk over every span, at any edges and with commands that overlap', () => {
  const launches = fc.array(
    fc.record({ gap: fc.nat(30), delay: fc.nat(60), ns: fc.integer({ min: 1, max: 90 }), second: fc.boolean() }),
    {
      minLength: 1,
      maxLength: 30,
    },
  );
  fc.assert(
    fc.property(launches, fc.nat(400), fc.integer({ min: 1, max: 600 }), (list, offset, length) => {
      const program = new TraceBuilder();
      const kernels = [program.kernel('a'), program.kernel('b')];
      const fromNs = program.nowNs + offset;
      const toNs = fromNs + length;
      const spans = list.map(({ gap, delay, ns, second }) => {
        program.host(gap);
        const [calledNs, startNs] = [program.nowNs, program.nowNs + delay];
        const call = program.launch(kernels[Number(second)], ns, { timed: false });
        program.nowNs = calledNs + (program.rows.calls.columns.durationNs[call] = 10);
        program.add('commands', { call, queuedNs: calledNs, submitNs: calledNs, startNs, endNs: startNs + ns });
        return { name: second ? 'b' : 'a', call: [calledNs, calledNs + 10], run: [startNs, startNs + ns] };
      });
      const sum = (some) => {
        const parts = some.map(([start, end]) => Math.min(end, toNs) - Math.max(start, fromNs)).filter((ns) => ns > 0);
        return { count: parts.length, ns: parts.reduce((a, b) => a + b, 0) };
      };
      const { calls, kernels: rows, busy, outsideNs } = added(timelineOf(program), { fromNs, toNs });
      expect(calls[0] ?? { count: 0, ns: 0 }).toMatchObject(sum(spans.map(({ call }) => call)));
      for (const name of ['a', 'b']) {
        const runs = spans.filter((span) => span.name === name).map(({ run }) => run);
        expect(rows.find((row) => row.name === name) ?? { count: 0, ns: 0 }).toMatchObject(sum(runs));
      }
      const ends = [fromNs - offset, ...spans.map(({ call }) => call[1])];
      expect(outsideNs).toBe(sum(spans.map(({ call }, at) => [ends[at], call[0]])).ns);
      const moments = Array.from({ length }, (_, at) => fromNs + at);
      expect(busy.ns).toBe(moments.filter((ns) => spans.some(({ run }) => run[0] <= ns && ns < run[1])).length);
    }),
    { seed: 1, numRuns: 60 },
  );
});

test('a long range is added up in pieces, and a span that crosses two counts once', () => {
  const program = new TraceBuilder();
  const fromNs = program.nowNs;
  program.thread = 1;
  program.call('clWaitForEvents', 7 * 300_001);
  Object.assign(program, { thread: 0, nowNs: fromNs });
  for (let call = 0; call < 300_001; call++) program.call('clRetainEvent', 7);
  const { calls, pauses } = added(timelineOf(program), { fromNs, toNs: program.nowNs });
  expect(pauses).toBeGreaterThan(3);
  expect(calls).toEqual([
    { name: 'clRetainEvent', count: 300_001, ns: 7 * 300_001 },
    { name: 'clWaitForEvents', count: 1, ns: 7 * 300_001 },
  ]);
});

test('a sampled kernel has all its launches, and a time that is marked as partial', () => {
  const program = new TraceBuilder();
  const [tiny, large] = [program.kernel('tiny'), program.kernel('large')];
  for (let frame = 0; frame < 20; frame++) {
    for (let at = 0; at < 10; at++) program.launch(tiny, 100, { timed: at === 0 });
    program.launch(large, 1e6);
    program.finish();
  }
  const timeline = timelineOf(program);
  const { kernels, busy, frames } = added(timeline, timeline.outline.frames.typical);
  expect(kernels).toEqual([
    { name: 'large', count: 3, ns: 3e6, isPartial: false },
    { name: 'tiny', count: 30, ns: 300, isPartial: true },
  ]);
  expect([busy, frames.count]).toEqual([{ ns: 3e6 + 300, isPartial: true }, 3]);
});

test('a last command with no times makes only the totals after it partial', () => {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur');
  program.launch(kernel, 1e6);
  program.finish();
  const lastNs = program.nowNs;
  program.launch(kernel, 1e6, { timed: false });
  const timeline = timelineOf(program);
  expect(timeline.outline.untimed).toEqual({ fromNs: lastNs, isTail: true });
  const isPartial = (toNs) => added(timeline, { fromNs: 0, toNs }).busy.isPartial;
  expect([isPartial(lastNs), isPartial(lastNs + 1)]).toEqual([false, true]);
});
