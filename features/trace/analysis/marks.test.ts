import { expect, test } from 'vitest';
import { NONE } from '~/core/session/trace/tables';
import { TraceBuilder } from '~/e2e/support/traces';
import { analyseTrace } from '.';

const MS = 1e6;

function program() {
  const builder = new TraceBuilder();
  const [kernel, buffer] = [builder.kernel('blur'), builder.buffer(4096)];
  const work = (deviceNs = MS) => (builder.launch(kernel, deviceNs), builder.finish());
  const analyse = (frameKernel = null, header = {}) => analyseTrace(builder.build(header), { frameKernel });
  return { builder, buffer, work, analyse };
}

/** Ten frames that each hold four rounds, with nothing in the calls to show it. */
function unevenRounds() {
  const made = program();
  for (let frame = 0; frame < 10; frame++) {
    made.builder.markFrame();
    for (let round = 0; round < 4; round++) {
      made.builder.host(MS);
      made.work();
    }
  }
  return made;
}

test('marks win over the loop that is found, and a named kernel wins over marks', () => {
  const { builder, buffer, analyse } = unevenRounds();
  builder.release(buffer, 50 * MS);
  const { summary } = analyse();
  expect(summary.frames).toMatchObject({ loop: 'marked', count: 10, other: null });
  expect(summary.frames.worstNs).toBe(summary.frames.medianNs);
  expect(summary.frames.medianNs / MS).toBeCloseTo(8, 1);
  expect(analyse('blur').summary.frames).toMatchObject({ loop: 'named', count: 40 });
  expect(analyse('unknown').summary.frames).toMatchObject({ loop: 'marked', count: 10 });
});

test('a last mark after which the loop finds no more input is no frame', () => {
  const { builder, buffer, analyse } = unevenRounds();
  builder.markFrame();
  builder.finish();
  builder.release(buffer);
  expect(analyse().summary.frames.count).toBe(10);
});

test('a window leaves out the frame that it cuts', () => {
  expect(unevenRounds().analyse(null, { window: { delayNs: 1 } }).summary.frames.count).toBe(9);
});

test('one mark makes no frames', () => {
  const { builder, work, analyse } = program();
  builder.markFrame();
  for (let frame = 0; frame < 10; frame++) work();
  expect(analyse().summary.frames).toMatchObject({ loop: 'found', count: 10 });
});

test('a thread with no calls may mark the frames of the thread that has them', () => {
  const { builder, work, analyse } = program();
  for (let frame = 0; frame < 6; frame++) {
    builder.thread = 1;
    builder.markFrame();
    builder.markRange('infer', () => ((builder.thread = 0), work(4 * MS), work(4 * MS)));
  }
  const { frames, ranges } = analyse().summary;
  expect(frames).toMatchObject({ loop: 'marked', count: 6, thread: 0, partsNs: { compute: 8 * MS } });
  expect(ranges[0].partsNs.compute).toBe(8 * MS);
});

test('ranges are split as frames are, and time within two of one name counts once', () => {
  const { builder, buffer, work, analyse } = program();
  builder.markRange('load', () => builder.host(90 * MS));
  for (let frame = 0; frame < 8; frame++) {
    builder.markFrame();
    builder.markRange('all', () => {
      builder.markRange('upload', () => (builder.host(2 * MS), builder.transfer('Write', buffer, 3 * MS)));
      builder.markRange('filter', () => (work(), builder.markRange('filter', work)));
    });
    builder.add('marks', { startNs: builder.nowNs, durationNs: NONE, name: builder.text({ range: 'open' }) });
  }
  const { frames, ranges } = analyse().summary;
  const [all, upload, filter, load, open] = ranges;
  expect(ranges.map(({ name }) => name)).toEqual(['all', 'upload', 'filter', 'load', 'open']);
  expect(all).toMatchObject({ perFrameNs: frames.medianNs, partsNs: frames.partsNs });
  expect(upload.partsNs).toMatchObject({ host: 2 * MS, compute: 0, transfer: upload.perFrameNs - 2 * MS });
  expect(filter).toMatchObject({ count: 16, countPerFrame: 2, partsNs: { compute: 2 * MS } });
  expect(upload.perFrameNs + filter.perFrameNs).toBe(all.perFrameNs);
  expect(load).toMatchObject({ totalNs: 90 * MS, perFrameNs: 0, countPerFrame: 0 });
  expect(open).toMatchObject({ count: 0, unended: 8, totalNs: 0, mark: NONE });
});

test("a range beside the loop gets none of the loop's work", () => {
  const { builder, buffer, work, analyse } = program();
  const queue = builder.newQueue();
  for (let frame = 0; frame < 8; frame++) {
    const startNs = builder.nowNs;
    builder.thread = 1;
    builder.markRange('decode', () => builder.host(2 * MS));
    [builder.thread, builder.nowNs] = [2, startNs];
    builder.markRange('upload', () => (builder.transfer('Write', buffer, MS, { queue }), builder.host(2 * MS)));
    [builder.thread, builder.nowNs] = [0, startNs];
    builder.markFrame();
    work(5 * MS);
  }
  const [upload, decode] = analyse().summary.ranges;
  expect(decode).toMatchObject({ perFrameNs: 2 * MS, partsNs: { host: 2 * MS, compute: 0 } });
  expect(upload.partsNs.host).toBe(2 * MS);
  expect(upload.partsNs.transfer).toBeGreaterThanOrEqual(MS);
  expect(upload.partsNs.compute).toBeLessThan(0.01 * MS);
});

test('the ranges of a loop that never waits have the time that enqueuing took', () => {
  const { builder, analyse } = program();
  const kernel = builder.kernel('sharpen');
  for (let frame = 0; frame < 20; frame++) {
    builder.markFrame();
    builder.markRange('submit', () => builder.launch(kernel, 5 * MS));
  }
  builder.finish();
  const { frames, ranges } = analyse().summary;
  expect(frames).toMatchObject({ loop: 'marked', count: 20, medianNs: 5 * MS });
  expect(ranges).toMatchObject([{ countPerFrame: 1, perFrameNs: builder.enqueueNs }]);
});
