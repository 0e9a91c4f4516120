import fc from 'fast-check';
import { expect, test } from 'vitest';
import { gridUseOf } from './grid-use';
import { roundingLocalSizes, stridedGlobalSizes } from './other-grids';
import { preprocess } from './preprocess';

const IDS = 'int x = get_global_id(0), y = get_global_id(1);';
const useOf = (...bodies) => gridUseOf(bodies.map((body) => preprocess([body], {}, new Set())));
const sidesOf = (flags) => [...'xyz'].filter((_, at) => flags[at]).join('');

test.each([
  ['if (x >= w || y >= h) return; o[y * w + x] = 1;', 'xy'],
  ['int i = y * w + x; if (x < w && h > y) { o[i] = 1; }', 'xy'],
  ['if (x < w) { if (!(y < h)) { return; } *(o + y * w + x) = 1; }', 'xy'],
  ['int2 p = (int2)(x, y); if (any(p >= size)) return; write_imagef(o, p, 0);', 'xy'],
  ['int n = sizes[0]; global int *p = o + x * 4; if (x < n) *p = x * 2;', 'x'],
  ['if (x < w) t[get_local_id(0)] = a[x]; barrier(1); if (x < w) o[x] = t[0];', 'x'],
  ['if (y >= h) return; o[y * w + x] = 1;', 'y'],
  ['o[y * w + x] = 1;', ''],
  ['float4 v = vload4(x, a); if (x < w) o[x] = v;', ''],
  ['float v = *(global float *)(a + x); if (x < w) o[x] = v;', ''],
  ['global float *p = a + x; float v = (float)*p; if (x < w) o[x] = v;', ''],
  ['if (x > 0) o[x] = 1;', ''],
  ['if (x < 1) return; o[x] = 1;', ''],
  ['if (x >= w && y >= h) return; o[y * w + x] = 1;', ''],
  ['if (x < w) o[x] = 1; else o[x] = 0;', ''],
  ['if (x < w) o[x] = 1; p[x] = 0;', ''],
  ['if (x >= w) return; barrier(1); o[x] = 1;', ''],
])('%s checks the bounds of "%s"', (body, sides) => {
  expect(sidesOf(useOf(IDS + body).checksBounds)).toBe(sides);
});

test('a function that is called before the test may read out of bounds', () => {
  expect(useOf(`${IDS} float v = f(a, x); if (x < w) o[x] = v;`, 'return a[i];').checksBounds[0]).toBe(false);
  expect(useOf(`${IDS} if (x < w) o[x] = f(a, x);`, 'return a[i];').checksBounds[0]).toBe(true);
});

test.each([
  ['for (size_t i = get_global_id(0); i < n; i += get_global_size(0)) o[i] = 1;', 'x'],
  ['int step = get_num_groups(0) * get_local_size(0); while (x < n) { o[x] = 1; x += step; }', 'x'],
  [
    'for (int j = y; j < h; j = j + get_global_size(1)) for (int i = x; i < w; i += get_global_size(0)) o[j * w + i] = 1;',
    'xy',
  ],
  ['for (int i = x; i < n; i += 64) o[i] = 1;', ''],
  ['for (int i = 0; i < 4; i++) o[x + i * get_global_size(0)] = 1;', ''],
])('%s strides along "%s"', (body, sides) => {
  const use = useOf(IDS + body);
  expect(sidesOf(use.strides)).toBe(sides);
  expect(stridedGlobalSizes([4096, 4096], [16, 4], use).length > 0).toBe(sides !== '');
});

test('any tokens are judged', () => {
  const token = fc.constantFrom(...'(){}[];,<=*!x', 'if', 'else', 'for', 'while', 'return', '&&', 'get_global_id', '0');
  fc.assert(
    fc.property(fc.array(token, { maxLength: 40 }), (body) => void expect(gridUseOf([body]).strides).toHaveLength(3)),
    { seed: 5, numRuns: 1000 },
  );
});

test('only sizes that need it are rounded, on the sides that are checked', () => {
  const [both, onlyY] = [
    [true, true],
    [false, true],
  ].map((checksBounds) => ({ checksBounds, strides: [] }));
  expect(roundingLocalSizes([1024, 1024], both)).toEqual([]);
  expect(roundingLocalSizes([1920, 1080], both).map((local) => local.join('x'))).toEqual(['256x1', '16x16']);
  expect(roundingLocalSizes([1920, 1080], onlyY)).toEqual([[16, 16]]);
});
