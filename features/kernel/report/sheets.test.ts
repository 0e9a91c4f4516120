import fc from 'fast-check';
import { expect, test } from 'vitest';
import { variantName } from '~/core/session/workbench';
import { enqueueCall } from './enqueue-call';
import { buildsOf, lineSheets, planeSheets, stepFrom } from './sheets';

function configuration(local, defines = {}) {
  return { variant: variantName({ local, defines }), local, defines, fate: 'measured', reason: null, medianNs: 1 };
}

test('every configuration is under its own labels, once, and the arrow keys reach it', () => {
  const spaces = fc.integer({ min: 1, max: 3 }).chain((dimensions) => {
    const local = fc.array(fc.integer({ min: 1, max: 30 }), { minLength: dimensions, maxLength: dimensions });
    const one = fc.tuple(fc.option(local), fc.constantFrom('1', '2')).map(([sides, V]) => configuration(sides, { V }));
    return fc.tuple(fc.constant(dimensions), fc.uniqueArray(one, { selector: ({ variant }) => variant, size: '+1' }));
  });
  fc.assert(
    fc.property(spaces, ([dimensions, all]) => {
      const maps = dimensions === 1 ? [lineSheets(all)] : buildsOf(all).map((build) => planeSheets(all, build));
      const reached = [];
      for (const sheets of maps) {
        const cells = sheets.flatMap(({ caption, columns, rows }) =>
          rows.flatMap(({ label, cells }) =>
            cells.flatMap((cell, at) => {
              const sides = [columns[at], label, caption.replace('z = ', '')].slice(0, dimensions).filter(Boolean);
              if (cell) expect(cell.variant.split(' ')[0]).toBe(sides.join('x'));
              return cell ?? [];
            }),
          ),
        );
        let at = cells[0];
        for (let step = 0; step < cells.length; step++, at = stepFrom(sheets, at, 'ArrowRight')) {
          reached.push(at);
          expect(cells).toContain(stepFrom(sheets, at, 'ArrowDown'));
        }
      }
      expect(reached.map(({ variant }) => variant).sort()).toEqual(all.map(({ variant }) => variant).sort());
    }),
    { seed: 5, numRuns: 25 },
  );
});

test('the call to copy has the -D values, and the global size that they divide', () => {
  expect(enqueueCall([1920, 1080], { ...configuration([16, 4], { VEC: '4' }), global: [480, 1080] })).toBe(
    `// Build with -D VEC=4
size_t global[] = {480, 1080};
size_t local[] = {16, 4};
clEnqueueNDRangeKernel(queue, kernel, 2,
    NULL, global, local, 0, NULL, NULL);`,
  );
  expect(enqueueCall([64], configuration(null))).toMatch(/^size_t global\[] = \{64};\n.*\n.*global, NULL, 0/);
});
