import { expect, test } from 'vitest';
import { countLate } from '../host/late';
import { frameTimes } from '../tables/frame-times';
import { withDisturbed } from './disturbed';

const edgesNs = Float64Array.of(0, 10, 110, 210, 220, 232, 242);
const loop = { how: 'found', edgesNs, threads: [0], otherLoopThreads: [] };
const during = (...spans) => withDisturbed(loop, { disturbed: spans.map(([startNs, endNs]) => ({ startNs, endNs })) });

test('a frame that a capture touches is in no figure', () => {
  const disturbed = during([10, 50], [50, 150]);
  expect(disturbed.disturbed).toEqual([{ first: 1, end: 3 }]);
  const [startNs, endNs, none] = [edgesNs.subarray(0, -1), edgesNs.subarray(1), new Float64Array(6)];
  const rest = ['allocate', 'transfer', 'launch', 'compute', 'sleeping', 'descheduled', 'pacing', 'tracer'];
  const host = endNs.map((ns, row) => ns - startNs[row]);
  const frames = { startNs, endNs, host, ...Object.fromEntries(rest.map((name) => [name, none])) };
  expect(frameTimes(frames, null, disturbed)).toMatchObject({ medianNs: 10, p99Ns: 12, worstNs: 12, worstFrame: 4 });
  expect(countLate(frames, { periodNs: null, loop: 'found', disturbed: disturbed.disturbed }, 11)).toBe(1);
});

test('no frame is left out if all or none are disturbed', () => {
  expect([during([0, 300]), during([242, 300])]).toEqual([loop, loop]);
});
