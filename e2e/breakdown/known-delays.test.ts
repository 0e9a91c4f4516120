// The margins here survive a loaded machine. `npm run bench -- breakdown` holds the parts to 5% of the frame.
import { afterAll, expect, it } from 'vitest';
import { pocl } from '../support/drivers';
import { buildKnownFrame, knownPartsNs, SCENES } from './known-frame.mjs';

const { trace, remove } = buildKnownFrame();
afterAll(remove);

it.each(Object.keys(SCENES))('puts each known delay in its part, with a first use told by %s', (name) => {
  const { frames, invalidTimestamps, buffers, leaks } = trace(SCENES[name], 40, pocl());
  expect(frames).toMatchObject({ loop: 'found', count: 40 });
  expect(invalidTimestamps).toBe(0);
  const known = knownPartsNs(SCENES[name]);
  // Load lengthens any part and shortens none, so a delay that is put in the wrong part shows in the right one.
  for (const [part, ns] of Object.entries(known)) expect(frames.partsNs[part], part).toBeGreaterThan(0.6 * ns);
  expect(frames.partsNs.compute).toBeLessThan(known.compute + 4.5e6);
  expect(frames.estimates.map(({ part }) => part).sort()).toEqual(['allocate', 'compute']);
  expect(buffers.find(({ bytes }) => bytes === 2 ** 20)).toMatchObject({
    count: 40,
    createdPerFrame: 1,
    unreleased: 0,
  });
  expect(leaks.filter(({ type }) => type === 'growing')).toEqual([]);
});

it('says so when nothing tells what a first use costs', () => {
  const { notes, buffers } = trace({ launches: 1, faults: false }, 10, pocl());
  expect(notes.map(({ kind }) => kind)).toContain('first-use');
  expect(buffers.find(({ bytes }) => bytes === 2 ** 20).firstUseNs).toBeNull();
});
