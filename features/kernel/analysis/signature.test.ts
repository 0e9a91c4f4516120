import fc from 'fast-check';
import { expect, test } from 'vitest';
import { InputError } from '~/core/errors';
import { formatOverride, parseOverride } from './argument';
import { checkKernelOptions } from './check';
import { Declarations } from './declarations';
import { hintsOf } from './defaults';
import { parseBuildLog } from './diagnostics';
import { illegality, legalLocalSizes } from './local-sizes';
import { planArguments } from './plan-arguments';
import { flatten, preprocess } from './preprocess';

const SEEDED = { seed: 5, numRuns: 300 };
const findHeader = (name) => (name === 'h.h' ? { path: name, text: 'typedef half real;' } : null);
/** The driver's part is played by the branches that it takes, and the values that it gives. */
const declarations = (source, defines = {}, taken = [], values = null) =>
  new Declarations(preprocess(flatten(source, findHeader), defines, new Set(taken)), () => values && [...values]);

function plan(parameters, args = [], global = [64, 32], preamble = '', values = null) {
  const declared = declarations(`${preamble} kernel void k(${parameters}) {}`, {}, [], values).parametersOf('k');
  return planArguments(declared, args.map(parseOverride), { global, hints: hintsOf([]) });
}

test('a signature is read through comments, macros, conditions, typedefs and attributes', () => {
  const source = String.raw`
    /* kernel void k(int decoy) { */ // kernel void k(int decoy) {
    #include "h.h"
    #define CAT(a, b) a##b
    #define VEC(T, n) CAT(T, n)
    #define IMAGE(name) __global const unsigned char *restrict name##_ptr, \
                        unsigned name##_stride
    #if defined(WIDE) && WIDE > 2 * 2
    typedef double T;
    #elif WIDE == 4
    typedef VEC(float, WIDE) T;
    #else
    #error "no"
    #endif
    typedef float wide __attribute__((ext_vector_type(4)));
    typedef global T *Ptr;
    constant char *text = "kernel void k(int decoy) {";
    kernel void k(int prototype);
    uint helper() { return get_global_id(1); }
    __kernel __attribute__((reqd_work_group_size(8, 8, 1))) void k(IMAGE(src), Ptr out, local real t[], wide w,
        __write_only image2d_t image, sampler_t __attribute__((unused)) sampler) { helper(); }
    kernel void none(void) { get_global_id(2); }`;
  const read = declarations(source, { WIDE: '4' }, [1]);
  expect(read.parametersOf('k').map((each) => [each.name, each.kind, each.layout?.bytes, each.writable])).toEqual([
    ['src_ptr', 'buffer', 1, false],
    ['src_stride', 'scalar', 4, false],
    ['out', 'buffer', 16, true],
    ['t', 'local', 2, false],
    ['w', 'scalar', undefined, false],
    ['image', 'image', undefined, true],
    ['sampler', 'sampler', undefined, false],
  ]);
  expect([read.parametersOf('none'), read.parametersOf('helper')]).toEqual([[], null]);
  expect(hintsOf(read.bodiesOf('k')).dimensions).toBe(2);
});

test('any text can be read, and a macro that doubles itself ends', () => {
  const words =
    'kernel void k ( ) { } [ ] , ; * typedef struct int A ## \n#define \n#if \n#else \n#endif \n /* "'.split(' ');
  const texts = fc.array(fc.constantFrom(...words), { maxLength: 60, size: 'max' }).map((each) => each.join(' '));
  fc.assert(
    fc.property(texts, (text) => declarations(text).parametersOf('k') !== undefined),
    SEEDED,
  );
  const doubling = Array.from({ length: 60 }, (_, at) => `#define M${at} M${at + 1} M${at + 1}\n`).join('');
  expect(preprocess(flatten(`${doubling}M0`, findHeader), {}, new Set()).length).toBeLessThan(3e6);
});

test.each([
  ['#define F(x) x + 1\n#define G F\nG(2)', '2 + 1'],
  ['#define CAT(a, b) x a##b\nCAT(, y) CAT(1.5, f)', 'x y x 1.5f'],
  ['#define S(x) #x\nS(a b) 1e-3f >>= p->q++', '"a b" 1e-3f >>= p -> q ++'],
  ['#pragma unroll\n#pragma pack(1)\nint', '\n#pragma pack(1)\n int'],
])('the tokens of %j mean the same to a compiler', (source, tokens) => {
  expect(preprocess(flatten(source, findHeader), {}, new Set()).join(' ')).toBe(tokens);
});

test('a name that ends in a side gets that side, and a vector of offsets is 0', () => {
  const planned = plan('int sizeX, int y_dim, int2 dst_offset');
  expect(planned.map(({ value }) => value)).toEqual(['64', '32', '0,0']);
});

