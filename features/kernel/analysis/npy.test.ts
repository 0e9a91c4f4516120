import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '~/core/errors';
import { formatOverride, parseOverride } from './argument';
import { Declarations } from './declarations';
import { hintsOf } from './defaults';
import { parseNpyHeader } from './npy';
import { planArguments } from './plan-arguments';
import { preprocess } from './preprocess';

const SEEDED = { seed: 5, numRuns: 300 };

function header(descr, shape, order = 'False', version = 1) {
  const text = `{'descr': '${descr}', 'fortran_order': ${order}, 'shape': (${shape.map((side) => `${side},`).join(' ')}), }\n`;
  const length = [text.length, 0, ...(version > 1 ? [0, 0] : [])];
  return Buffer.concat([Buffer.from('\x93NUMPY', 'latin1'), Buffer.from([version, 0, ...length]), Buffer.from(text)]);
}

test('any header is read', () => {
  const types = fc.constantFrom(['|u1', 'uchar', 1], ['|b1', 'uchar', 1], ['<f2', 'half', 2], ['<i8', 'long', 8]);
  const shapes = fc.array(fc.nat(500), { maxLength: 4 });
  fc.assert(
    fc.property(types, shapes, fc.constantFrom(1, 2, 3), ([descr, scalar, bytes], shape, version) => {
      const start = header(descr, shape, 'False', version);
      const fileBytes = start.length + shape.reduce((product, side) => product * side, bytes);
      expect(parseNpyHeader(start, fileBytes)).toEqual({ scalar, shape, offset: start.length });
    }),
    SEEDED,
  );
});

test('a damaged header is refused, or still accounts for every byte of the file', () => {
  const sound = header('<f4', [6, 8]);
  fc.assert(
    fc.property(fc.nat(sound.length - 1), fc.nat(255), fc.boolean(), (at, byte, isCut) => {
      const start = isCut ? sound.subarray(0, at) : Buffer.from(sound).fill(byte, at, at + 1);
      try {
        const found = parseNpyHeader(start, sound.length + 192);
        if (found) expect(found.offset + 4 * found.shape.reduce((a, b) => a * b, 1)).toBe(sound.length + 192);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test.each([
  [header('>f4', [48]), 'big-endian'],
  [header('<c8', [24]), 'is no OpenCL scalar'],
  [header('|O', [24]), 'is no OpenCL scalar'],
  [header('<f4', [6, 8], 'True'), 'Fortran order'],
  [header('<f4', [7, 8]), 'needs 224 bytes, and it has 192'],
  [header('<f4', [48], 'False', 9), 'version 9'],
])('refusal %#', (start, message) => expect(() => parseNpyHeader(start, start.length + 192)).toThrow(message));

test('a path keeps every character', () => {
  fc.assert(
    fc.property(
      fc.constantFrom('', '4KiB:', 'image:8x4:r:float:'),
      fc.string({ minLength: 1, unit: 'grapheme' }),
      (before, path) => {
        expect(formatOverride(parseOverride(`a=${before}file:${path}`))).toBe(`a=${before}file:${path}`);
      },
    ),
    SEEDED,
  );
  expect(parseOverride('a=file:A:file:Ｂ=1').value.contents.path).toBe('A:file:Ｂ=1');
  expect(() => parseOverride('a=zeros:file:x')).toThrow('may come before file:');
  expect(() => parseOverride('a=file:')).toThrow('Expected a path');
});

function plan(parameter, before, bytes, scalar?, shape?) {
  const declared = new Declarations(preprocess([`kernel void k(${parameter} a) {}`], {}, new Set()), () => null);
  const override = parseOverride(`a=${before}file:f`);
  override.value.contents.facts = { offset: 0, bytes, npy: scalar ? { scalar, shape } : null };
  return planArguments(declared.parametersOf('k'), [override], { global: [64, 32], hints: hintsOf([]) })[0].value;
}

test('a file gives its size to a buffer, and its shape to an image', () => {
  expect(plan('global float4 *', '', 160, 'float', [10, 4])).toBe('160B:file:f');
  expect(plan('image2d_t', '', 48, 'uchar', [6, 8])).toBe('image:8x6:r:unorm_int8:file:f');
  expect(plan('image2d_t', '', 768, 'float', [6, 8, 4])).toBe('image:8x6:rgba:float:file:f');
  expect(plan('image2d_t', '8x6:rg:', 96)).toBe('image:8x6:rg:unorm_int8:file:f');
});

test.each([
  [['global float *', '', 80, 'double', [10]], 'holds float64, and it takes float32'],
  [['global float3 *', '', 48, 'float', [4, 3]], 'the room of 4 values'],
  [['global float4 *', '', 40], 'no whole number of its elements of 16 bytes'],
  [['global float *', '1/item:', 40], '40 bytes of data, and its size is 8,192 bytes'],
  [['image2d_t', '', 144, 'uchar', [6, 8, 3]], 'with 1, 2 or 4 channels'],
  [['image2d_t', '6x8:', 48, 'uchar', [6, 8]], 'which is 8x6 with 1 channel'],
  [['image2d_t', '', 48], "Give the file's size and format"],
  [['int', '', 4], 'It takes numbers'],
])('%j is refused', (given, message) => expect(() => plan(...given)).toThrow(message));
