import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '~/core/errors';
import { checkKernelOptions } from './check';
import { evaluateSide, parseSize } from './size-expression';

const SEEDED = { seed: 5, numRuns: 300 };
const VALUES = { TX: '8', TY: '4u', T: '2', Tx: '3', x: '5', max_x: '0x10', N: '(1000)' };
const sizeOf = (text) => parseSize(text, Object.keys(VALUES))?.map((side) => evaluateSide(side, VALUES));
const check = (options) => checkKernelOptions({ source: 'k', ...options });

test.each([
  ['TXxTY', [8, 4]],
  ['TXXTY', [8, 4]],
  ['TX*2x(TY+1)', [16, 5]],
  ['1920/TXx1080', [240, 1080]],
  ['TxT', [2, 2]],
  ['TxxT', [3, 2]],
  ['max_xxxx2', [16, 5, 2]],
  [' 2k × 1M ', [2048, 2 ** 20]],
  ['1920*1080', [1920, 1080]],
  ['2*64x8', [128, 8]],
  ['N*2', [2000]],
  ['(N+max_x-1)/max_x*max_x', [1008]],
  ['10-4-3', [3]],
])('%s is %j', (text, sizes) => expect(sizeOf(text)).toEqual(sizes));

test('any sum of products comes out as in JavaScript, whatever the names', () => {
  const numbers = { TX: 8, TY: 4, x: 5, max_x: 16 };
  const { side } = fc.letrec((tie) => ({
    side: fc.oneof(
      { maxDepth: 2 },
      fc.nat(99).map((number) => [`${number}`, number]),
      fc.constantFrom(...Object.entries(numbers)),
      fc.tuple(tie('side'), tie('side')).map(([[a, p], [b, q]]) => [`(${a}+${b})`, p + q]),
      fc.tuple(tie('side'), tie('side')).map(([[a, p], [b, q]]) => [`(${a})*${b}`, p * q]),
    ),
  }));
  fc.assert(
    fc.property(fc.array(side, { minLength: 1, maxLength: 3 }), (sides) => {
      expect(sizeOf(sides.map(([text]) => text).join('x'))).toEqual(sides.map(([, value]) => value));
    }),
    SEEDED,
  );
});

test('any text gives whole sizes above 0, or a refusal', () => {
  const piece = fc.constantFrom(...'()+-*/x×, 0k', '7', '64', 'T', 'TX', 'U', 'é', '99999999999');
  fc.assert(
    fc.property(fc.array(piece, { minLength: 1, maxLength: 7 }), (pieces) => {
      try {
        const { global } = check({ global: `${pieces.join('')}2`, defines: ['T=2', 'TX=4'] }).sizesFor({
          T: '2',
          TX: '4',
        });
        expect(global.every((side) => Number.isInteger(side) && side > 0)).toBe(true);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
      }
    }),
    { ...SEEDED, numRuns: 2000 },
  );
});

test('arguments follow the size before -D values divide it, and each build has its own sizes', () => {
  const checked = check({ global: '(N+V-1)/Vx64/V', local: 'Vx2,4xV', defines: ['V=2,4'], buildOptions: '-D N=1001' });
  expect(checked.global).toEqual([1001, 64]);
  expect(checked.sizesFor({ V: '4' })).toEqual({
    global: [251, 16],
    locals: [
      [4, 2],
      [4, 4],
    ],
    alsoLocal: null,
  });
});

test.each([
  [{ local: 'TXxTZ' }, 'names TZ, which no -D defines'],
  [{ global: '1000/TX' }, "TX=16 does not divide the size's 1000"],
  [{ local: 'TX-8' }, 'which is 0 with TX=8'],
  [{ local: 'TYPE' }, 'is not a whole number'],
  [{ global: '(64x4' }, 'Cannot read the global size'],
  [{ global: '('.repeat(1e5) }, 'Cannot read the global size'],
])('refusal %#', (options, message) => {
  expect(() => check({ ...options, defines: ['TX=8,16', 'TYPE=float'] })).toThrow(message);
});
