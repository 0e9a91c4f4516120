import fc from 'fast-check';
import { expect, test } from 'vitest';
import { textWidth } from './shapes';
import { stretchBand } from './stretches';

const NAMES = ['alloc', 'transfer', 'frame', 'fill', 'image', 'launch', 'dvfs'];

test('every stretch is named within the width, clear of the others, at a height that their lengths do not change', () => {
  const lengths = fc.array(fc.nat(1000), { minLength: NAMES.length, maxLength: NAMES.length });
  const property = fc.property(lengths, fc.integer({ min: 120, max: 1800 }), (drawn, width) => {
    const bandOf = (all) => {
      let end = 0;
      const stretches = all.map((length, at) => ({ label: NAMES[at], from: end, to: (end += length) }));
      return stretchBand(stretches, (value) => (width * value) / (end || 1), width, 0);
    };
    const { shapes, bottom } = bandOf(drawn);
    expect(bottom).toBe(bandOf(NAMES.map(() => 1)).bottom);
    const names = shapes
      .filter(({ text }) => text)
      .map(({ text, x, y }) => ({ text, y, left: x - textWidth(text) / 2, right: x + textWidth(text) / 2 }));
    expect(names.map(({ text }) => text).sort()).toEqual([...NAMES].sort());
    for (const [at, { y, left, right }] of names.entries()) {
      expect(left).toBeGreaterThanOrEqual(names[at - 1]?.y === y ? names[at - 1].right : 0);
      expect(right).toBeLessThanOrEqual(width);
    }
  });
  fc.assert(property, { seed: 3, numRuns: 100 });
});
