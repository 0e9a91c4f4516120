import fc from 'fast-check';
import { expect, test } from 'vitest';
import { readOnlyParameters } from './kernel-writes';

const isRead = (body, head = '') => readOnlyParameters(`${head} kernel void k(global int *p) { ${body} }`, 'k')[0];

test('a parameter is only read if it is declared so', () => {
  const list =
    '__global const uchar *a, constant int *b, global int *const c, read_only image2d_t d, __write_only image2d_t e';
  expect(readOnlyParameters(`__kernel void k(${list}) { *c = 1; f(a, b); }`, 'k')).toEqual([
    true,
    true,
    false,
    true,
    false,
  ]);
});

test.each([
  'x = p[i];',
  'x = *p + p[q[1]];',
  'if (p[0] == 1 && p[1] <= 2) x = p->y;',
  '/* p[0] = 1; */',
  'q[p[i]] = 1;',
])('"%s" only reads', (body) => expect(isRead(body)).toBe(true));

test.each([
  ...['p[i] = 1;', 'p[q[i]].x += 1;', '*p >>= 1;', '(*p)++;', '--p[0];', 'p->a.b = 1;', 'p[i].row[2] = 0;'],
  ...[
    'atomic_inc(&p[0]);',
    'atomic_inc(p);',
    'vstore4(x, 0, p + 1);',
    'global int *q = p;',
    '*(p + 1) = 2;',
    '*p++ = 1;',
  ],
])('"%s" may write', (body) => expect(isRead(body)).toBe(false));

test('macros and directives leave it in doubt', () => {
  expect(isRead('SWAP(p[0], p[1]);', '#define SWAP(a, b) a = b\n')).toBe(false);
  expect(
    readOnlyParameters('kernel void k(const global int *a,\n#if X\nint b,\n#endif\nconst global int *c) {}', 'k'),
  ).toEqual([true]);
  const twice = 'kernel void k(global int *p) { x = p[0]; }\n#else\nkernel void k(global int *p) { p[0] = x; }';
  expect(readOnlyParameters(twice, 'k')).toEqual([false]);
});

test('any text gives an answer', () => {
  const words = fc.array(fc.constantFrom(...'k p ( ) { } [ ] * , ; = /* // # const . -> \n'.split(' ')), {
    maxLength: 40,
  });
  const holds = (all) =>
    readOnlyParameters(`k(int *p ${all.join(' ')}`, 'k').every((each) => typeof each === 'boolean');
  fc.assert(fc.property(words, holds), { seed: 1 });
});
