// The tracer on both ARM userlands, under QEMU's user mode with Debian's own C library for each.
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { buildLauncher, buildTracer } from '~/scripts/build-tracer.mjs';
import { checkKinds } from './kinds';
import { checkLines } from './lines';
import { checkCallers, checkStacks } from './stacks';
import { run, SCRATCH } from './support';

test.concurrent.each([
  [
    'aarch64-linux-gnu',
    'qemu-aarch64',
    [[], ['-mbranch-protection=standard']],
    ['-fno-asynchronous-unwind-tables', '-fno-unwind-tables'],
  ],
  ['arm-linux-gnueabihf', 'qemu-arm', [['-fexceptions'], ['-funwind-tables', '-marm', '-O0']], []],
])('%s builds cleanly for old systems, and records', async (target, qemu, withTables, without) => {
  const [compiler, output] = [`${target}-gcc`, join(SCRATCH, `${target}.so`)];
  await buildTracer({ compiler, output, flags: ['-Werror'] });
  await buildLauncher({ compiler, output: `${output}.launcher`, flags: ['-Werror'] });
  const versions = run(['readelf', '-V', output]).stdout.match(/(?<=GLIBC_2\.)\d+/g) ?? ['99'];
  expect(Math.max(...versions.map(Number))).toBeLessThanOrEqual(31);
  // The auditor is for the emulated program, and not for QEMU itself.
  const start = (program: string) => [
    ...['env', '-u', 'LD_AUDIT', qemu, '-L', `/usr/${target}`],
    ...['-E', `LD_AUDIT=${output}`, program],
  ];
  checkKinds(compiler, start);
  for (const flags of withTables) checkStacks(flags, compiler, start);
  checkCallers(without, compiler, start);
  await checkLines(`${target}-`, start);
});
