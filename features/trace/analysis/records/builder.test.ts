import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chunksOf, ORIGIN, Writer } from '~/e2e/support/records';
import { headerSchema, type RecordedTrace } from '~/core/session/trace/header';
import { NONE, REFERENCES, rowCount } from '~/core/session/trace/tables';
import { TraceBuilder } from './builder';

fc.configureGlobal({ seed: 1, numRuns: 100 });

function build(chunks: Uint8Array[], watch = false) {
  const builder = new TraceBuilder(ORIGIN);
  for (const chunk of chunks) {
    builder.push(chunk);
    if (watch) builder.snapshot();
  }
  return builder.finish();
}

/** Two threads pass one handle back and forth, and another process has the same handle for a buffer of its own. */
function sample() {
  const writers = [new Writer(1, 1), new Writer(1, 2), new Writer(3, 3)];
  const handle = 0xb4000070_00001000n;
  writers[0].call('clCreateCommandQueue', 10, { DEVICE: [1] }, { MADE: [2] });
  writers[2].call('clCreateBuffer', 20, { BYTES: [999] }, { MADE: [handle] });
  writers[2].call('clCreateProgramWithSource', 30, {}, { MADE: [3], SOURCES: 'kernel void k() {}' });
  writers[2].call('clSVMAlloc', 40, { BYTES: [64] }, { MADE: [4096] });
  writers[2].call('clSVMFree', 50, { SVM: [4096] });
  for (let round = 1; round <= 6; round++) {
    const [maker, user, atNs] = [writers[round % 2], writers[1 - (round % 2)], round * 1e6];
    const target = { QUEUE: [2], OBJECT: [handle] };
    maker.stack('/bin/app', [2 ** 40 + (round % 3), 16], 9);
    maker.call('clCreateBuffer', atNs, { BYTES: [round] }, { MADE: [handle] });
    const results = { TICKET: [round], EVENT_OUT: [9], USAGE: [1, 2, 3, 4, 5, 6] };
    user.call('clEnqueueFillBuffer', atNs + 5, { ...target, PATTERN: 'x', WAITS: [9] }, results);
    maker.stamps(
      round,
      atNs + 90,
      [10, 20, 30, 40].map((ns) => BigInt(atNs + ns)),
    );
    user.call('clEnqueueMapBuffer', atNs + 100, { ...target, BYTES: [round] }, { MADE: [77] });
    user.call('clEnqueueUnmapMemObject', atNs + 110, { ...target, HOST: [77] });
    maker.call('clReleaseMemObject', atNs + 200, { OBJECT: [handle] });
    maker.mark(round % 3, atNs + 300, Uint8Array.of(65));
  }
  return writers;
}

/** All that a session file demands. */
function expectSound({ header, tables }: RecordedTrace) {
  headerSchema.parse(header);
  const ascends = (column: ArrayLike<number>) =>
    Array.from(column).every((value, row) => Number.isFinite(value) && value >= (column[row - 1] ?? 0));
  const { calls, commands, events, usage, texts } = tables;
  const inRange = Object.entries(REFERENCES).flatMap(([name, references]) =>
    Object.entries(references).map(([column, target]) => {
      const rows = target === 'texts' ? texts.length : rowCount(tables[target]);
      return tables[name][column].every((row) => row >= NONE && row < rows);
    }),
  );
  expect([
    ...inRange,
    ...[calls.startNs, tables.marks.startNs, commands.call, events.call, usage.call].map(ascends),
    calls.durationNs.every((ns) => Number.isFinite(ns) && ns >= 0),
    tables.stacks.caller.every((caller, row) => caller < row),
    tables.marks.durationNs.every((ns) => Number.isFinite(ns) && ns >= NONE),
    calls.api.every((api) => api < header.apis.length),
    calls.thread.every((thread) => thread < header.threads.length),
    commands.call.every((call, row) => commands.fault[row] !== 0 || commands.queuedNs[row] >= calls.startNs[call]),
  ]).not.toContain(false);
}

test('a reused handle gets a row for each life, however the streams are cut', () => {
  const whole = build(chunksOf(sample()));
  const { calls, objects, details } = whole.tables;
  const of = (api: string) => [...calls.api.keys()].filter((call) => whole.header.apis[calls.api[call]] === api);
  expectSound(whole);
  expect(whole.header).toMatchObject({ complete: true, damaged: 0, invalidTimestamps: 0 });
  expect(of('clEnqueueFillBuffer').map((call) => objects.bytes[calls.object[call]])).toEqual([1, 2, 3, 4, 5, 6]);
  expect(of('clEnqueueUnmapMemObject').map((call) => details.bytes[calls.detail[call]])).toEqual([1, 2, 3, 4, 5, 6]);
  expect(new Set(of('clEnqueueFillBuffer').map((call) => calls.detail[call])).size).toBe(1);
  expect([...objects.releasedBy]).toEqual([NONE, NONE, NONE, ...of('clSVMFree'), ...of('clReleaseMemObject')]);
  fc.assert(
    fc.property(fc.array(fc.integer({ min: 5, max: 90 }), { minLength: 1 }), (shares) => {
      expect(build(chunksOf(sample(), shares), true)).toEqual(whole);
    }),
    { numRuns: 30 },
  );
});

