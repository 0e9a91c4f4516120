import { expect, test } from 'vitest';
import { choosePlace } from './spool-folder';

const GIB = 1024 ** 3;
const memory = { path: '/tmp', isMemory: true, freeBytes: 4 * GIB };
const disk = { path: '/var/tmp', isMemory: false, freeBytes: 20 * GIB };

test("records go to memory only while they cannot crowd the program's", () => {
  expect(choosePlace([memory, disk], GIB, 8 * GIB)).toEqual({ path: '/tmp', limitBytes: GIB });
  expect(choosePlace([memory, disk], GIB, GIB)).toEqual({ path: '/var/tmp', limitBytes: GIB });
  expect(choosePlace([memory, { ...disk, freeBytes: 1e6 }], GIB, GIB)).toEqual({ path: '/tmp', limitBytes: GIB / 4 });
  expect(choosePlace([], GIB, GIB)).toBe(null);
});
