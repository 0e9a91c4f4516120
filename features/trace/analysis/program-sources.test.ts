import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';
import { unitsOf } from './program-sources';

function expanded(source, headers) {
  const named = Object.keys(headers).map((name, at) => ({ name, text: at + 1 }));
  const facts = [
    { origin: 'source', source, headers: named },
    ...Object.values(headers).map((text) => ({ source: text })),
  ];
  return unitsOf({ objects: { text: [0] }, texts: facts.map((each) => JSON.stringify(each)) }, 0)[0].source;
}

test('headers stand where they are included, and other files stay named', () => {
  const headers = { 'a.h': '#include <b.h>\nA $&', 'b.h': '#pragma once\n#include "a.h"\nB' };
  const source = expanded('#include "a.h"\n#include "b.h"\n#include "disk.h"', headers);
  expect(source.split('\n').filter(Boolean)).toEqual(['B', 'A $&', '#include "disk.h"']);
});

test('headers that double at every level stay within bounds', () => {
  const level = (at) => [`${at}`, `${'x'.repeat(1000)}\n${`#include "${at + 1}"\n`.repeat(2)}`];
  const headers = Object.fromEntries(Array.from({ length: 40 }, (_, at) => level(at)));
  expect(expanded('#include "0"', headers).length).toBeLessThan(2 ** 25);
});

test('a linked program has a source if all its parts do, and is the same when it is linked again', () => {
  const program = new TraceBuilder();
  const launchLinked = (name, sources) => {
    const facts = { origin: 'linked', inputs: sources.map((source) => program.program(source)) };
    program.launch(program.kernel(name, program.create('clLinkProgram', 'program', 1000, { facts })), 1e6);
  };
  launchLinked('whole', ['a', 'b']);
  launchLinked('whole', ['a', 'b']);
  launchLinked('partly', ['a', null]);
  expect(makeTrace(program.build()).trace.kernels).toMatchObject([
    { label: 'whole', launches: 2, hasSource: true },
    { label: 'partly', hasSource: false },
  ]);
});
