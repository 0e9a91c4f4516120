import { expect, test } from 'vitest';
import { laneBeside, layoutOf, RULER, tracksBetween } from './layout';
import { momentAt, shareAt } from './strip';

const outline = {
  laneGroups: Array.from({ length: 40 }, (_, at) => ({ id: `thread ${at}`, kind: 'thread', lanes: at === 1 ? 3 : 1 })),
  counters: [{ unit: 'Hz' }, { unit: '°C' }],
};
const idsOf = (tracks) => tracks.map(({ id }) => id);

test('a pinned track stays under the ruler, and hides what scrolls under it', () => {
  const layout = layoutOf(outline, { folded: {}, pinned: ['thread 30', 'gone'] }, 600);
  for (const scrollTop of [0, 500]) expect(idsOf(tracksBetween(layout, scrollTop, RULER + 10))).toEqual(['thread 30']);
  expect(idsOf(tracksBetween(layout, 0, layout.pinnedHeight + 1))).toEqual(['thread 0']);
  expect(idsOf(tracksBetween(layout, 500, RULER, 300))).not.toContain('thread 0');
  expect([laneBeside(layout, 32, 1), laneBeside(layout, 32, -1)]).toEqual([0, undefined]);
});

test('pins that would leave no room to scroll only come first', () => {
  const layout = layoutOf(outline, { folded: {}, pinned: idsOf(outline.laneGroups).reverse() }, 600);
  expect(layout.pinnedHeight).toBeLessThanOrEqual(200);
  expect(layout.tracks[10]).toMatchObject({ id: 'thread 29', wantsPin: true, isPinned: false });
});

test('a folded track’s lanes share a band, and the clocks begin folded', () => {
  const layout = layoutOf(outline, { folded: { 'thread 1': true }, pinned: [] }, 600);
  expect([laneBeside(layout, 0, 1), laneBeside(layout, 1, 1), laneBeside(layout, 3, -1)]).toEqual([1, 4, 0]);
  const tops = ({ tracks }) => new Set(tracks.at(-1).counters.map(({ top }) => top)).size;
  expect([tops(layout), tops(layoutOf(outline, { folded: { clocks: false }, pinned: [] }, 600))]).toEqual([1, 2]);
});

test('the main thread, the queues and the clocks come before the other threads', () => {
  const laneGroups = ['frames', 'ranges 0', 'ranges 1', 'thread 0', 'thread 1', 'queue'].map((id) => {
    const [kind, thread] = id.split(' ');
    return { id, kind, thread: thread && Number(thread), lanes: 1 };
  });
  const { tracks } = layoutOf({ ...outline, laneGroups, mainThread: 1 }, { folded: {}, pinned: [] }, 600);
  expect(idsOf(tracks)).toEqual(['frames', 'ranges 1', 'thread 1', 'queue', 'clocks', 'ranges 0', 'thread 0']);
});

test('the strip gives a long frame the width of a short one', () => {
  const bars = [
    { fromNs: 10, toNs: 20 },
    { fromNs: 20, toNs: 1020 },
  ];
  expect([0, 15, 20, 520, 9999].map((ns) => shareAt(bars, ns))).toEqual([0, 0.25, 0.5, 0.75, 1]);
  expect([-1, 0.25, 0.75, 2].map((share) => momentAt(bars, share))).toEqual([10, 15, 520, 1020]);
});

test('a quiet thread begins folded, unless it is the main one', () => {
  const laneGroups = [0, 1, 2].map((at) => ({ id: `thread ${at}`, thread: at, lanes: 1, isQuiet: at !== 1 }));
  const foldedBy = (folded) =>
    layoutOf({ laneGroups, counters: [], mainThread: 0 }, { folded, pinned: [] }, 600).tracks.map((t) => t.isFolded);
  expect(foldedBy({})).toEqual([false, false, true]);
  expect(foldedBy({ 'thread 2': false })).toEqual([false, false, false]);
});
