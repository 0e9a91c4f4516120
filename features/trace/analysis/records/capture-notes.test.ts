import fc from 'fast-check';
import { expect, test } from 'vitest';
import { checkCapture } from '~/core/session/captured/check';
import { headerSchema } from '~/core/session/trace/header';
import { chunksOf, ORIGIN, Writer } from '~/e2e/support/records';
import { hashOf } from '~/engine/session-file/hash';
import { captureOf } from '~/features/replay/analysis/build';
import { analyseTrace } from '..';
import { TraceBuilder } from './builder';
import { NOTE, PURPOSES } from './format';

/** A run that writes a buffer and reads it, all within the opening stretch. */
function sample() {
  const writer = new Writer();
  writer.note(NOTE.BEGIN, 1, ORIGIN, 1, 2 ** 20);
  writer.next('clCreateCommandQueue', { DEVICE: [1] }, { MADE: [2] });
  writer.next('clCreateBuffer', { BYTES: [16] }, { MADE: [3] });
  writer.bulk(9, [5, 6]);
  (['clEnqueueWriteBuffer', 'clEnqueueReadBuffer'] as const).forEach((api, at) => {
    writer.enter(api, writer.clockNs + 100, { QUEUE: [2], OBJECT: [3], BYTES: [16], BLOCKING: [1], HOST: [4096] });
    writer.note(NOTE.CALL, 2 + at, 1);
    writer.leave();
    writer.note(NOTE.CONTENTS, 2 + at, PURPOSES.indexOf(at ? 'got' : 'given'), 9, 0);
    writer.note(NOTE.DONE, 2 + at, 10, 10, 1);
  });
  writer.note(NOTE.END, 1, ORIGIN + 5000n, 0);
  return chunksOf([writer])[0];
}

function decoded(chunk: Uint8Array) {
  const builder = new TraceBuilder(ORIGIN);
  builder.push(chunk);
  const recorded = builder.finish();
  headerSchema.parse(recorded.header);
  const settings = { frameKernel: null };
  const { frames } = analyseTrace(recorded, settings).summary;
  const records = builder.captured();
  return { records, captured: captureOf(recorded, { settings, frames }, () => records, hashOf) };
}

test('any damage to a capture leaves a trace, and a frame that passes its checks or the cause of there being none', () => {
  const pristine = sample();
  expect(decoded(pristine).records.stretches).toMatchObject([{ failure: null, calls: { size: 2 } }]);
  const harm = fc.tuple(fc.nat(400), fc.oneof(fc.nat(9), fc.constant(255), fc.nat(255)));
  fc.assert(
    fc.property(fc.array(harm, { minLength: 1, maxLength: 4 }), (harms) => {
      const chunk = pristine.slice();
      for (const [back, byte] of harms) chunk[chunk.length - 1 - back] = byte;
      const { captured } = decoded(chunk);
      if ('capture' in captured) checkCapture(captured.capture);
      else expect(captured.cause).toEqual(expect.any(String));
    }),
    { seed: 1, numRuns: 400 },
  );
});
