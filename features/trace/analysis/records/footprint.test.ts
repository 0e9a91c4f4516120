import { build as bundle } from 'esbuild';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { endlessRecords, RECORD_PROGRAMS } from '~/e2e/support/record-programs';
import { API_NAMES, chunksOf, ORIGIN, STATUS, Writer } from '~/e2e/support/records';
import { makeTrace } from '~/e2e/support/traces';
import { traceEntries } from '~/engine/session-file/trace-entries';
import { FRAME_COLUMNS, rowCount } from '~/core/session/trace/tables';
import { TraceBuilder } from './builder';
import { decodeChunk, encodeChunk } from './chunk';
import { rowBytes } from '~/core/session/trace/costs';
import { Footprint } from './footprint';

fc.configureGlobal({ seed: 1 });

const MIB = 2 ** 20;

function firstChunks(program, count, words = 8000) {
  const records = endlessRecords(program, words);
  return Array.from({ length: count }, () => records.next().value.chunk);
}

async function savedBytesOf(data) {
  let bytes = 0;
  for (const entry of traceEntries(data)) for await (const chunk of entry.chunks()) bytes += chunk.length;
  return bytes;
}

function decoded(chunks, options = {}) {
  const [footprint, builder] = [new Footprint(), new TraceBuilder(ORIGIN, options)];
  for (const chunk of chunks) {
    for (const piece of decodeChunk(chunk).pieces) footprint.add(piece);
    builder.push(chunk);
  }
  return { footprint, builder, ...makeTrace(builder.finish()) };
}

function expectBounded({ footprint: { counts }, data }) {
  const tables = ['calls', 'details', 'commands', 'events', 'usage', 'objects', 'stacks', 'gaps', 'marks', 'frames'];
  const held = {
    ...Object.fromEntries(tables.map((name) => [name, rowCount(data[name])])),
    texts: data.texts.length,
    textBytes: Buffer.byteLength(data.texts.join('')),
  };
  expect(Object.entries(held).filter(([name, count]) => !(count <= counts[name]))).toEqual([]);
}

describe.each(Object.keys(RECORD_PROGRAMS))('a program that %s', (program) => {
  test('is estimated from above, and within three times its size but for the frames that it might have', async () => {
    const made = decoded(firstChunks(program, 4));
    const savedBytes = await savedBytesOf(made.data);
    expectBounded(made);
    expect(made.footprint.used.savedBytes).toBeGreaterThanOrEqual(savedBytes);
    const spareFrames = made.footprint.counts.frames - made.trace.frames.count;
    expect(made.footprint.used.savedBytes - spareFrames * rowBytes(FRAME_COLUMNS)).toBeLessThan(3 * savedBytes);
  });

  test('is kept whole by a builder whose room is that estimate', () => {
    const chunks = firstChunks(program, 2);
    const { builder, trace } = decoded(chunks, { room: decoded(chunks).footprint.used });
    expect([builder.overflowed, trace.dropped, trace.complete]).toEqual([false, 0, true]);
  });
});

test('no calls of any threads, cut into any pieces, come to more than was estimated', () => {
  const handle = fc.tuple(fc.integer({ min: 1, max: 4 }));
  const numbers = fc.array(fc.oneof(fc.nat(3), fc.bigInt(0n, 2n ** 64n - 1n)), { maxLength: 4 });
  const bytes = fc.uint8Array({ maxLength: 40 });
  const some = (fields) => fc.record(fields, { requiredKeys: [] });
  const given = some({
    ...{ QUEUE: handle, OBJECT: handle, OTHER: handle, SVM: handle, HOST: handle, EVENT: handle, BYTES: handle },
    ...{ WAITS: numbers, GLOBAL: numbers, LOCAL: numbers, REGION: numbers, OTHER_OFFSET: numbers },
    ...{ VALUE: fc.oneof(handle, bytes), PATTERN: bytes, OPTIONS: bytes, NAME: bytes },
  });
  const results = some({ MADE: handle, SOURCES: bytes, VALUE: bytes, EVENT_OUT: handle, USAGE: numbers });
  const calls = fc.array(fc.tuple(fc.constantFrom(...API_NAMES), given, results), { minLength: 1, maxLength: 12 });
  const turns = fc.array(fc.tuple(fc.nat(2), fc.nat()), { maxLength: 120, size: 'max' });
  const shares = fc.array(fc.integer({ min: 20, max: 900 }), { minLength: 1 });
  fc.assert(
    fc.property(calls, turns, shares, fc.nat(12), (calls, turns, shares, earlier) => {
      const writers = [new Writer(1, 1), new Writer(1, 2), new Writer(3, 3, { parent: 1 })];
      for (const call of calls.slice(0, earlier)) writers[0].earlier(...call);
      turns.forEach(([thread, which], at) => {
        const [api, given, results] = calls[which % calls.length];
        if (which % 3 === 0) writers[thread].stack(`/"${which % 2}`, [at % 5, which % 7], which % 4);
        writers[thread].call(api, 100 * at, given, results);
      });
      const made = decoded(chunksOf(writers, shares), { window: { delayNs: 1 } });
      expect(made.trace.damaged).toBe(0);
      expectBounded(made);
    }),
    { numRuns: 150 },
  );
});

