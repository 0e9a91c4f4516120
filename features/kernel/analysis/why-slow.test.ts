import fc from 'fast-check';
import { expect, test } from 'vitest';
import { mathsOptionsFor } from './build-options';
import { describeDifference, measureDifference } from './difference';
import { parseShaderDb, sourceOfOnly } from './mali-compiler';
import { preprocess } from './preprocess';
import { vectorLayout } from './types';
import { bandwidthOf, whySlow } from './why-slow';

const tokensOf = (source) => preprocess([source], {}, new Set());

/** Mesa 26 printed these for a T760, a G72 and a G610. */
const PRINTED = [
  `Unknown DRM_IOCTL_PANFROST_GET_PARAM 43
CL shader: 14 inst, 8 bundles, 2 registers, 4 threads, 12 quadwords, 0 loops, 0:0 spills:fills
CL shader: 8 inst, 5 bundles, 1 registers, 4 threads, 7 quadwords, 0 loops, 0:0 spills:fills`,
  'MESA_SHADER_KERNEL shader: 165 instrs, 133 tuples, 39 clauses, 22.000000 cycles, 5.291667 arith, 0.000000 t, 22.000000 ldst, 0.000000 v, 0 preloads, 1 threads, 2320 code size, 4 loops, 0:0 spills:fills, 1000 spill cost, 12 registers used, 6 uniforms used',
  'MESA_SHADER_KERNEL shader: 11 instrs, 2.000000 cycles, 0.015625 fma, 0.125000 cvt, 0.125000 sfu, 0.000000 v, 0.000000 t, 2.000000 ls, 128 code size, 2 threads, 0 loops, 0:0 spills:fills, 0 spill cost, 7 registers used, 2 uniforms used',
];

test("each of Mesa's three formats is read", () => {
  expect(PRINTED.map(parseShaderDb)).toEqual([
    { instructions: 8, registers: 1, spills: 0, fills: 0, cycles: null, busiestUnit: null },
    { instructions: 165, registers: 12, spills: 0, fills: 0, cycles: 22, busiestUnit: 'load/store' },
    { instructions: 11, registers: 7, spills: 0, fills: 0, cycles: 2, busiestUnit: 'load/store' },
  ]);
  const spilling =
    'MESA_SHADER_KERNEL shader: 1407 instrs, 1356 tuples, 816 clauses, 806.000000 cycles, 23.416666 arith, 0.000000 t, 806.000000 ldst, 0.000000 v, 0 preloads, 1 threads, 32160 code size, 1 loops, 300:359 spills:fills, 15160 spill cost, 61 registers used, 6 uniforms used';
  expect(whySlow({ compiler: parseShaderDb(spilling) })[0]).toMatch(
    /1,407 instructions and 61 registers\. .* 300 spills .* 359 loads .* 806 cycles, bound by the load/,
  );
});

test('a line that is cut short gives no figure that the whole line lacks', () => {
  fc.assert(
    fc.property(fc.constantFrom(PRINTED[1], PRINTED[2]), fc.nat(260), (line, length) => {
      const whole = parseShaderDb(line);
      for (const [key, value] of Object.entries(parseShaderDb(line.slice(0, length)) ?? {}))
        expect([null, whole[key]]).toContain(value);
    }),
    { seed: 5 },
  );
});

test('a source keeps one kernel, and what that calls', () => {
  const source =
    'struct s { int a; }; kernel void a() {} __attribute__((x(1))) kernel void b() { c(); } __kernel void c() {} int f() {}';
  expect(sourceOfOnly('b', tokensOf(source))).toBe(
    tokensOf('struct s { int a; }; __attribute__((x(1))) kernel void b() { c(); } void c() {} int f() {}').join(' '),
  );
});

test('bandwidth is worded as an upper figure', () => {
  const [slow, fast] = [1e6, 5e4].map((ns) => whySlow({ bandwidth: bandwidthOf(1e6, ns, 1e10) })[0]);
  expect(slow).toMatch(/at most 1(\.0+)? GB\/s: 10% of the 10(\.0+)? GB\/s .* may go to arithmetic/);
  expect(fast).toMatch(/more than the 10.* If it touches all those bytes/);
});

test('only options that could change a kernel are tried', () => {
  const optionsFor = (source, given = '') => mathsOptionsFor(tokensOf(source), given).join(' ').replaceAll('-cl-', '');
  expect(optionsFor('int a = v.s0 + 0x1e;')).toBe('');
  expect(optionsFor('a = b * 0.5f + 1e-3f;')).toBe('mad-enable fast-relaxed-math');
  expect(optionsFor('a = b * 0.5;', '-cl-fast-relaxed-math')).toBe('single-precision-constant');
});

test('a difference is told in plain terms', () => {
  const differenceOf = (...arrays) =>
    measureDifference(
      ...arrays.map((each) => new Uint8Array(Float32Array.from(each).buffer)),
      vectorLayout('float', 1),
    );
  const far = differenceOf([1, 2.5, NaN, NaN], [1, 2, 8, NaN]);
  expect([far.holds, describeDifference('out', far)]).toEqual([
    false,
    '50% of the values in out differ, by at most 0.5 where values reach 8, 1 by a NaN or an infinity',
  ]);
  expect(differenceOf([1.000001, 0], [1, -0])).toMatchObject({ holds: true, differing: 1 });
});