test('defaults follow the global size, and overrides replace them', () => {
  const parameters =
    'global float4 *a, global int *b, int width, uint srcStride, int rows, int count, int offset, int2 size, float gain, local int *t';
  expect(
    plan(parameters)
      .map(({ value }) => value)
      .join(' '),
  ).toBe('1/item:random 1/item:random 64 64 32 2048 0 64,32 1 local:1/item');
  expect(
    plan(parameters, ['0=100el:zeros', 'b=@a', 'width=hex:80070000', 'size=-1,0x10', 'gain=0.5f', 't=1K']),
  ).toMatchObject([
    { bytes: 1600, contents: { kind: 'zeros' } },
    { kind: 'same', index: 0 },
    { value: '1920' },
    ...Array(4).fill({}),
    { hex: 'ffffffff10000000' },
    { hex: '0000003f' },
    { bytes: 1024, perItem: false },
  ]);
  expect(
    plan(
      'ulong a, half h, S s',
      ['a=18446744073709551615', 'h=-1.5', 's=1,2'],
      [1],
      'typedef struct { char a; int b; } S;',
      [8, 1, 0, 4, 4],
    ).map(({ hex }) => hex),
  ).toEqual(['ffffffffffffffff', '00be', '0100000002000000']);
});

test.each([
  ['global int *a', 'a=1024', 'It takes a size with its unit'],
  ['global int *a', 'b=zeros', 'no argument "b". It has a.'],
  ['global int *a', 'a=2GiB', 'the limit is 1 GiB'],
  ['global uchar *a', 'a=0..256', 'do not fit the type uchar'],
  ['global int *a', 'a=@a', 'cannot share a'],
  ['uint a', 'a=-1', 'does not fit the type uint'],
  ['int a', 'a=1.5', 'does not fit the type int'],
  ['float4 a', 'a=1,2', 'takes 4 numbers'],
  ['int a', 'a=hex:00', 'has 4 bytes, and not 1'],
  ['int a, Unknown u', 'a=1', 'needs --arg u=VALUE'],
])('%s refuses %s', (parameters, override, message) => {
  expect(() => plan(parameters, [override])).toThrow(message);
});

test('an override is refused, or survives being written and read again', () => {
  const words =
    'image local sampler hex buffer null @b 8x4 r float 4K 1.5MiB 7B 3el 2/item zeros -1..1e30 all=2 1,2 00ff linear repeat normalized'.split(
      ' ',
    );
  let read = 0;
  const roundTrip = (parts) => {
    let override;
    try {
      override = parseOverride(`a=${parts.join(':')}`);
    } catch (error) {
      expect(error).toBeInstanceOf(InputError);
      return;
    }
    read++;
    expect(parseOverride(formatOverride(override))).toEqual(override);
  };
  fc.assert(
    fc.property(
      fc.array(fc.oneof(fc.constantFrom(...words), fc.constantFrom(...words), fc.string()), { maxLength: 3 }),
      roundTrip,
    ),
    { ...SEEDED, numRuns: 2000 },
  );
  expect(read).toBeGreaterThan(200);
});

test('options are read, and their limits are refused', () => {
  const check = (options) => checkKernelOptions({ source: 'k', ...options });
  expect(
    check({ global: '1920/VECx1K', local: '8×8, NULL,8x8', defines: ['VEC=1,2', 'F=f(1,2)', 'ON'] }),
  ).toMatchObject({
    global: [1920, 1024],
    follows: { global: true, local: false },
    locals: [[8, 8]],
    builds: ['1', '2'].map((VEC) => ({ VEC, F: 'f(1,2)', ON: '1' })),
  });
  expect(() => check({ global: '0x4' })).toThrow('Cannot read the global size');
  expect(() => check({ global: '65536x65536' })).toThrow('too large');
  expect(() => check({ source: 'é'.repeat(600_000) })).toThrow('the limit is 1 MiB');
  expect(() => check({ defines: [...'ABCDEFG'].map((name) => `${name}=1,2`) })).toThrow('the limit is 64');
});

test('legal sizes divide the grid, and keep within every limit', () => {
  const limits = { maxItems: 16, maxSides: [8, 4, 1], required: null, freeLocalBytes: 48 };
  const grid = { global: [12, 8], limits, args: plan('local int *t') };
  expect(
    legalLocalSizes(grid)
      .map((local) => local.join('x'))
      .join(' '),
  ).toBe('1x1 1x2 1x4 2x1 2x2 2x4 3x1 3x2 3x4 4x1 4x2 6x1 6x2');
  expect(illegality(null, grid)).toContain('need 64 B of local memory');
  expect(legalLocalSizes({ ...grid, limits: { ...limits, required: [3, 2, 1] } })).toEqual([[3, 2]]);
});

test.each([
  ['error: /home/a b/.cache/pocl/tempfile_x1.cl:3:5: bad', null, 3],
  ['error: /tmp/tempfile_x1.cl:3:5 <Spelling=/tmp/tempfile_x1.cl:1:9>: bad', null, 3],
  ['Compilation started\n1:3:5: error: bad\n  x = y;\n    ^\nCompilation failed', null, 3],
  ['<kernel>:3:5: error: bad', null, 3],
  ['input.cl:3:5: fatal error: bad', null, 3],
  ['<source>:3:5: error: bad\r\n', null, 3],
  ['"/tmp/OCL1.cl", line 3: error: bad', null, 3],
  ['In file included from <kernel>:1:\n/a b/util.cl:3:5: error: bad', '/a b/util.cl', 3],
  ['<command line>:3:5: error: bad', null, null],
])('the log %j', (log, file, line) => {
  expect(parseBuildLog(log, ['/a b/util.cl'])).toMatchObject([{ severity: 'error', message: 'bad', file, line }]);
});
