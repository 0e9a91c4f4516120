import { expect, test } from 'vitest';
import { capturedText } from './named-arguments';

test.each([
  ['2MiB, as captured', '2 MiB'],
  ['4B', '4 B'],
  ['local:2048KiB', 'local 2 MiB'],
  ['image:640x480:r:unorm_int8, as captured', 'image 640x480, r, unorm_int8'],
  ['@src', 'same as src'],
  ['hex:12B', 'hex:12B'],
  ['1920', '1920'],
])('the captured argument %s reads as %s', (value, text) => expect(capturedText(value)).toBe(text));
