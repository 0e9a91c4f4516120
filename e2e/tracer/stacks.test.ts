import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync, writeFileSync } from 'node:fs';
import { basename } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test } from 'vitest';
import { pocl } from '../support/drivers';
import { checkCallers, checkStacks, framesOf, functionOf } from './stacks';
import { callsOf, compile, openWindow, prepare, ROOT, run, SCRATCH, trace } from './support';

const nullDriver = () => compile('null-driver.c', 'libnull.so', ['-shared', '-fPIC']);
const endless = (flags: string[] = []) => compile('endless-stacks.c', 'endless', [nullDriver(), ...flags]);

test('every call has its own stack, whatever the frames and the stack are like', () => {
  const { traced, calls, program } = checkStacks(['-fexceptions']);
  expect(Math.max(...calls.map(({ found }) => found.length - 1))).toBe(64);
  const [buildId] = /(?<=Build ID: )\w+/.exec(run(['readelf', '-n', program]).stdout);
  expect(framesOf(traced, 0)[0]).toMatchObject({ module: program, buildId });
  const [ofChild, ofParent] = traced.tables.calls.stack.slice(-2);
  expect([traced.header.processes.length, ofChild]).toEqual([2, ofParent]);
});

test('so it has in a program that is not optimised, or has a fixed address', () => {
  checkStacks(['-O0', '-fPIC', '-Wl,--build-id=none', '-Wl,-z,noseparate-code']);
  const traced = trace([endless(['-no-pie']), '1']);
  expect(framesOf(traced, 0).slice(19, 22).map(functionOf)).toEqual(['branch', 'branch', 'main']);
});

test('code without unwind tables gives the immediate caller', () => {
  checkCallers(['-fno-asynchronous-unwind-tables', '-fno-unwind-tables']);
});

test.each([
  ['stripped', ['-s'], './endless'],
  ['sanitized', ['-fsanitize=address'], './endless'],
  ['started through the dynamic linker', [], 'ld.so ./endless'],
])('a program that is %s has whole stacks, with its full path', (_, flags, command) => {
  endless(flags);
  const traced = trace(['sh', '-c', `cd ${SCRATCH} && exec ${command} 1`], { env: { ASAN_OPTIONS: 'detect_leaks=0' } });
  const own = framesOf(traced, 0).slice(0, 22);
  expect([traced.outcome.status, own.length]).toEqual([0, 22]);
  expect(own.every(({ module }) => module.startsWith(SCRATCH) && basename(module) === 'endless')).toBe(true);
});

test('stacks that never repeat fall back to the immediate caller, and whole ones are taken again later', () => {
  const traced = trace([endless(), '530000']);
  const depthOf = (call: number) => framesOf(traced, call).length;
  expect(traced.header).toMatchObject({ complete: true, dropped: 0 });
  expect([depthOf(8000) > 22, depthOf(9000), depthOf(500_000), depthOf(526_000) > 22]).toEqual([true, 1, 1, true]);
  expect(functionOf(framesOf(traced, 9000)[0])).toBe('branch');
  expect(new Set(traced.tables.calls.stack).size).toBeLessThan(2 * 8192);
});

test('damaged unwind tables do no harm, and leave the immediate caller', () => {
  const program = endless();
  const sound = readFileSync(program);
  const sections = run(['readelf', '-SW', program]).stdout.matchAll(/\.eh_frame\w* +\w+ +\w+ (\w+) (\w+)/g);
  const places = [...sections].flatMap(([, start, bytes]) =>
    Array.from({ length: parseInt(bytes, 16) }, (_, at) => parseInt(start, 16) + at),
  );
  const harms = fc.array(fc.tuple(fc.constantFrom(...places), fc.nat(255)), { minLength: 4, maxLength: 12 });
  const copies = fc.sample(harms, { seed: 1, numRuns: 60 }).map((harm, at) => {
    const bytes = Buffer.from(sound);
    for (const [place, byte] of harm) bytes[place] = byte;
    writeFileSync(`${program}-damaged-${at}`, bytes, { mode: 0o755 });
    return `${program}-damaged-${at}`;
  });
  const traced = trace(['sh', '-ec', 'for each; do "$each" 2; done', 'sh', ...copies]);
  const lengths = Array.from(traced.tables.calls.api, (_, call) => framesOf(traced, call).length);
  expect([traced.outcome.status, lengths.length, Math.min(...lengths)]).toEqual([0, 120, 1]);
});

test('a program that has confined itself keeps its stacks, in new threads too', () => {
  const traced = trace([compile(`${ROOT}/e2e/trace/confined.c`, 'confined'), 'seccomp', '30']);
  const outermost = (call: number) =>
    framesOf(traced, call)
      .map(functionOf)
      .find((name) => /^(main|allocate)$/.test(name));
  const callers = callsOf(traced, 'clFinish').map(outermost);
  expect(callers).toEqual([...Array(20).fill('main'), 'allocate', ...Array(10).fill('main')]);
});

test('each window of a paused program has its stacks', async () => {
  const { env, ring } = prepare({ paused: true });
  const child = spawn(compile('objects.c', 'objects'), { env: { ...process.env, ...pocl(), ...env } });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  for (let window = 0; window < 2; window++) {
    const drain = openWindow(ring, { window: { delayNs: 1 } });
    child.stdin.write('.');
    await once(child.stdout, 'data');
    const traced = drain(true);
    expect(framesOf(traced, callsOf(traced, 'clFinish')[0]).map(functionOf)).toContain('main');
  }
});
