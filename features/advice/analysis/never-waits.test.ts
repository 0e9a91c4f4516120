import { expect, it } from 'vitest';
import { start, times } from '~/e2e/support/loops';
import { makeTrace } from '~/e2e/support/traces';
import { neverWaits } from './rules/never-waits';
import { typicalFrames } from './walk';

/** Each of 30 frames is 1 ms of kernels, a flush, and then `after`. */
function traced(after, kernels = 2) {
  const { p, a, b, frames } = start();
  const ends = [];
  frames(30, (frame) => {
    times(10, (at) => ends.push(p.launch(at === 0 && kernels > 1 ? b : a, 1e5)));
    p.call('clFlush', 500, { object: p.queue });
    after(p, frame, ends);
  });
  const finish = p.finish();
  const { trace, data } = makeTrace(p.build());
  return { trace, data, finish, pattern: neverWaits.find(data, { trace }, []) };
}

it.each([1, 2])("gives a loop that only enqueues %i kernels the device's pace, and says so", (kernels) => {
  const { trace, data, finish, pattern } = traced(() => {}, kernels);
  expect(trace.frames).toMatchObject({ count: 30, medianNs: 1e6, enqueueNs: 110_500 });
  expect(trace.frames.partsNs.compute).toBeGreaterThan(0.9e6);
  expect(trace.kernels.reduce((sum, row) => sum + row.launchesPerFrame, 0)).toBe(10);
  expect(trace.busy.perFrameNs).toBeCloseTo(1e6, -4);
  expect(new Set(typicalFrames(data, { trace }).map(({ calls }) => calls))).toEqual(new Set([11]));
  const finding = neverWaits.judge(pattern, [], { trace });
  expect(finding.verdict).toMatch(/reads 111 µs where the device takes 1(\.0+)? ms/);
  expect(finding.evidence[1].call).toBe(finish);
});

it.each([
  ['waits in each frame', (p) => p.finish()],
  ['is slower than its device', (p) => p.host(1e6)],
  [
    'waits for the frame before',
    (p, frame, ends) =>
      frame > 0 && p.call('clWaitForEvents', Math.max(200, p.waitNs() - 1e6), { events: [ends.at(-11)] }),
  ],
])('says nothing of a loop that %s', (_, after) => {
  const { trace, pattern } = traced(after);
  expect([trace.frames.count, trace.frames.enqueueNs, pattern]).toEqual([30, null, null]);
});
