import fc from 'fast-check';
import { execFileSync } from 'node:child_process';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { capturedRecording, FrameBuilder } from '~/e2e/support/frames';
import { useFolder } from '~/e2e/support/use-board';
import { cProgram } from '.';
import { folded, varying } from './fold';
import { wrapped } from './layout';
import { orderOf } from './order';
import { comment, stringLiteral, valueLiteral } from './text';

const SEEDED = { seed: 19, numRuns: 200 };
const awkward = fc.oneof(
  fc.constantFrom(
    '*/',
    '/*',
    '*',
    '/',
    '\\',
    '"',
    '??/',
    '?',
    '\n',
    '\r',
    '\0',
    '%n',
    ', ',
    '../',
    '7',
    '#',
    ' '.repeat(130),
  ),
  fc.string({ unit: 'grapheme', maxLength: 2 }),
);
const text = fc.array(awkward, { maxLength: 12 }).map((pieces) => pieces.join(''));

/** Compiles statements with trigraphs on and every warning an error, and gives the lines that they print. */
function printedBy(statements: string[]) {
  const program = join(useFolder(), 'program');
  const input = `#define CL_TARGET_OPENCL_VERSION 120
#include <CL/cl.h>
#include <stdio.h>
static void dump(size_t size, const void *at) {
  for (size_t i = 0; i < size; i++) printf("%02x", ((const unsigned char *)at)[i]);
  puts("");
}
int main(void) {
${statements.join('\n')}
}`;
  execFileSync('cc', ['-xc', '-std=c99', '-Wall', '-Wextra', '-Werror', '-', '-o', program], { input });
  return execFileSync(program, { encoding: 'utf8' }).split('\n').slice(0, -1);
}

test('a compiler reads any text back from its literal, and nothing from its comment', () => {
  const texts = fc.sample(text, SEEDED);
  const lines = texts.flatMap((each) => [
    comment(each),
    `dump(sizeof ${stringLiteral(each)} - 1, ${stringLiteral(each)});`,
  ]);
  expect(printedBy(lines.flatMap(wrapped))).toEqual(texts.map((each) => Buffer.from(each).toString('hex')));
});

test('a compiler reads the very bytes back from any value', () => {
  const hexOf = (array) => Buffer.from(array.buffer, array.byteOffset, array.byteLength).toString('hex');
  const values = fc.oneof(
    fc.constantFrom(1, 2, 3, 4, 8, 16, 128).chain((size) => fc.uint8Array({ minLength: size, maxLength: size })),
    fc.float().map((value) => Float32Array.of(value)),
    fc.double().map((value) => Float64Array.of(value)),
    fc.integer().map((value) => Int32Array.of(value)),
  );
  const all = [...fc.sample(values.map(hexOf), { ...SEEDED, numRuns: 600 }), '00000080', '0000000000000080'];
  const lines = all.map((hex) => valueLiteral(hex, String)).map(({ size, address }) => `dump(${size}, ${address});`);
  expect(printedBy(lines.flatMap(wrapped))).toEqual(all);
});

test('folded steps do what the steps did', () => {
  const small = fc.integer({ min: -2, max: 2 });
  const run = fc.tuple(fc.array(fc.tuple(fc.nat(2), small, small), { minLength: 1, maxLength: 3 }), fc.nat(5));
  let loops = 0;
  fc.assert(
    fc.property(fc.array(run), (runs) => {
      const calls = runs.flatMap(([body, turns]) =>
        Array.from({ length: turns }, (_, turn) =>
          body.map(([kind, first, step]) => [kind, first + step * turn]),
        ).flat(),
      );
      const code = folded(
        calls.map(([kind, value]) => ({ lines: [`made.push([${kind}, ${varying(value)}]);`], site: 'a.c:1' })),
      );
      const made = [];
      new Function('made', code.join('\n').replaceAll('int i', 'let i'))(made);
      expect(JSON.stringify(made)).toBe(JSON.stringify(calls));
      loops += code.filter((line) => line.startsWith('for')).length;
    }),
    SEEDED,
  );
  expect(loops).toBeGreaterThan(100);
});

test("a program's names, options and headers change no code, and lead out of no folder", () => {
  const recording = capturedRecording();
  const filesOf = (name: string, omission: string) => {
    const frame = new FrameBuilder();
    const headers = [name, name].map((each, at) => ({ name: each, code: frame.contents(`// ${at}`) }));
    const buffer = frame.buffer(4);
    frame.launch(frame.kernel(frame.program(';', name, { headers }), name), [frame.arg(buffer)], { global: [1] });
    frame.read(buffer);
    const session = { ...recording.session, device: { ...recording.session.device, name, driver: omission } };
    return cProgram({ ...recording, session }, frame.build({ omissions: [{ call: null, what: omission }] }));
  };
  const codeOf = (files) => files.get('frame.c').replace(/"(?:\\.|[^"\\\n])*"|\/\*[^]*?\*\/|\bkernel_\w*|\s/g, '');
  const plain = codeOf(filesOf('plain', 'plain'));
  fc.assert(
    fc.property(text, text, (name, omission) => {
      const files = filesOf(name, omission);
      expect(codeOf(files)).toBe(plain);
      expect(files.size).toBe(7);
      for (const path of files.keys()) expect(path).toMatch(/^(?:(?:data|kernels)\/)?\w+\.\w+$/);
    }),
    { ...SEEDED, numRuns: 60 },
  );
});

test('a thread that waits for a user event lets the others go first, and one that none signals is signalled', () => {
  const frame = new FrameBuilder();
  const buffer = frame.buffer(4);
  const [gate, never] = [frame.step({ kind: 'user-event' }), frame.step({ kind: 'user-event' })];
  frame.addOne(buffer, { waitsFor: [gate] });
  const [read, after] = [frame.read(buffer), frame.step({ kind: 'marker', waitsFor: [never] })];
  const signal = frame.step({ kind: 'signal', event: gate, thread: 1 });
  const finish = frame.finish();
  const steps = (...all) => all.map((step) => ({ step }));
  expect(orderOf(frame.build().frame).frame).toEqual([
    ...steps(0, 1, 2, signal, read, after),
    { signal: never },
    ...steps(finish),
  ]);
});
