import fc from 'fast-check';
import { expect, test } from 'vitest';
import { rangeName } from '~/core/session/trace/marks';
import { PARTS } from '~/core/session/trace/summary';
import { NONE } from '~/core/session/trace/tables';
import { chunksOf, ORIGIN, Writer } from '~/e2e/support/records';
import { makeTrace } from '~/e2e/support/traces';
import { TraceBuilder } from './builder';
import { decodeChunk } from './chunk';
import { Footprint } from './footprint';
import { MARK } from './marks';

const NAMES = ['a', 'b', '"\n\\', 'é'.repeat(60)];
const CALL = 3;

const steps = fc.array(fc.record({ thread: fc.nat(2), kind: fc.nat(CALL), name: fc.constantFrom(...NAMES) }), {
  maxLength: 120,
  size: 'max',
});

test("a range's name loses its secrets, and still finds its end", () => {
  const [writer, builder] = [new Writer(), new TraceBuilder(ORIGIN)];
  const name = new TextEncoder().encode('open rtsp://me:hunter2@camera --token=abc');
  writer.mark(MARK.BEGIN, 0, name);
  writer.mark(MARK.END, 1000, name);
  for (const chunk of chunksOf([writer])) builder.push(chunk);
  const { tables } = builder.finish();
  expect([rangeName(tables, 0), tables.marks.durationNs[0]]).toEqual(['open rtsp://***@camera --token=***', 1000]);
});

test('any marks of any threads, cut into any pieces, are paired by name, estimated from above and summed up', () => {
  fc.assert(
    fc.property(steps, fc.array(fc.integer({ min: 5, max: 90 }), { minLength: 1 }), (all, shares) => {
      const writers = [new Writer(1, 1), new Writer(1, 2), new Writer(1, 3)];
      const expected = [];
      all.forEach(({ thread, kind, name }, at) => {
        const startNs = 1000 * at;
        if (kind === CALL) return writers[thread].call('clFinish', startNs, { OBJECT: [2] }, {}, 500);
        writers[thread].mark(kind, startNs, new TextEncoder().encode(name));
        if (kind === MARK.FRAME) expected.push({ tid: thread + 1, name: '', startNs, ns: 0 });
        if (kind === MARK.BEGIN) expected.push({ tid: thread + 1, name, startNs, ns: NONE });
        const open = expected.findLast((mark) => mark.tid === thread + 1 && mark.name === name && mark.ns === NONE);
        if (kind === MARK.END && open) open.ns = startNs - open.startNs;
      });
      const [footprint, builder] = [new Footprint(), new TraceBuilder(ORIGIN)];
      for (const chunk of chunksOf(writers, shares)) {
        for (const piece of decodeChunk(chunk).pieces) footprint.add(piece);
        builder.push(chunk);
      }
      const { trace, data } = makeTrace(builder.finish());
      const found = Array.from(data.marks.startNs, (startNs, mark) => ({
        tid: trace.threads[data.marks.thread[mark]].tid,
        name: rangeName(data, mark),
        startNs,
        ns: data.marks.durationNs[mark],
      }));
      expect(found).toEqual(expected);
      expect(footprint.counts.marks).toBe(expected.length);
      expect(footprint.counts.textBytes).toBeGreaterThanOrEqual(Buffer.byteLength(data.texts.join('')));
      for (const { partsNs, perFrameNs } of trace.ranges)
        expect(PARTS.reduce((sum, part) => sum + partsNs[part], 0)).toBeCloseTo(perFrameNs);
    }),
    { seed: 1, numRuns: 100 },
  );
});
