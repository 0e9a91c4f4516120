// Every proxy under Oclgrind, which simulates a device and reports bad accesses, races and misused calls.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { CLI } from '../support/cli';

const LIBRARY = '/usr/lib/oclgrind/liboclgrind-rt.so';
const CHECKS = {
  OCLGRIND_CHECK_API: '1',
  OCLGRIND_DATA_RACES: '1',
  OCLGRIND_UNIFORM_WRITES: '1',
  // It then names each kernel that it runs.
  OCLGRIND_INST_COUNTS: '1',
};
const HARMLESS = /^(Instructions executed for | +[\d,.]+ - |$)/;

const move = (by, buffer, array, bytes) => ({ by, buffer, array, bytes, blocking: true, mapFlags: 0 });
/** An upload that never comes back, and a read that is longer than its input, out of misaligned host memory. */
const script = {
  buffers: [
    { bytes: 128, flags: 4, pastPageBytes: 0, fresh: false },
    { bytes: 64, flags: 4, pastPageBytes: 0, fresh: false },
    { bytes: 192, flags: 10, pastPageBytes: 20, fresh: false },
  ],
  arrays: [128, 64, 192].map((bytes) => ({ bytes, pinned: false, pastPageBytes: 16 })),
  passes: [{ sends: [move('copy', 0, 0, 128), move('copy', 1, 1, 64)], fetches: [move('copy', 2, 2, 192)] }],
};
const sweeps = {
  resident: [192],
  list: [0, 3, 3].map((buffer, at) => ({ buffer, bytes: 64 * (at + 1), writes: at === 1 })),
};
const buffers = ['kernel', 'write', 'map'].map((firstUse) => ({ bytes: 48, hostFlags: 0, firstUse }));
const planes = [1, 2].flatMap((inputs) =>
  [false, true].map((normalized) => ['planes', 'single packed', { width: 7, height: 3, inputs, normalized }] as const),
);
const shape = {
  blocking: true,
  bytes: 5,
  bufferPitch: 5,
  hostPitch: 7,
  pieces: 3,
  launches: 1,
  steps: 2,
  clears: false,
};
const pieces = [
  ...['rectangle', 'pack', 'scatter', 'one-buffer', 'batch'].flatMap((remedy) =>
    ['write', 'read'].map((way) => ({ remedy, way, by: 'copy', bufferPitch: remedy === 'pack' ? 9 : 5 })),
  ),
  { remedy: 'join', way: 'write', by: 'map', hostPitch: 5 },
  { remedy: 'arguments', way: 'write', by: 'create' },
  { remedy: 'ask-less', way: 'read', by: 'copy', steps: 10, clears: true },
].map((own) => ['pieces', 'present merged', { ...shape, ...own }] as const);
const uploads = ['copy', 'map', 'create'].map((by) => ({ by, bytes: 48, blocking: true, fresh: by !== 'map' }));
const BENCHMARKS = [
  ...pieces,
  ['uploads', 'present once copied', { uploads }],
  ['cycle', 'present map aligned allocated', { ...script, sweeps }],
  [
    'pipeline',
    'overlapped',
    {
      script,
      pace: { hostNs: 1e5, kernelNs: 0, items: 3 },
    },
  ],
  ['lifetimes', 'fresh kept', { buffers, newPages: false }],
  ['legs', 'waiting batched', { legs: 2, launches: 1, items: 3, onEvents: true, hostNs: 0, tripNs: 0, deviceNs: null }],
  ['stream', 'copy fill', { bytes: 96, image: null }],
  ...planes,
] as const;

test('every stand-in kernel runs clean', async () => {
  const worker = fork(join(dirname(CLI), 'advice-worker.js'), {
    env: { ...process.env, ...CHECKS, CLGAUGE_OPENCL_LIBRARY: LIBRARY },
    execArgv: [],
    silent: true,
  });
  const printed = Promise.all([text(worker.stdout), text(worker.stderr)]);
  const ask = async (op, args) => {
    worker.send({ op, args });
    const [{ value, error }] = await once(worker, 'message');
    expect(error).toBeUndefined();
    return value;
  };
  try {
    await once(worker, 'message');
    const target = { library: LIBRARY, deviceIndex: 0, deviceName: 'Oclgrind Simulator', cpus: null, stamps: 'none' };
    await ask('open', target);
    for (const [proxy, variants, params] of BENCHMARKS) {
      for (const variant of variants.split(' ')) {
        const effort = { stage: { kind: 'repeated', bytes: 0 }, warmUps: 0, runs: 1, sliceNs: 0 };
        expect(await ask('proxy', { proxy, params, experiment: '', variant, ...effort })).toHaveProperty('samples');
      }
      await ask('clear', null);
    }
    worker.send({ op: 'close', args: null });
    await once(worker, 'exit');
  } finally {
    worker.kill();
  }

  const output = (await printed).join('\n');
  expect(output.split('\n').filter((line) => !HARMLESS.test(line))).toEqual([]);
  const namesIn = (source, pattern) => new Set([...source.matchAll(pattern)].map(([, name]) => name));
  const sources = readdirSync('kernels').flatMap((name) =>
    name.startsWith('advice-') ? [readFileSync(join('kernels', name), 'utf8')] : [],
  );
  expect(namesIn(output, /executed for kernel '(\w+)'/g)).toEqual(namesIn(sources.join('\n'), /^kernel void (\w+)/gm));
});
