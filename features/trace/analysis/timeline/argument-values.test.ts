import fc from 'fast-check';
import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { holds } from '~/features/kernel/analysis/conditions';
import { parametersIn } from '~/features/kernel/analysis/traced-signature';
import { kernelArguments } from './argument-values';
import { namedArguments } from './arguments';
import { withParameterNames } from './parameter-names';
import { TraceSource } from './source';

/** Launches the kernel `k` with a buffer and then these arguments. */
function launched(source, details, found) {
  const program = new TraceBuilder();
  const kernel = program.kernel('k', program.program(source));
  program.argument(kernel, 0, program.buffer(4096));
  const sets = details.map((detail, at) =>
    program.call('clSetKernelArg', 9, { object: kernel, detail: { offset: at + 1, ...detail } }),
  );
  const launch = program.launch(kernel, 1000);
  const { trace, data } = makeTrace(program.build());
  const traced = new TraceSource(trace, data);
  if (found) {
    kernelArguments(traced, launch);
    traced.learnSources(new Map([[launch, found]]));
  }
  return { ...kernelArguments(traced, launch), sets: sets.map((call) => namedArguments(traced, call)) };
}

test('values are read by their declared types, through macros and typedefs', () => {
  const source = `
    #define REAL float
    typedef unsigned int count_t;
    kernel void k(global const uchar *src, REAL gain, int shift, count_t mask, ulong big, int4 box, local float *tile, global int *none) {}`;
  const { facts, types, note, sets } = launched(source, [
    { bytes: 4, value: 0x3dcccccdn },
    { bytes: 4, value: 0xffffffffn },
    { bytes: 4, value: 0xffffffffn },
    { bytes: 8, value: 2n ** 63n + 1n },
    { bytes: 16, facts: { hex: '010000000200000003000000fcffffff' } },
    { bytes: 1024, facts: { noValue: true } },
    { bytes: 8, facts: { noValue: true } },
  ]);
  expect(facts).toEqual({
    src: expect.stringMatching(/^buffer .*4 KiB/),
    gain: '0.1',
    shift: '-1',
    mask: '4294967295',
    big: '9223372036854775809',
    box: '(1, 2, 3, -4)',
    tile: '1 KiB of local memory',
    none: 'NULL',
  });
  expect([types.src, types.gain, note]).toEqual(['global const uchar*', 'float', undefined]);
  expect(sets[0]).toMatchObject({ arg_index: '1 (gain)', arg_value: '0.1' });
});

test.each([
  ['a binary', null],
  ['a type of another size', 'kernel void k(global int *data, double gain) {}'],
  ['too many parameters', 'kernel void k(global int *data, float gain, int more) {}'],
  ['a scalar that got a buffer', 'kernel void k(long data, float gain) {}'],
])('%s gives no names, and a value both ways', (_, source) => {
  const { facts, note } = launched(source, [{ bytes: 4, value: 0x3fc00000n }]);
  expect(facts[1]).toBe('1069547520, or 1.5 as a float (4 B)');
  expect(note).toBeDefined();
});

test('the build’s options choose among branches, and what hangs on the driver is not guessed', () => {
  const source = `
    #if defined(MASKED) && CHANNELS > 1
    #define MORE , int mask
    #elif CHANNELS == 1
    #  ifdef SCALED
    #  define MORE , float scale
    #  else
    #  define MORE , int one
    #  endif
    #else
    #define MORE
    #endif
    #ifdef cl_khr_fp64
    typedef double real;
    kernel void wide(int a) {}
    kernel void either(int b) {}
    #else
    typedef float real;
    kernel void either(int c) {}
    #endif
    kernel void k(real x MORE) {}`;
  const names = (options, kernel = 'k') =>
    parametersIn(source, options, kernel)
      ?.map(({ name }) => name)
      .join();
  expect(
    ['-DMASKED -D CHANNELS=3', '-DCHANNELS=1 -DSCALED', '-DCHANNELS=1', '-DSCALED'].map((each) => names(each)),
  ).toEqual(['x,mask', 'x,scale', 'x,one', 'x']);
  expect([names('', 'wide'), names('', 'either')]).toEqual(['a', undefined]);
  expect(parametersIn(source, '', 'k')[0].layout).toBeNull();
});

test('conditions follow C’s precedence, and any tokens give an answer', () => {
  const operators = fc.constantFrom('+', '-', '*', '<', '>=', '&', '|', '^');
  const chains = fc.tuple(fc.nat(5), fc.array(fc.tuple(operators, fc.nat(5)), { maxLength: 6 }));
  fc.assert(
    fc.property(chains, (chain) => {
      const tokens = chain.flat(2).map(String);
      expect(holds(tokens)).toBe(Boolean(Function(`return ${tokens.join(' ')}`)()));
    }),
    { seed: 1 },
  );
  expect(['! ( 1 && 0 ) ? 010 == 8 : 0', '0x10u != 16 || unknown'].map((text) => holds(text.split(' ')))).toEqual([
    true,
    false,
  ]);
  const junk = fc.array(fc.constantFrom('(', ')', '?', ':', '!', '/', '0', 'constructor'), {
    maxLength: 500,
    size: 'max',
  });
  fc.assert(
    fc.property(junk, (tokens) => typeof holds(tokens) === 'boolean'),
    { seed: 1 },
  );
});

test('a call’s arguments have OpenCL’s names, and what is no parameter keeps its word', () => {
  const names = (api, ...words) =>
    Object.keys(withParameterNames(api, Object.fromEntries(words.map((word) => [word, '1']))));
  expect(names('clEnqueueReadBuffer', 'Object', 'Blocking', 'Size', 'Host address')).toEqual([
    'buffer',
    'blocking_read',
    'size',
    'ptr',
  ]);
  expect(names('clEnqueueCopyBufferToImage', 'From', 'To', 'Origin', 'Size')).toEqual([
    'src_buffer',
    'dst_image',
    'dst_origin',
    'Size',
  ]);
  expect(names('clCreateBuffer', 'Object', 'Flags', 'Host address')).toEqual(['Returns', 'flags', 'host_ptr']);
});

test('a binary’s arguments are named by the source that a capture found', () => {
  const { facts } = launched(null, [{ bytes: 4, value: 7n }], 'kernel void k(global int *v, int n) {}');
  expect(facts).toEqual({ v: expect.stringMatching(/^buffer/), n: '7' });
});