test.each(['makes buffers', 'never repeats a stack'])('any bytes of a program that %s can be estimated', (program) => {
  const [{ bytes: sound }] = decodeChunk(firstChunks(program, 1, 600)[0]).pieces;
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(sound.length - 1), fc.nat(255))), (harms) => {
      const [footprint, bytes] = [new Footprint(), sound.slice()];
      for (const [at, byte] of harms) bytes[at] = byte;
      footprint.add({ stream: 0, firstWord: 0, more: false, bytes });
      expect(footprint.used.memoryBytes).toBeLessThan(16 * MIB);
    }),
  );
});

test('the estimate needs no library, so that the supervisor stays small', async () => {
  const entryPoints = ['features/trace/analysis/records/footprint.ts'];
  const { metafile } = await bundle({ entryPoints, bundle: true, write: false, metafile: true });
  expect(Object.keys(metafile.inputs).filter((path) => path.includes('node_modules'))).toEqual([]);
});

test.each([
  ['memory', { memoryBytes: 11 * MIB, savedBytes: Infinity }, /memory to analyse/],
  ['save', { memoryBytes: Infinity, savedBytes: MIB / 2 }, /room to save/],
])('a builder stops at its room for %s, and counts the rest', (stoppedBy, room, words) => {
  const chunks = firstChunks('counts an argument up', 15);
  const [short, long] = [12, 15].map((count) => decoded(chunks.slice(0, count), { room }));
  expect(long.builder.overflowed).toBe(true);
  expect(long.data).toEqual(short.data);
  expect(long.trace).toMatchObject({ complete: false, stoppedBy, damaged: 0, shutDown: null });
  expect(long.trace.dropped + long.data.calls.api.length).toBe(long.footprint.counts.calls);
  expect(long.trace.frames.worstNs).toBe(
    Math.min(...long.data.frames.endNs.map((ns, row) => ns - long.data.frames.startNs[row])),
  );
  expect(long.trace.notes[0].text).toMatch(words);
});

test('records that wait for a stream that never catches up do not pile up', () => {
  const builder = new TraceBuilder(ORIGIN, { room: { memoryBytes: MIB, savedBytes: Infinity } });
  builder.push(encodeChunk(STATUS, [{ stream: 1, firstWord: 0, more: true, bytes: new Uint8Array() }]));
  for (const chunk of firstChunks('never waits', 14)) builder.push(chunk);
  expect(builder.snapshot().header).toMatchObject({
    stoppedBy: 'memory',
    dropped: expect.toSatisfy((calls) => calls > 50_000),
  });
});

test('each cause of a cut is named, and only the limit blames --limit', () => {
  const traces = [1, 2, 3, 4, 5, 6, 7].map((stop) => {
    const writer = new Writer();
    writer.next('clFinish', {});
    return decoded(chunksOf([writer], [Infinity], { stop, dropped: 9 })).trace;
  });
  expect(traces.map(({ stoppedBy, notes }) => [stoppedBy, notes[0].text.includes('--limit')])).toEqual([
    ['limit', true],
    ['disk', false],
    ['streams', false],
    ['overrun', false],
    ['tracer-memory', false],
    ['memory', false],
    ['save', false],
  ]);
  expect(new Set(traces.map(({ notes }) => notes[0].text)).size).toBe(7);
});
