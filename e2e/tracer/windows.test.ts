import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { objectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import { pocl } from '../support/drivers';
import { callsOf, compile, names, openWindow, prepare } from './support';

const FRAME = ['clEnqueueNDRangeKernel', 'clFinish'];

test('each window knows the objects that live as it opens, and nothing is recorded or piles up between windows', async () => {
  const { env, ring } = prepare({ paused: true });
  const child = spawn(compile('objects.c', 'objects'), {
    env: { ...process.env, ...pocl(), ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const step = (letter: string) => child.stdin.write(letter) && once(child.stdout, 'data');
  const record = async (...letters: string[]) => {
    const drain = openWindow(ring, { window: { delayNs: 1 } });
    for (const letter of letters) await step(letter);
    const traced = drain(true);
    const { objects } = traced.tables;
    const ofKind = (kind: string) => [...objects.kind.keys()].filter((row) => OBJECT_KINDS[objects.kind[row]] === kind);
    expect(traced.header).toMatchObject({ complete: true, dropped: 0, damaged: 0 });
    return { ...traced, ofKind, sizes: ofKind('buffer').map((row) => objects.bytes[row]) };
  };
  await step('.');
  expect(ring.head()).toMatchObject({ touchedBlocks: 0, dropped: 0 });

  const first = await record('u', 'r');
  const { calls, details, objects, commands } = first.tables;
  expect(names(first)).toEqual(['clEnqueueUnmapMemObject', ...FRAME, 'clReleaseMemObject', ...FRAME]);
  expect([first.sizes, details.bytes[calls.detail[0]], commands.call.length]).toEqual([[8192, 300, 4096], 200, 3]);
  expect(objects.releasedBy[calls.object[0]], 'it was retained once').toBe(NONE);
  const [part, linked] = first.ofKind('program');
  expect(objectFacts(first.tables, part)).toMatchObject({
    source: expect.stringContaining('void idle'),
    options: '-DPART',
  });
  expect(objectFacts(first.tables, linked).inputs).toEqual([part]);
  const kernel = objectFacts(first.tables, calls.object[1]);
  expect([kernel.name, objects.parent[calls.object[1]], first.ofKind('kernel').length]).toEqual(['add', linked, 2]);
  expect(kernel.resources.preferredMultiple).toBeGreaterThan(0);
  const [memory, by] = kernel.earlierArguments.map(({ detail }) => detail);
  expect([objects.bytes[details.other[memory]], details.value[by]]).toEqual([4096, 5n]);

  await step('r');
  const second = await record('.', 'f');
  expect([second.sizes, second.header.processes.length]).toEqual([[8192, 4096], 2]);
  expect(objectFacts(second.tables, second.tables.calls.object[0]).resources, 'each window asks anew').toBeDefined();
  const forkedFirst = await record('f');
  for (const traced of [second, forkedFirst]) {
    const [query] = callsOf(traced, 'clGetMemObjectInfo');
    expect(traced.tables.objects.bytes[traced.tables.calls.object[query]]).toBe(4096);
  }
});
