import { describe, expect, test } from 'vitest';
import { judged } from '~/e2e/support/judged';
import { makeDevice } from '~/e2e/support/sessions';
import { TraceBuilder } from '~/e2e/support/traces';

const [US, MS] = [1e3, 1e6];
const NAMES = ['late-result', 'host-work', 'host-sleep'];

function said(frame, { readsGaps = true, ...more } = {}) {
  const program = new TraceBuilder();
  program.readsGaps = readsGaps;
  const [kernel, buffer] = [program.kernel('blur'), program.buffer(2 ** 20)];
  for (let count = 0; count < 60; count++) frame({ program, kernel, buffer, count });
  return judged(NAMES, program, more);
}

describe('late-result', () => {
  const sleeps =
    (kernelNs, how = 'sleepingNs', options = {}) =>
    ({ program, kernel, buffer }) => {
      program.launch(kernel, kernelNs, options);
      program.sleep(10 * MS, how);
      program.transfer('Read', buffer, 50 * US);
    };
  const polls =
    (kernelNs, pause) =>
    ({ program, kernel, buffer, count }) => {
      const events = [program.launch(kernel, kernelNs(count))];
      program.host(30 * US);
      for (let poll = 0; ; poll++) {
        const isDone = program.waitNs() <= 200;
        program.call('clGetEventInfo', 200, { events });
        if (isDone) break;
        pause(program, poll);
      }
      program.transfer('Read', buffer, 50 * US);
    };

  test.each([1, 4, 8])('saves the sleep beyond a kernel of %i ms', (ms) => {
    const { rules, finding, apis } = said(sleeps(ms * MS));
    expect([rules, finding.kernel, finding.savingKind]).toEqual([['late-result'], 'blur', 'estimate']);
    expect(finding.savingNsPerFrame).toBeCloseTo((10 - ms) * MS, -5);
    expect(apis).toEqual(['clEnqueueNDRangeKernel', 'clEnqueueReadBuffer']);
  });

  test("takes a CPU device's threads for the device, and not for the host's helpers", () => {
    const header = { devices: [makeDevice({ type: 'cpu' })] };
    expect(said(sleeps(8 * MS, 'helpedNs'), { header }).rules).toEqual(['late-result']);
  });

  test('is silent where the kernel outlasts the sleep, or the host waits for a core', () => {
    expect(said(sleeps(12 * MS)).rules).toEqual([]);
    expect(said(sleeps(MS, 'descheduledNs')).rules).toEqual([]);
  });

  test('cannot tell without device times', () => {
    const { rules, checked } = said(sleeps(MS, 'sleepingNs', { timed: false }));
    expect([rules, checked[0].unjudged]).toEqual([[], true]);
  });

  test('finds a sleep between polls, in every frame or in some', () => {
    const pause = (program) => program.sleep(10 * MS);
    const always = said(polls(() => MS, pause)).finding;
    expect(always.verdict).toContain('between polls');
    expect(always.savingNsPerFrame).toBeCloseTo(9 * MS, -6);
    const sometimes = said(polls((count) => (count % 7 < 2 ? 50 * US : US), pause));
    expect(sometimes.rules).toEqual(['late-result']);
  });

  test('leaves a spin alone, though the scheduler puts it to sleep', () => {
    const pause = (program, poll) => (poll === 5 ? program.sleep(4 * MS) : program.host(2 * US));
    expect(said(polls(() => MS, pause)).rules).toEqual([]);
  });

  test("leaves a paced loop's sleep alone", () => {
    const { rules, trace } = said(({ program, kernel, buffer }) => {
      program.launch(kernel, MS);
      program.transfer('Read', buffer, 50 * US);
      program.sleep(30 * MS);
    });
    expect([rules, trace.frames.paced]).toEqual([[], true]);
  });
});

describe('host-work', () => {
  const works =
    (kernelNs, hostNs, how = undefined) =>
    ({ program, kernel, buffer }) => {
      program.transfer('Write', buffer, 50 * US);
      program.launch(kernel, kernelNs);
      program.transfer('Read', buffer, 50 * US);
      if (how) program.sleep(hostNs, how);
      else program.host(hostNs);
    };

  test('names the work between two calls', () => {
    const { finding, apis } = said(works(MS, 6 * MS));
    expect([finding.rule, apis]).toEqual(['host-work', ['clEnqueueReadBuffer', 'clEnqueueWriteBuffer']]);
    expect(finding.aboutNs).toBeCloseTo(6 * MS, -5);
  });

  test('needs most of a short frame, or a large part of a long one', () => {
    expect(said(works(6 * MS, 4 * MS)).rules).toEqual([]);
    expect(said(works(2 * MS, 5 * MS)).rules).toEqual([]);
    expect(said(works(60 * MS, 40 * MS)).rules).toEqual(['host-work']);
    expect(said(works(90 * MS, 10 * MS)).rules).toEqual([]);
  });

  test("counts other threads' work, and neither sleep nor the wait for a core", () => {
    expect(said(works(2 * MS, 20 * MS, 'helpedNs')).said).toContain('Other threads do most');
    expect(said(works(2 * MS, 20 * MS, 'sleepingNs')).rules).toEqual([]);
    expect(said(works(2 * MS, 20 * MS, 'descheduledNs')).rules).toEqual([]);
  });

  test("points at a producer's work, and not at the consumer that waits for it", () => {
    const { apis, rules } = said(({ program, kernel, buffer }) => {
      program.thread = 1;
      program.host(20 * MS);
      program.transfer('Write', buffer, 50 * US);
      program.thread = 0;
      program.nowNs -= 20 * MS;
      program.sleep(20 * MS, 'helpedNs');
      program.launch(kernel, MS);
      program.transfer('Read', buffer, 50 * US);
    });
    expect([rules, apis]).toEqual([['host-work'], ['clEnqueueWriteBuffer', 'clEnqueueWriteBuffer']]);
  });

  test('finds long work on a machine so busy that the calls take longer still', () => {
    const { rules } = said((frame) => {
      works(100 * MS, 12 * MS)(frame);
      frame.program.sleep(48 * MS, 'descheduledNs');
    });
    expect(rules).toEqual(['host-work']);
  });

  test('says so where work cannot be told from sleep', () => {
    expect(said(works(2 * MS, 20 * MS), { readsGaps: false }).said).toMatch(
      /works or sleeps.*cannot tell work from sleep/,
    );
  });

  test("points at the map under which it lies, and sees no fallback in the user's own", () => {
    const { said: words, apis } = said(({ program, kernel, buffer }) => {
      program.launch(kernel, MS);
      program.transfer('Map', buffer, 50 * US);
      program.host(9 * MS);
      program.enqueue('clEnqueueUnmapMemObject', buffer, US, { queue: program.queue });
    });
    expect(apis).toEqual(['clEnqueueMapBuffer']);
    expect(words).toContain('between a map of 1 MiB and its unmap');
    expect(words).not.toContain('fall back');
  });

  test('leaves irregular sleep to host-sleep', () => {
    const { rules, apis } = said((frame) => works(MS, (2 + ((frame.count * 37) % 61)) * MS, 'sleepingNs')(frame));
    expect([rules, apis]).toEqual([['host-sleep'], ['clEnqueueReadBuffer', 'clEnqueueWriteBuffer']]);
  });
});
