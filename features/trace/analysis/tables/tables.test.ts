import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { makeLoopTrace, makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { analyseTrace } from '..';
import { PARTS, summarySchema } from '~/core/session/trace/summary';
import { REFERENCES, rowCount, TRACE_TABLE_NAMES } from '~/core/session/trace/tables';
import { traceAnswer } from '../answer';

const MIB = 2 ** 20;

/** Leaks a buffer a frame, reuses another, and calls for a little of everything. */
function untidyProgram() {
  const p = new TraceBuilder();
  const [first, second] = [p.kernel('conv', p.program()), p.kernel('conv', p.program())];
  const [aligned, unaligned] = [0x7000n, 0x9020n].map((hostAddress) => p.buffer(MIB, { flags: 12, hostAddress }));
  const queue = p.newQueue();
  for (let frame = 0; frame < 12; frame++) {
    const [kept, scratch] = [p.buffer(4096), p.buffer(4 * MIB)];
    const gate = p.call('clCreateUserEvent', 100);
    p.argument(first, 0, scratch);
    p.transfer('Write', aligned, 1e4, { blocking: false });
    const launch = p.launch(first, 3e5, { global: [64, 64], local: [8, 8], events: [gate] });
    p.call('clSetUserEventStatus', 100, { events: [gate] });
    p.add('usage', { call: launch, faultsAfter: 100, systemAfterNs: 1e5 });
    p.launch(second, 1e5, { timed: frame % 2 === 0 });
    p.call('clEnqueueNDRangeKernel', 500, { object: second, status: -54 });
    for (let poll = 0; poll < 3; poll++) p.call('clGetEventInfo', 100, { events: [launch] });
    p.add('usage', { call: p.finish(), faultsAfter: 2000, systemAfterNs: 2e5, userAfterNs: 1e5 });
    p.transfer('Read', kept, 1e4, { queue });
    p.release(scratch);
  }
  p.release(unaligned);
  return p;
}

describe("a trace's tables", () => {
  const recorded = untidyProgram().build();
  const { trace } = makeTrace(recorded);

  it('tell kernels of one name apart by program, and explain missing source', () => {
    expect(trace.kernels).toMatchObject([
      { label: 'conv (program 1)', launches: 12, perFrameNs: expect.any(Number), global: [64, 64], local: [8, 8] },
      { label: 'conv (program 2)', launches: 12, timedLaunches: 6, estimated: true, local: null, hasSource: false },
    ]);
    for (const { call, object } of trace.kernels) expect(recorded.tables.calls.object[call]).toBe(object);
    expect(trace.notes.find(({ kind }) => kind === 'missing-source').text).toContain('"conv"');
  });

  it('group like buffers, with their flags and alignment', () => {
    const flagNames = ['READ_ONLY', 'USE_HOST_PTR'];
    expect(trace.buffers).toMatchObject([
      { bytes: 4 * MIB, count: 12, createdPerFrame: 1, hostAlignment: null, unreleased: 0 },
      { flagNames, hostAlignment: 4096, writtenBytes: 12 * MIB, unreleased: 1 },
      { flagNames, hostAlignment: 32, writtenBytes: 0, firstUseNs: 0 },
      { bytes: 4096, readBytes: 12 * 4096, unreleased: 12 },
    ]);
    expect(trace.memory.peakBytes).toBe(6 * MIB + 12 * 4096);
    expect(trace.memory.series.at(-1).bytes).toBe(MIB + 12 * 4096);
  });

  it('set growth apart from what is merely unreleased, which an incomplete trace does not claim', () => {
    const growing = { type: 'growing', kind: 'buffer', count: 12, countPerFrame: 1, bytesPerFrame: 4096 };
    expect(trace.leaks.slice(0, 2)).toMatchObject([growing, { type: 'unreleased', count: 1, bytes: MIB }]);
    const cut = makeTrace(untidyProgram().build({ complete: false, dropped: 7 })).trace;
    expect(cut.leaks).toMatchObject([growing]);
    expect(cut.notes.map(({ kind }) => kind)).toEqual(expect.arrayContaining(['incomplete', 'dropped']));
  });

  it('count calls, and name failures', () => {
    const name = 'clEnqueueNDRangeKernel';
    expect(trace.calls.find((row) => row.name === name)).toMatchObject({ count: 36, failed: 12, countPerFrame: 3 });
    expect(trace.failures).toMatchObject([{ name, error: 'CL_INVALID_WORK_GROUP_SIZE (-54)', count: 12 }]);
  });

  it('are capped, with the rest counted', () => {
    const p = new TraceBuilder();
    for (let at = 1; at <= 1000; at++) {
      p.launch(p.kernel(`k${at}`), at);
      p.buffer(at);
    }
    const { kernels, omitted, memory } = makeTrace(p.build()).trace;
    expect(kernels[0].name).toBe('k1000');
    expect(omitted).toMatchObject({ kernels: 800, buffers: 800 });
    expect(memory.series.length).toBeLessThan(260);
    expect(memory.series.at(-1).bytes).toBe(500_500);
  });

  it('explain an empty trace', () => {
    const { header, tables } = makeLoopTrace(0);
    for (const name of TRACE_TABLE_NAMES)
      for (const column in tables[name]) tables[name][column] = tables[name][column].slice(0, 0);
    const empty = makeTrace({ header, tables }).trace;
    expect(empty).toMatchObject({ frames: { count: 0 }, notes: [{ kind: 'empty' }] });
    expect(traceAnswer(empty)).toBe('The program made no OpenCL call that could be seen.');
  });
});

it('makes a sound summary of damaged tables, whose parts add up in every frame', () => {
  const value = fc.oneof(fc.integer({ min: -2, max: 20 }), fc.double(), fc.nat(5e7), fc.constantFrom(NaN, 2 ** 53 - 1));
  const damage = fc.record({
    table: fc.constantFrom('calls', ...TRACE_TABLE_NAMES),
    column: fc.nat(),
    row: fc.nat(),
    rows: fc.constantFrom(1, 1, 5, 500),
    value,
  });
  const names = fc.constantFrom(null, null, 'conv', 'conv (program 2)');
  const property = fc.property(fc.array(damage, { maxLength: 12, size: 'max' }), names, (damages, frameKernel) => {
    const { header, tables } = untidyProgram().build();
    for (const { table, column, row, rows, value } of damages) {
      const name = Object.keys(tables[table])[column % Object.keys(tables[table]).length];
      const [values, target] = [tables[table][name], REFERENCES[table][name]];
      const whole = Math.abs(Math.trunc(value) % 1e9) || 0;
      const limit = target === 'texts' ? tables.texts.length : target && rowCount(tables[target]);
      const put = target ? (whole % (limit + 1)) - 1 : values instanceof BigUint64Array ? BigInt(whole) : value;
      values.fill(name === 'thread' ? whole % 5 : put, row % values.length, (row % values.length) + rows);
    }
    const { summary, frames } = analyseTrace({ header, tables }, { frameKernel });
    summarySchema.parse(summary);
    expect(frames.startNs.length).toBe(summary.frames.count - summary.frames.warmUp);
    frames.startNs.forEach((startNs, frame) => {
      const parts = PARTS.map((part) => frames[part][frame]);
      expect(Math.min(...parts, startNs - (frames.endNs[frame - 1] ?? 0))).toBeGreaterThanOrEqual(0);
      expect(parts.reduce((sum, ns) => sum + ns)).toBe(frames.endNs[frame] - startNs);
    });
  });
  fc.assert(property, { seed: 4, numRuns: 120 });
});
