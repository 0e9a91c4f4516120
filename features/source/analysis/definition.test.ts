import fc from 'fast-check';
import { expect, it } from 'vitest';
import { definitionLines } from './definition';

const VARIANTS = `/* kernel void blur(int a) {
   } */
kernel void blur(int a);
#if defined OP_A
kernel void blur(int a) {}
#elif CN == 3
__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void
blur (int a)
{}
#else
kernel void blur(int a) { if (a) blur(0); }
#endif`;

it.each([
  ['-D OP_A -DCN=3', [5]],
  ['-D CN=3', [8]],
  ['-D CN=1', [11]],
  ['-D CN=(3)', [8, 11]],
])('finds the definition that was built with %s', (options, lines) => {
  expect(definitionLines(VARIANTS, 'blur', options)).toEqual(lines);
});

it('leaves open what the driver or the source itself may define', () => {
  const either = (name) => `#ifdef ${name}\nvoid k() {}\n#else\nvoid k() {}\n#endif`;
  expect(definitionLines(either('cl_khr_fp16'), 'k', '')).toEqual([2, 4]);
  expect(definitionLines(`#define OWN\n${either('OWN')}`, 'k', '')).toEqual([3, 5]);
});

it('takes the first mention of a kernel that a macro makes', () => {
  expect(definitionLines('#define K(name) kernel void name() {}\nK(add)', 'add', '')).toEqual([2]);
  expect(definitionLines('kernel void other() {}', 'add', '')).toEqual([]);
});

it('gives only lines that hold the name', () => {
  const piece = fc.constantFrom(...'void |k|(|)|{|;|\n|/*|*/|//|"|#if 0\n|#else\n|#endif\n|#elif\n'.split('|'));
  const property = fc.property(fc.array(piece, { maxLength: 40 }), (pieces) => {
    const source = pieces.join('');
    for (const line of definitionLines(source, 'k', '')) expect(source.split('\n')[line - 1]).toContain('k');
  });
  fc.assert(property, { seed: 1 });
});
