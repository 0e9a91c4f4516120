import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { STAMP_FAULTS } from '~/core/timestamps';
import type { RecordedTrace } from '~/core/session/trace/header';
import { faulty } from '../support/drivers';
import { framesOf, functionOf } from './stacks';
import { callsOf, compile, ROOT, run, trace } from './support';

function expectAligned({ tables: { calls, commands }, header }: RecordedTrace) {
  const misplaced = [...commands.call.keys()].filter((row) => {
    const times = [
      calls.startNs[commands.call[row]],
      commands.queuedNs[row],
      commands.startNs[row],
      commands.endNs[row],
      header.endNs + 1,
    ];
    return commands.fault[row] === 0 && !times.every((ns, at) => at === 0 || ns >= times[at - 1]);
  });
  expect(misplaced).toEqual([]);
}

test('a program that looks for the tracer sees nothing', () => {
  // common.h asks for OpenCL 1.2, after the header has been read for 3.0.
  const program = compile('curious.c', 'curious', [
    '-include',
    'CL/cl.h',
    '-DCL_TARGET_OPENCL_VERSION=300',
    '-w',
    '-lOpenCL',
  ]);
  const alone = run([program]);
  expect(alone.stdout).toMatch(/stamp -7[^]*destroyed[^]*stamp 0[^]*bad queue -/);
  const traced = trace([program]);
  expect(traced.outcome).toEqual(alone);
  expect([...traced.tables.commands.fault]).toEqual(Array(8).fill(0));
  expect(traced.header.profilingRefused).toBe(false);
});

test('callbacks open the gates of four threads, and their calls count', () => {
  const traced = trace([compile('gated.c', 'gated')], { deviceTimes: 'all' });
  const { calls, commands, events } = traced.tables;
  expect(traced.outcome).toMatchObject({ status: 0, stderr: '' });
  const openings = callsOf(traced, 'clSetUserEventStatus');
  expect([openings.length, commands.call.length]).toEqual([4 * 51, 4 * 50]);
  const gates = openings.map((call) => events.madeBy[events.call.indexOf(call)]);
  expect(gates.sort((a, b) => a - b)).toEqual(callsOf(traced, 'clCreateUserEvent'));
  expectAligned(traced);

  const [[build], [nested]] = ['clBuildProgram', 'clRetainProgram'].map((name) => callsOf(traced, name));
  expect(calls.startNs[nested]).toBeLessThan(calls.startNs[build] + calls.durationNs[build]);
  const callers = [...openings, nested].map((call) => functionOf(framesOf(traced, call)[0]));
  expect(new Set(callers)).toEqual(new Set(['chain', 'open_gate', 'on_built']));
});

describe('on faulty drivers', () => {
  const driver = faulty({ FAULT: '' }).CLGAUGE_OPENCL_LIBRARY;
  const program = compile(join(ROOT, 'examples/tiny_launches.c'), 'tiny', [driver, `-Wl,-rpath,${dirname(driver)}`]);
  const traceOn = (settings: Parameters<typeof faulty>[0], deviceTimes: 'all' | 'sampled' | 'off' = 'sampled') => {
    const traced = trace([program, 'slow', '10'], { env: faulty(settings), deviceTimes });
    expect(traced.outcome).toMatchObject({ status: 0, stderr: '' });
    expect(callsOf(traced, 'clEnqueueNDRangeKernel')).toHaveLength(2000);
    return traced;
  };

  test.each([
    { FAULT: '', FAULT_DRIFT_PPM: '20000' },
    { FAULT: 'huge-stamps', FAULT_DRIFT_PPM: '-20000' },
  ])('a clock that is far off and drifts is aligned: %o', (settings) => {
    const traced = traceOn(settings, 'all');
    const { calls, commands } = traced.tables;
    expectAligned(traced);
    expect([commands.call.length, traced.header.invalidTimestamps]).toEqual([2012, 0]);
    // PoCL stamps QUEUED within the call.
    const within = commands.call.filter(
      (call, row) => commands.queuedNs[row] <= calls.startNs[call] + calls.durationNs[call] + 5000,
    );
    expect(within.length).toBeGreaterThan(1900);
  });

  test.each([
    ['mali-stamps', 'start-before-submit'],
    ['end-before-start', 'end-before-start'],
    ['unwritten-stamps', 'unwritten'],
    ['huge-end', 'outside-host-span'],
    ['tick-stamps', 'wrong-rate'],
  ])('%s are left out and counted', (FAULT, reason) => {
    const { header, tables } = traceOn({ FAULT });
    expect(header.invalidTimestamps).toBe(tables.commands.call.length);
    expect(new Set(tables.commands.fault)).toEqual(new Set([Object.keys(STAMP_FAULTS).indexOf(reason) + 1]));
    expect(tables.commands.startNs.every(Number.isNaN)).toBe(true);
  });

  test('a few bad stamps do not spoil the rest', () => {
    const traced = traceOn({ FAULT: 'submit-after-start', FAULT_EVERY: '4' }, 'all');
    expect(traced.header.invalidTimestamps).toBe(503);
    expectAligned(traced);
  });

  test('a queue that cannot profile is made without, and "off" adds nothing', () => {
    const refused = traceOn({ FAULT: 'no-profiling' });
    expect([refused.header.profilingRefused, refused.tables.commands.call.length]).toEqual([true, 0]);
    expect(traceOn({ FAULT: 'profiling-hang' }, 'off').tables.commands.call).toHaveLength(0);
  });
});
