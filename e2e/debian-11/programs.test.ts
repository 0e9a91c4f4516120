// Under an auditor, glibc 2.31 on arm64 binds lazily through a trampoline that loses x8 and half of each NEON register.
import { cpSync, mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { readSession } from '~/engine/session-file/read';
import { unpackCommandLine } from '~/scripts/package/for-tests.mjs';
import { onDebian11, withDebian11Compilers } from './root';

const EXPECTED = {
  neon: { stdout: '110\n', status: 0 },
  string: { stdout: 'a string too long for the small buffer: 42\n', status: 7 },
  'neon-now': { stdout: '110\n', status: 0 },
  'load-plugin': { stdout: 'constructed 2.5\n', status: 0 },
  undefined: { stdout: 'never called\n', status: 5 },
};

const folder = mkdtempSync(join(tmpdir(), 'clgauge-debian-11-'));
afterAll(() => rmSync(folder, { recursive: true, force: true }));

beforeAll(async () => {
  cpSync(resolve(__dirname, 'programs'), folder, { recursive: true });
  cpSync(resolve(__dirname, '../tracer/programs/null-driver.c'), join(folder, 'null-driver.c'));
  cpSync(resolve(__dirname, '../../examples/common.h'), join(folder, 'common.h'));
  await unpackCommandLine(join(folder, 'package'), 'arm64');
  const { status, stderr } = await withDebian11Compilers(folder, ['dash', '-e', 'build.sh']);
  expect(status, stderr).toBe(0);
});

const untraced = (command) => onDebian11(folder, command);
const traced = (command, options = []) => untraced(['package/usr/bin/clgauge', 'trace', ...options, '--', ...command]);

test("the root's C library is 2.31", async () => {
  expect((await untraced(['/lib/aarch64-linux-gnu/libc.so.6'])).stdout).toContain('release version 2.31');
});

test.each(['neon', 'string'])('%s behaves as it does untraced', async (name) => {
  expect(await untraced([`./${name}`])).toMatchObject(EXPECTED[name]);
  const run = await traced([`./${name}`]);
  expect(run, run.stderr).toMatchObject(EXPECTED[name]);
});

// Node starts slowly under QEMU, so these share one trace.
describe('as the child of a shell script', () => {
  const names = Object.keys(EXPECTED);
  const script = ['./each.sh', ...names];
  let runs;
  beforeAll(async () => {
    runs = [await untraced(script), await traced(script)];
  });

  test.each(names)('%s behaves as it does untraced', (name) => {
    for (const run of runs) {
      const [stdout, status] = run.stdout.split('\0').slice(2 * names.indexOf(name));
      expect({ stdout, status: Number(status) }, run.stderr).toEqual(EXPECTED[name]);
    }
  });

  test('the script keeps its own output and status', () => {
    const [before, after] = runs;
    expect([before.status, after.status, after.stdout], after.stderr).toEqual([9, 9, before.stdout]);
  });
});

test("a program's OpenCL calls are recorded", async () => {
  const expected = { stdout: '10 launches\n', status: 0 };
  expect(await untraced(['./launches'])).toMatchObject(expected);
  const run = await traced(['./launches'], ['--no-advice', '-o', 'launches.clgauge']);
  expect(run, run.stderr).toMatchObject(expected);
  const { session, trace: tables } = await readSession(join(folder, 'launches.clgauge'));
  const { trace } = session;
  expect(trace.complete).toBe(true);
  expect(Object.fromEntries(trace.calls.map(({ name, count }) => [name, count]))).toEqual({
    clCreateCommandQueue: 1,
    clCreateKernel: 1,
    clEnqueueNDRangeKernel: 10,
    clFinish: 10,
  });
  expect(trace.kernels).toMatchObject([{ name: 'blur' }]);
  const { calls, stacks, texts } = tables;
  const modules = [calls.stack[0], stacks.caller[calls.stack[0]]].map(
    (row) => JSON.parse(texts[stacks.text[row]]).module,
  );
  expect(modules).toEqual([expect.stringMatching(/\/launches$/), expect.stringContaining('libc.so.6')]);
});
