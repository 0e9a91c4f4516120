// These causes show only in how long things take.
import { expect, test } from 'vitest';
import { tracedCase } from './support';
import { expectNoTimingRule, linesOf, wordsOf } from './timing';

test.each([{}, { POLL: '1' }])('late-result finds the sleep beside a finished kernel: %j', async (env) => {
  const { finding } = await tracedCase('oversleep.c', ['slow', 40], { env });
  const { kernel, savingNsPerFrame, aboutNs } = finding('late-result');
  expect(kernel).toBe('churn');
  expect(savingNsPerFrame ?? aboutNs).toBeGreaterThan(env.POLL ? 1e6 : 7e6);
  expect(savingNsPerFrame ?? aboutNs).toBeLessThan(12e6);
  expect(linesOf(finding('late-result'))[0]).toContain(env.POLL ? 'clGetEventInfo' : 'clFlush');
});

test('host-work names the 60 ms after the inner loop', async () => {
  const { report, finding } = await tracedCase('nested.c', ['slow', 10]);
  expect(report.findings[0].rule).toBe('host-work');
  expect(finding('host-work').aboutNs).toBeGreaterThan(45e6);
  expect(finding('host-work').aboutNs).toBeLessThan(62e6);
});

test("host-work finds OpenCV's fallback at the script's line", async () => {
  const { report } = await tracedCase('cpu_fallback.py', ['slow', 12]);
  expect(report.findings[0].rule).toBe('host-work');
  expect(report.findings[0].verdict).toContain('fall back to the CPU');
  expect(linesOf(report.findings[0])[0]).toContain('medianBlur');
});

test('slowing names the kernel and the argument that grows', async () => {
  const { finding } = await tracedCase('creeping.c', ['slow', 100]);
  expect(finding('slowing').kernel).toBe('churn');
  expect(wordsOf(finding('slowing'))).toContain('argument 1 grows');
});

test.each([
  ['oversleep.c', 'slow', 40, { SPIN: '1' }],
  ['oversleep.c', 'fixed', 40, {}],
  ['paced.c', 'slow', 30, {}],
  ['nested.c', 'fixed', 10, {}],
  ['cpu_fallback.py', 'fixed', 12, {}],
  ['creeping.c', 'fixed', 100, {}],
  ['baked_size.c', 'fixed', 20, {}],
  ['event_leak.c', 'fixed', 20, {}],
  ['stutter.c', 'fixed', 35, {}],
])('none of them is found in %s %s %i %j', async (file, mode, frames, env) => {
  expectNoTimingRule((await tracedCase(file, [mode, frames], { env })).report);
});
