// Nothing that the tracer adds may make a call fail, or change the order of commands.
import { expect, test } from 'vitest';
import { makeTrace } from '../support/traces';
import { callsOf, prepare, run } from './support';
import { traceUnharmed, VENDOR_LAYER, VENDOR_PROGRAM } from './vendor';

const VALUES = '3 7 11 15 19 23 27 31 ';

const timedLaunches = (traced) =>
  callsOf(traced, 'clEnqueueNDRangeKernel').filter((call) => traced.tables.commands.call.includes(call)).length;

test.each([
  'protected-import frames',
  'protected-buffer frames',
  'protected-import new-queue frames',
  'protect-midway',
])('protected memory works, with no device times: %s', (steps) => {
  const traced = traceUnharmed(steps);
  expect([traced.outcome.stdout, traced.header.untimed, timedLaunches(traced)]).toEqual([VALUES, ['protected'], 0]);
  expect(makeTrace(traced).trace.notes).toContainEqual({
    kind: 'no-device-times',
    text: expect.stringContaining('protected memory'),
  });
});

test.each(['profiling', 'events', 'shortage'])(
  'a launch that the driver refuses for its %s is made without',
  (REFUSE) => {
    const traced = traceUnharmed('frames', { REFUSE });
    expect([traced.outcome.stdout, traced.header.untimed]).toEqual([VALUES, ['rejected']]);
    expect([callsOf(traced, 'clEnqueueNDRangeKernel').length, makeTrace(traced).trace.failures]).toEqual([
      16,
      [expect.objectContaining({ name: 'clGetEventProfilingInfo' })],
    ]);
  },
);

test.each(['unseen frames', 'frames unseen frames'])('a function with no stand-in keeps its turn: %s', (steps) => {
  expect(traceUnharmed(steps, { REFUSE: 'profiling' }).outcome.stdout).toMatch(/7 15 23 31 39 47 55 63 $/);
});

test.each([
  ['frames', { REFUSE: 'profiling' }],
  ['protected-import frames', {}],
])('a paused program is unharmed too: %s', (steps, more) => {
  const { env, ring } = prepare({ paused: true, env: { ...VENDOR_LAYER, ...more } });
  expect(run([VENDOR_PROGRAM, ...steps.split(' ')], env)).toMatchObject({ status: 0, stdout: VALUES });
  ring.close();
});

test("ordinary imports and the program's own mistakes cost it no device times", () => {
  const traced = traceUnharmed('import mistakes frames', {}, { deviceTimes: 'all' });
  expect([traced.outcome.stdout, traced.header.untimed, timedLaunches(traced)]).toEqual([`-30 -53 ${VALUES}`, [], 16]);
});

test('only the queues of a driver that profiling would serialise are left alone', () => {
  const [device] = traceUnharmed('frames').header.devices;
  const others = [
    { ...device, platform: 'rusticl' },
    { ...device, driver: device.driver.slice(0, -1) },
  ];
  expect(timedLaunches(traceUnharmed('frames', {}, { spared: others }))).toBeGreaterThan(0);
  // The layer would refuse a launch on a profiling queue, and the cause would then be another.
  const spared = traceUnharmed('frames', { REFUSE: 'profiling' }, { spared: [...others, device] });
  expect([spared.header.untimed, spared.tables.commands.call.length]).toEqual([['serialising'], 0]);
});
