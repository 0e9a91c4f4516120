import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { listFrame } from './frame-listing';

const MS = 1e6;

/** The first frame also builds, and so is warm-up. */
function traced(frame) {
  const p = new TraceBuilder();
  const made = { blur: p.kernel('blur'), sum: p.kernel('sum'), buffer: p.buffer(4096), other: p.newQueue() };
  for (let number = 0; number < 10; number++) {
    p.transfer('Write', made.buffer, 1000);
    if (number === 0) p.program('kernel void late() {}', 500 * MS);
    frame(p, made);
  }
  return makeTrace(p.build());
}

function plain(p, { blur, sum, buffer }) {
  for (const kernel of [blur, blur, sum]) p.launch(kernel, kernel === blur ? 2 * MS : MS);
  p.transfer('Read', buffer, 1000);
  p.sleep(3 * MS);
}

test('a frame lists its commands in order, and what its wait waited for', () => {
  const { trace, data } = traced(plain);
  const { steps, durationNs } = listFrame(trace, data, 4);
  const names = ['WriteBuffer 4 KiB', 'blur', 'blur', 'sum', 'ReadBuffer 4 KiB', 'host sleeps'];
  expect(steps.map(({ name }) => name)).toEqual(names);
  expect(steps.map(({ deviceNs }) => deviceNs)).toEqual([1000, 2 * MS, 2 * MS, MS, 1000, null]);
  expect(steps.map(({ waitedFor }) => waitedFor?.length)).toEqual([0, undefined, undefined, undefined, 2, undefined]);
  expect(steps[4].waitedFor).toEqual([
    { name: 'blur', count: 2, ns: expect.closeTo(4 * MS, -5) },
    { name: 'sum', count: 1, ns: MS },
  ]);
  expect(steps.reduce((sum, { hostNs }) => sum + hostNs, 0)).toBe(durationNs);
});

test("a wait names its own queue's commands, and not those that ran beside them", () => {
  const { trace, data } = traced((p, { blur, sum, other }) => {
    p.launch(sum, MS, { queue: other });
    p.launch(blur, 2 * MS);
    p.finish();
  });
  const wait = listFrame(trace, data, 5).steps.find(({ api }) => api === 'clFinish');
  expect(wait.waitedFor.map(({ name }) => name)).toEqual(['blur']);
});

test('warm-up has its numbers too, and a frame past the last is refused', () => {
  const { trace, data } = traced(plain);
  expect(trace.frames).toMatchObject({ count: 10, warmUp: 1 });
  const apisOf = (number) => listFrame(trace, data, number).steps.map(({ api }) => api);
  expect(apisOf(1)).toContain('clBuildProgram');
  expect(apisOf(2)).toEqual(apisOf(10));
  expect(() => apisOf(11)).toThrow('There is no frame 11: the trace has 10 frames.');
});
