import { describe, expect, test } from 'vitest';
import { judged } from '~/e2e/support/judged';
import { TraceBuilder } from '~/e2e/support/traces';
import { tellingLines } from './failed-builds';

const [MS, S] = [1e6, 1e9];
const SOURCE = '__kernel __attribute__((reqd_work_group_size(8, 8, 1))) void warp(global int *v) {}';

function build(program, status, { options = '', log = undefined, source = SOURCE } = {}) {
  const object = program.create('clCreateProgramWithSource', 'program', 5000, { facts: { origin: 'source', source } });
  program.call('clBuildProgram', MS, { object, status, detail: { facts: { options, log } } });
  return object;
}

describe('no-kernel-ran', () => {
  const said = (play, more = {}) => {
    const program = new TraceBuilder();
    play(program);
    return judged(['no-kernel-ran', 'failed-build'], program, more);
  };
  /** The builder opens a device by itself, so those two calls are given other names. */
  const unopened = (calls, more = {}) => {
    const program = new TraceBuilder();
    for (const [api, status, flags] of calls) program.call(api, 1000, { status, detail: { flags } });
    const apis = program.build().header.apis.map((api, at) => (at < 2 ? 'clUnloadCompiler' : api));
    return judged(['no-kernel-ran'], program, { header: { apis }, ...more });
  };
  const [CPU, GPU, ALL] = [2, 4, 0xffffffff];

  test.each([
    [[['clGetPlatformIDs', -1001]], /no OpenCL platform.*CL_PLATFORM_NOT_FOUND_KHR.*doctor/],
    [[['clGetDeviceIDs', -1, GPU]], /no GPU device.*has other devices/],
    [[['clCreateContextFromType', -1, GPU]], /no GPU device/],
    [[['clGetDeviceIDs', -1, ALL]], /no OpenCL device\. [^.]*\. Run "clgauge doctor"/],
    [
      [
        ['clGetDeviceIDs', 0, CPU],
        ['clGetDeviceIDs', -1, GPU],
        ['clCreateContextFromType', -33],
      ],
      /no GPU device/,
    ],
    [
      [
        ['clGetDeviceIDs', -1, GPU],
        ['clGetDeviceIDs', 0, GPU],
        ['clCreateContextFromType', -6],
      ],
      /could not create a context/,
    ],
    [
      [
        ['clGetDeviceIDs', -1, GPU],
        ['clGetDeviceIDs', 0, CPU],
        ['clCreateContextFromType', 0],
      ],
      /gave it no work/,
    ],
    [[['clGetDeviceIDs', 0, ALL]], /opened no device/],
  ])('names how far the search for a device came: %j', (calls, words) => {
    expect(unopened(calls).said).toMatch(words);
  });

  test('promises no other device on a machine that has none', () => {
    const warnings = [{ code: 'no-opencl', reason: 'None.' }];
    expect(unopened([['clGetDeviceIDs', -1, GPU]], { warnings }).said).not.toContain('other devices');
  });

  test('blames the build, with its errors as text, and not the failures that follow from it', () => {
    const {
      said: words,
      finding,
      apis,
    } = said((program) => {
      build(program, -11, { log: 'warning: unused\n<source>:3: error: no half \x1b[31m\n' });
      program.call('clCreateKernel', 1000, { status: -45 });
      program.call('clEnqueueNDRangeKernel', 1000, { status: -48 });
    });
    expect(words).toContain('The log says: <source>:3: error: no half \\x1b[31m');
    expect(words).not.toContain('unused');
    expect([finding.rule, finding.kernel, apis]).toEqual(['no-kernel-ran', 'warp', ['clBuildProgram']]);
  });

  test('blames a refused argument before the launch that it spoils', () => {
    const { apis } = said((program) => {
      program.kernel('warp');
      program.call('clSetKernelArg', 100, { status: -51 });
      program.call('clEnqueueNDRangeKernel', 1000, { status: -52 });
    });
    expect(apis).toEqual(['clSetKernelArg']);
  });

  test('tells of a failed build beside kernels that ran, unless another try succeeded', () => {
    const play = (retries) => (program) => {
      build(program, -11, { options: '-cl-std=CL3.0' });
      if (retries) build(program, 0);
      program.launch(program.kernel('other'), MS);
    };
    expect(said(play(false)).rules).toEqual(['failed-build']);
    expect(said(play(true)).rules).toEqual([]);
    // A library builds one source with other options for each operation.
    expect(said((program) => [play(false)(program), build(program, 0)]).rules).toEqual(['failed-build']);
  });

  test('takes moved data for a fallback only if the host does the work', () => {
    const play = (hostNs) => (program) => {
      const buffer = program.buffer(2 ** 20);
      for (let frame = 0; frame < 20; frame++) {
        program.transfer('Write', buffer, MS);
        program.host(hostNs);
      }
    };
    expect(said(play(9 * MS)).said).toContain('only moved data');
    expect(said(play(0)).rules).toEqual([]);
  });

  test.each([{ dropped: 1 }, { untraced: [{ pid: 1, name: 'a' }] }, { window: { delayNs: S } }])(
    'is silent where launches may lie outside the trace: %j',
    (header) => {
      expect(said(() => {}).rules).toEqual(['no-kernel-ran']);
      expect(said(() => {}, { header }).rules).toEqual([]);
    },
  );

  test('keeps a few short lines of any log', () => {
    expect(tellingLines(`error ${'x'.repeat(9000)}\n`.repeat(99)).join('').length).toBeLessThan(1300);
    expect(tellingLines('\n  Compilation failed\n')).toEqual(['Compilation failed']);
  });
});

