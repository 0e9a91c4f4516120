// What the tracer does to stay cheap must not change what it tells.
import { expect, test } from 'vitest';
import { allocationReadings, isWatched } from '~/features/trace/analysis/readings';
import { callsOf, compile, trace } from './support';

const onNullDriver = (name: string) =>
  trace([compile(`${name}.c`, name, [compile('null-driver.c', 'libnull.so', ['-shared', '-fPIC'])])]);

test("each call's times lie between the program's own readings of the clock", () => {
  const { calls, details } = onNullDriver('timed-calls').tables;
  const readNs = (call: number) => Number(details.value[calls.detail[call]] - details.value[calls.detail[0]]);
  // One offset between the two clocks must suit every call.
  let [least, most] = [-Infinity, Infinity];
  for (let call = 0; call + 1 < calls.api.length; call++) {
    least = Math.max(least, readNs(call) - calls.startNs[call]);
    most = Math.min(most, readNs(call + 1) - calls.startNs[call] - calls.durationNs[call]);
  }
  expect(calls.api.length).toBe(20000);
  expect(least - most).toBeLessThan(100);
});

test('new memory is watched in bursts while that is dear, and always while it is cheap', () => {
  const traced = onNullDriver('new-buffers');
  const { tables, header } = traced;
  const launches = callsOf(traced, 'clEnqueueNDRangeKernel');
  const [read, timed] = [new Set(tables.usage.call), new Set(tables.commands.call)];
  const watched = launches.filter((call) => read.has(call));
  expect(watched).toEqual(expect.arrayContaining([...launches.slice(0, 20), ...launches.slice(-10)]));
  expect(watched.every((call) => timed.has(call))).toBe(true);
  // Each costs 10 µs by the tracer's reckoning, of which it spends 1% of the time and 2 ms more.
  expect(watched.length).toBeLessThan((header.endNs / 100 + 2e6) / 10e3 + 20);
  const readings = allocationReadings(tables, header.apis);
  expect(isWatched(readings, launches[0], launches[19])).toBe(true);
  expect(isWatched(readings, launches[0], launches.at(-1))).toBe(false);
});
