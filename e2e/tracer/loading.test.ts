import { copyFileSync, mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { faulty } from '../support/drivers';
import { compile, LIBRARY, names, ROOT, run, SCRATCH, trace } from './support';

const CALLS = [
  ...['clGetPlatformIDs', 'clGetDeviceIDs', 'clCreateContext', 'clCreateCommandQueue', 'clCreateProgramWithSource'],
  ...['clBuildProgram', 'clCreateKernel', 'clCreateBuffer', 'clSetKernelArg'],
  ...Array(10).fill('clEnqueueNDRangeKernel'),
  ...['clFinish', 'clEnqueueReadBuffer'],
];
const OWN = join(ROOT, 'e2e/tracer/programs/own-functions.c');

function expectEachCallOnce(command: string[], options: Parameters<typeof trace>[1] = {}, stdout = '10\n') {
  const traced = trace(command, { deviceTimes: 'all', ...options });
  expect(traced.outcome).toEqual({ status: 0, signal: null, stdout, stderr: '' });
  expect(names(traced)).toEqual(CALLS);
  expect(traced.header).toMatchObject({ complete: true, dropped: 0, damaged: 0, invalidTimestamps: 0 });
  expect(traced.tables.commands.call).toHaveLength(11);
  return traced;
}

describe('every way of reaching OpenCL', () => {
  const linked = compile('launches.c', 'lazy', ['-Wl,-z,lazy', '-lOpenCL']);
  const own = compile('launches.c', 'own', [OWN, '-rdynamic', '-ldl']);

  test('linked, with any kind of binding', () => {
    expectEachCallOnce([linked]);
    expectEachCallOnce([compile('launches.c', 'now', ['-Wl,-z,now', '-no-pie', '-fno-pie', '-lOpenCL'])]);
    expectEachCallOnce([compile('launches.c', 'no-plt', ['-fno-plt', '-lOpenCL'])]);
  });

  test('cl* functions of its own, over a library opened by name or by path', () => {
    expectEachCallOnce([own], { env: { OPENCL_LIBRARY: 'libOpenCL.so.1' } });
    const path = run(['gcc', '-print-file-name=libOpenCL.so.1']).stdout.trim();
    expectEachCallOnce([own], { env: { OPENCL_LIBRARY: path } });
    const wrapper = compile('own-functions.c', 'libown.so', ['-shared', '-fPIC', '-Wl,--hash-style=sysv', '-ldl']);
    expectEachCallOnce([compile('launches.c', 'wrapped', [wrapper])], { env: { OPENCL_LIBRARY: path } });
  });

  test('a driver with no loader, whose missing symbols stay missing', () => {
    const env = faulty({ FAULT: 'opencl-1.1' });
    const driver = env.CLGAUGE_OPENCL_LIBRARY;
    const banner = "arm_release_ver of this libmali is 'r6p0'";
    const opened = { ...env, OPENCL_LIBRARY: driver, LACKS: 'clEnqueueFillBuffer' };
    expect(expectEachCallOnce([own], { env: opened }, `${banner}10\n`).header.devices[0]?.api).toBe(110);
    const bare = compile('launches.c', 'bare', [driver, `-Wl,-rpath,${dirname(driver)}`]);
    expectEachCallOnce([bare, 'weak'], { env }, `${banner}lacks fill\n10\n`);
    expectEachCallOnce([linked, 'weak'], {}, 'has fill\n10\n');
  });

  test('through a wrapper script, with the tracer loaded twice from awkward paths', () => {
    const folder = join(SCRATCH, 'a b:$ORIGIN');
    mkdirSync(folder);
    const library = join(folder, 'tracer.so');
    copyFileSync(LIBRARY, library);
    const script = join(folder, 'run.sh');
    writeFileSync(script, `#!/bin/sh\ncd /\nexport LD_PRELOAD=libm.so.6\n${linked} | cat\n`, { mode: 0o755 });
    expectEachCallOnce([script], { library, folder, env: { LD_AUDIT: LIBRARY } });
  });

  test('a program that never uses OpenCL', () => {
    const { outcome, header, tables } = trace(['sh', '-c', 'echo out; echo err >&2; exit 3']);
    expect(outcome).toEqual({ status: 3, signal: null, stdout: 'out\n', stderr: 'err\n' });
    expect(header).toMatchObject({ complete: true, loaded: { programs: 1, libraries: 0 }, apis: [], devices: [] });
    expect(tables.calls.api).toHaveLength(0);
  });
});