describe('slow-start', () => {
  /** Each program has a kernel that is launched once, and then the first runs `frames` times. */
  const said = (buildsNs, { frames = 0, deferredNs = 0, unusedNs = 0, hostNs = 0, source = 'kernel void' } = {}) => {
    const program = new TraceBuilder();
    const kernels = buildsNs.map((ns, at) =>
      program.kernel(`k${at}`, program.program(source && `${source} k${at}`, ns)),
    );
    if (unusedNs) program.kernel('spare', program.program('kernel void spare', unusedNs));
    for (const kernel of kernels) {
      program.launch(kernel, MS, { notBeforeNs: program.nowNs + deferredNs + hostNs });
      program.host(hostNs);
      program.finish();
    }
    for (let frame = 0; frame < frames; frame++) {
      program.launch(kernels[0], MS);
      program.finish();
    }
    return judged(['slow-start'], program);
  };

  test('names the programs by their kernels, the costliest first', () => {
    const { said: words, finding } = said([2 * S, 5 * S, S], { unusedNs: 3 * S });
    expect(words).toMatch(/4 programs takes 11 s of the 11 s run.*cache.*k1 takes 5 s.*spare takes 3 s.*k0 takes 2 s/);
    expect(words).toContain('No kernel was launched from 1 program, built in 3 s');
    expect(finding.aboutNs).toBeCloseTo(11 * S, -7);
  });

  test('counts what the driver defers, but not the time in which the host works before it waits', () => {
    expect(said([MS, MS], { deferredNs: 2 * S }).said).toContain('4 s is first launches');
    expect(said([MS, MS], { hostNs: 2 * S }).rules).toEqual([]);
  });

  test('lets an ordinary start pass, and never leads before a loop', () => {
    expect(said([2 * S]).rules).toEqual([]);
    expect(said([S, S, S], { frames: 50 }).rules).toEqual([]);
    const { finding } = said([6 * S, 6 * S], { frames: 50 });
    expect(finding.verdict).toContain('start-up');
    expect(finding.aboutNs).toBeUndefined();
  });

  test('offers no cache to a program that loads binaries', () => {
    expect(said([2 * S, 2 * S], { source: null }).said).toMatch(/load only those.*from binaries already/);
  });
});
