import { expect, test } from 'vitest';
import { builtInLayout } from '~/features/kernel/analysis/types';
import { variedFrom } from './flat-data';

function varied(data, type) {
  const bytes = variedFrom(new Uint8Array(data.buffer), builtInLayout(type), 1);
  return bytes && [...new Set(new data.constructor(bytes.buffer))].sort((a, b) => a - b);
}

test('flat integers vary only as far as an index safely may', () => {
  expect(varied(new Int32Array(64), 'int')).toEqual([0, 1]);
  expect(varied(new Uint8Array(256).fill(255), 'uchar4')).toEqual([254, 255]);
  expect(varied(new Int16Array(64).fill(-7), 'short')).toEqual([-7, -6]);
});

test('flat floats vary, even from zero', () => {
  expect(varied(new Float32Array(64), 'float')).toHaveLength(64);
});

test('a counter, and data that varies already, are left alone', () => {
  expect(varied(new Int32Array(1), 'int')).toBeNull();
  expect(varied(new Int32Array(64).fill(3, 63), 'int')).toBeNull();
});
