import { expect, test } from 'vitest';
import { SIGNATURES } from './api';

/** On 32-bit ARM a 64-bit argument takes an even pair of r0 to r3. One that meets r3 leaves it empty. */
function skipsR3([, ...args]) {
  let register = 0;
  for (const type of args) {
    if (type === 'bits' && register === 3) return true;
    register += type === 'bits' ? 2 + (register % 2) : 1;
  }
  return false;
}

test('no call but the maps, which work around it, has the shape that koffi gets wrong on 32-bit ARM', () => {
  const affected = Object.keys(SIGNATURES).filter((name) => skipsR3(SIGNATURES[name]));
  expect(affected).toEqual(
    process.arch === 'arm' ? [] : ['clEnqueueMapBuffer', 'clEnqueueMapImage', 'clEnqueueMigrateMemObjects'],
  );
});