test("threads share one tree of stacks, in which a script's frames are outermost", () => {
  const { header, tables } = build(chunksOf(sample()));
  const { calls, stacks, texts } = tables;
  const made = calls.stack.filter((_, call) => header.apis[calls.api[call]] === 'clCreateBuffer');
  expect([[...made], [...stacks.caller]]).toEqual([
    [NONE, 2, 3, 4, 2, 3, 4],
    [NONE, 0, 1, 1, 1],
  ]);
  expect([0, 2].map((row) => JSON.parse(texts[stacks.text[row]]))).toEqual([
    { script: true, places: [{ function: 'step', file: '/app.py', line: 9 }] },
    { module: '/bin/app', buildId: 'ab01', address: 2 ** 40 + 1 },
  ]);
});

test('any damage leaves a sound trace', () => {
  const harm = fc.tuple(fc.nat(), fc.nat(), fc.oneof(fc.nat(9), fc.constant(255), fc.nat(255)));
  const pristine = chunksOf(sample(), [120]);
  fc.assert(
    fc.property(fc.array(harm, { minLength: 1, maxLength: 6 }), (harms) => {
      const chunks = pristine.map((chunk) => chunk.slice());
      for (const [which, at, byte] of harms) {
        const chunk = chunks[which % chunks.length];
        chunk[at % chunk.length] = byte;
      }
      expectSound(build(chunks));
    }),
    { numRuns: 400 },
  );
});

test('a chunk that is lost, cut, repeated or foreign is counted', () => {
  const pristine = chunksOf(sample(), [60]);
  fc.assert(
    fc.property(fc.nat(pristine.length - 1), fc.nat(3), fc.uint8Array(), (which, how, noise) => {
      const chunk = pristine[which];
      const chunks = [...pristine];
      chunks.splice(which, 1, ...[[], [chunk.subarray(0, -1 - noise.length)], [chunk, chunk], [noise, chunk]][how]);
      const built = build(chunks);
      expectSound(built);
      expect([built.header.damaged > 0, built.header.complete]).toEqual([true, false]);
    }),
  );
});

function timed(commands: { calledNs: number; seenNs: number; stamps: bigint[] }[]) {
  const writer = new Writer(1, 1);
  writer.call('clCreateCommandQueue', 0, { DEVICE: [1] }, { MADE: [2] });
  commands.forEach(({ calledNs, seenNs, stamps }, ticket) => {
    writer.call('clEnqueueFillBuffer', calledNs, { QUEUE: [2] }, { TICKET: [ticket] });
    writer.stamps(ticket, seenNs, stamps);
  });
  return build(chunksOf([writer]));
}

test('a clock with any offset and drift, or that jumps, is aligned to within the jitter of its calls', () => {
  const clock = fc.record({
    offset: fc.bigInt(1n, 2n ** 62n),
    ppm: fc.integer({ min: -30_000, max: 30_000 }),
    jumpNs: fc.constantFrom(0, 60e9),
    jitters: fc.array(fc.nat(3000), { minLength: 60, maxLength: 60 }),
  });
  fc.assert(
    fc.property(clock, ({ offset, ppm, jumpNs, jitters }) => {
      const queuedNs = jitters.map((jitter, at) => (at + 1) * 20e6 + jitter);
      // A jump leaves no way to tell the drift.
      const onDevice = (ns: number) =>
        offset + BigInt(Math.round(jumpNs ? ns + (ns > 610e6 ? jumpNs : 0) : ns * (1 + ppm / 1e6)));
      const { commands } = timed(
        queuedNs.map((ns, at) => ({
          calledNs: ns - jitters[at],
          seenNs: ns + 2e6 + 4000,
          stamps: [0, 1000, 1e6, 2e6].map((after) => onDevice(ns + after)),
        })),
      ).tables;
      const errors = queuedNs.flatMap((ns, row) =>
        commands.fault[row] ? [] : [Math.abs(commands.endNs[row] - ns - 2e6)],
      );
      expect(errors.length).toBeGreaterThanOrEqual(59);
      expect(Math.max(...errors)).toBeLessThanOrEqual(4001);
    }),
    { numRuns: 100 },
  );
});

test("the stamps of a Mali-T764 are rejected, and a Xeon's pass", () => {
  const invalid = (rows: number[][]) =>
    timed(
      rows.map((row) => ({
        calledNs: row[1] - 3.65e9 - 30_000,
        seenNs: row[3] - 3.65e9 + 9000,
        stamps: row.map(BigInt),
      })),
    ).header.invalidTimestamps;
  const mali = [
    [301255724, 3653831696, 301255724, 3653977696],
    [301255724, 3655968696, 301255724, 3656081696],
  ];
  const xeon = [
    [3803422080, 3803438720, 3803653504, 3803666432],
    [3804677760, 3804702336, 3804723936, 3804727936],
  ];
  expect([invalid(mali), invalid(xeon)]).toEqual([2, 0]);
});
