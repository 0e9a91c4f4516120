import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FrameBuilder } from '~/e2e/support/frames';
import { DifferenceMeter } from './outputs';
import { planOf } from './plan';

test('a wait is put off only while another thread has steps, and ends before whatever followed it', () => {
  const frame = new FrameBuilder();
  const buffer = frame.buffer(64);
  const read = frame.read(buffer);
  frame.addOne(buffer, { thread: 1 });
  frame.read(buffer, { thread: 1, follows: [read] });
  frame.addOne(buffer, { follows: [2] });
  const { deferred, settles, isIdle } = planOf(frame.build().frame);
  expect([...deferred]).toEqual([read]);
  expect(settles).toEqual([[], [], [read], [], []]);
  expect(isIdle).toEqual([true, false, false, true, false]);
});

test('a frame that releases a buffer and makes none like it cannot follow itself', () => {
  const plans = [64, 128].map((bytes) => {
    const frame = new FrameBuilder();
    frame.step({ kind: 'release', object: frame.buffer(64) });
    frame.step({ kind: 'create', object: frame.buffer(bytes) });
    return planOf(frame.build().frame);
  });
  expect(plans).toMatchObject([{ repeats: true, handovers: { memory: [{ from: 2, to: 1 }] } }, { repeats: false }]);
});

test('a difference is the same however its bytes are cut into pieces', () => {
  const bytes = fc.uint8Array({ minLength: 32, maxLength: 32 });
  const property = fc.property(bytes, bytes, fc.nat(8), (got, expected, words) => {
    const [whole, cut] = [new DifferenceMeter(), new DifferenceMeter()];
    whole.add(got, expected);
    cut.add(got.subarray(0, 4 * words), expected.subarray(0, 4 * words));
    cut.add(got.subarray(4 * words), expected.subarray(4 * words));
    expect(cut.difference).toEqual(whole.difference);
    expect(whole.difference?.bytes ?? 0).toBe(got.filter((byte, at) => byte !== expected[at]).length);
  });
  fc.assert(property, { seed: 1 });
});
