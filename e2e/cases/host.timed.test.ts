// What a real host does between its calls. Some of these crowd a core on purpose, which would disturb other tests.
import { spawn } from 'node:child_process';
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { advised, reportOf } from '../advice/support';
import { pocl } from '../support/drivers';
import { caseCommand, tracedCase } from './support';

async function traced(file: string, mode: string, frames: number, env = {}) {
  const run = await tracedCase(file, [mode, frames], { env });
  const { frames: found } = run.report.trace;
  const { working, sleeping, descheduled } = found.hostNs;
  expect(working + sleeping + descheduled).toBe(found.partsNs.host);
  return { ...run, ...found, ...found.hostNs };
}

describe('paced', () => {
  test('has its rate, its busy time and no budget', async () => {
    const { paced, ratePerSecond, busyNs, medianNs, sleeping, said, file, checked } = await traced(
      'paced.c',
      'slow',
      40,
    );
    expect(paced).toBe(true);
    expect(Math.abs(ratePerSecond - 30)).toBeLessThan(3);
    expect(busyNs).toBeLessThan(medianNs - sleeping / 2);
    expect(said).toMatch(/paced at [\d.]+ frames a second.*headroom/);
    expect(said).not.toContain('budget');
    expect(checked('overlap-transfers').reason).toContain('The loop is paced');
    const late = async (budget: string) => (await reportOf(file, '--budget', budget)).trace.frames.late;
    expect(await late('1us')).toBeGreaterThan(35);
    expect(await late('10s')).toBe(0);
  });

  test('is not paced once fixed, and no frame is late', async () => {
    const { paced, late, busyNs, medianNs, said } = await traced('paced.c', 'fixed', 20);
    expect([paced, late, busyNs]).toEqual([false, null, medianNs]);
    expect(said).not.toContain('budget');
  });
});

describe('20 ms of a frame', () => {
  const spent = (HOW: string) => traced('host_time.c', 'slow', 15, { HOW });

  test('are work', async () => {
    const { paced, working, sleeping } = await spent('work');
    expect(paced).toBe(false);
    expect(Math.abs(working - 20e6)).toBeLessThan(2e6);
    expect(sleeping).toBeLessThan(1e6);
  });

  test('are work if the thread joins one that works', async () => {
    const { paced, working, helpedNs } = await spent('join');
    expect(paced).toBe(false);
    expect(Math.min(working, helpedNs)).toBeGreaterThan(10e6);
  });

  test.each(['sleep', 'camera'])('are pacing in a %s', async (how) => {
    const { paced, working, sleeping } = await spent(how);
    expect(paced).toBe(true);
    expect(working).toBeLessThan(sleeping / 4);
  });
});

test('a sleep before fetching a result is no pacing', async () => {
  const { paced, sleeping } = await traced('oversleep.c', 'slow', 20);
  expect(paced).toBe(false);
  expect(sleeping).toBeGreaterThan(8e6);
});

/** Traces host_time.c on one core, beside so many programs that never leave it. */
async function crowded(HOW: string, rivals: number) {
  const core = /Cpus_allowed_list:\s*(\d+)/.exec(readFileSync('/proc/self/status', 'utf8'))![1];
  for (let count = 0; count < rivals; count++) {
    const rival = spawn('taskset', ['-c', core, 'sh', '-c', 'while :; do :; done'], { stdio: 'ignore' });
    onTestFinished(() => void rival.kill());
  }
  const command = ['taskset', '-c', core, ...caseCommand('host_time.c', 'slow', 15)];
  return (await advised(command, { ...pocl(), HOW }, ['--no-advice'])).report;
}

test('a joined thread that is kept off its core is no pacing', async () => {
  const { paced, helpedNs } = (await crowded('join', 5)).trace.frames;
  expect(paced).toBe(false);
  expect(helpedNs).toBeGreaterThan(20e6);
});

test('a late wake from the pacing sleep is no busy time', async () => {
  const { paced, pacingNs, hostNs } = (await crowded('sleep', 3)).trace.frames;
  expect(paced).toBe(true);
  expect(pacingNs).toBeGreaterThan(19e6);
  expect(hostNs.working).toBeLessThan(2e6);
});

test('a program that shares its core is descheduled, and the machine is called busy', async () => {
  const report = await crowded('work', 1);
  expect(report.trace.frames.hostNs.descheduled).toBeGreaterThan(5e6);
  expect(Math.abs(report.trace.frames.hostNs.working - 20e6)).toBeLessThan(2e6);
  expect(report.warnings.map(({ code }) => code)).toContain('busy-machine');
});
