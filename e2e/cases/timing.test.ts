// Fallbacks, builds, leaks and the host's time. These causes show in the calls, so they hold on a busy machine too.
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { advised, reportOf } from '../advice/support';
import { cli } from '../support/cli';
import { pocl } from '../support/drivers';
import { useFolder } from '../support/use-board';
import { PYTHON, tracedCase } from './support';
import { linesOf, wordsOf } from './timing';

describe('no-kernel-ran', () => {
  test.each([
    ['platform', 'no OpenCL platform', 'clGetPlatformIDs'],
    ['gpu', 'no GPU device', 'CL_DEVICE_TYPE_GPU'],
    ['launch', 'CL_INVALID_WORK_GROUP_SIZE', 'clEnqueueNDRangeKernel'],
  ])('leads where a program goes on without OpenCL: %s', async (how, words, code) => {
    const env = how === 'platform' ? { OCL_ICD_VENDORS: useFolder() } : {};
    const { report, said } = await tracedCase('falls_back.c', [how], { env });
    expect(report.findings[0].rule).toBe('no-kernel-ran');
    expect(wordsOf(report.findings[0])).toContain(words);
    expect(linesOf(report.findings[0])[0]).toContain(code);
    expect(said).not.toMatch(/frame-kernel|name a kernel/i);
  });

  test('gives the log that the program never asked for, which a copy to share loses', async () => {
    const { finding, file } = await tracedCase('falls_back.c', ['build']);
    expect(wordsOf(finding('no-kernel-ran'))).toContain("undeclared identifier 'no_such_name'");
    expect(finding('no-kernel-ran').kernel).toBe('sharpen');
    expect(JSON.stringify(await reportOf(file))).not.toContain('hunter2x');
    const copy = join(useFolder(), 'anonymous.clgauge');
    await cli(['report', file, '--anonymous', '-o', copy]);
    const { findings } = await reportOf(copy, '--frame-kernel', '');
    expect(findings[0].rule).toBe('no-kernel-ran');
    expect(JSON.stringify(findings)).not.toContain('no_such_name');
    const { stdout: post } = await cli(['report', file, '--format', 'markdown']);
    expect(post).not.toContain('such');
    for (const shared of [post, JSON.stringify(findings)]) expect(shared).toMatch(/The log says: .*left out/);
  });

  test('gives way to failed-build where another kernel ran', async () => {
    const { finding } = await tracedCase('falls_back.c', ['also']);
    expect(wordsOf(finding('failed-build'))).toContain('no_such_name');
    expect(finding('no-kernel-ran')).toBeUndefined();
  });

  test('tells of OpenCV given Mat for UMat', async () => {
    const script = 'import cv2, numpy; cv2.ocl.useOpenCL(); cv2.blur(numpy.zeros((64, 64), numpy.uint8), (3, 3))';
    const { report } = await advised([PYTHON, '-c', script], { ...pocl(), OPENCV_OPENCL_DEVICE: ':CPU:0' });
    expect(report.findings[0].rule).toBe('no-kernel-ran');
    expect(wordsOf(report.findings[0])).toContain('UMat');
  });
});

test('slow-start leads a run that is all builds, and names them by their kernels', async () => {
  const { report } = await tracedCase('falls_back.c', ['builds', 5], { env: { POCL_KERNEL_CACHE: '0' } });
  expect(report.trace.frames.loop).toBe('none');
  expect(report.findings[0].rule).toBe('slow-start');
  expect(wordsOf(report.findings[0])).toMatch(/5 programs.*The program of stage_[a-e] takes/);
});

test('build-once names the option that changes', async () => {
  const { finding } = await tracedCase('baked_size.c', ['slow', 7]);
  expect(finding('build-once').verdict).toContain('-DLENGTH');
  expect(finding('build-once').savingKind).toBe('estimate');
  expect(linesOf(finding('build-once'))[0]).toContain('clBuildProgram');
  const fixed = await tracedCase('baked_size.c', ['fixed', 20]);
  expect(fixed.finding('build-once')).toBeUndefined();
});

test('leak counts the events that are never released, at the launch that makes them', async () => {
  const { report, finding } = await tracedCase('event_leak.c', ['slow', 20]);
  const events = report.trace.leaks.filter(({ kind }) => kind === 'event');
  expect(events[0]).toMatchObject({ type: 'growing', countPerFrame: 100 });
  expect(events.reduce((sum, { count }) => sum + count, 0)).toBe(2000);
  expect(linesOf(finding('leak'))).toContainEqual(expect.stringContaining('&done'));
  const fixed = await tracedCase('event_leak.c', ['fixed', 20]);
  expect(fixed.report.trace.leaks.map(({ kind }) => kind)).not.toContain('event');
});

test('stutter names the kernel that only the late frames run', async () => {
  const { finding } = await tracedCase('stutter.c', ['slow', 35]);
  expect(finding('stutter').kernel).toBe('survey');
  expect(linesOf(finding('stutter'))).toContainEqual(expect.stringContaining('if (surveys)'));
});
