import { expect, test } from 'vitest';
import { makeTrace, TraceBuilder } from '~/e2e/support/traces';

/** Each of 40 frames makes an event. The program still holds the `held` last ones at its end. */
function leaksOf(held, afterLoop = []) {
  const program = new TraceBuilder();
  const kernel = program.kernel('blur');
  const launches = Array.from({ length: 40 }, () => [program.launch(kernel, 1e6), program.finish()][0]);
  program.release(program.buffer(64));
  for (const api of afterLoop) for (const launch of launches) program.call(api, 100, { events: [launch] });
  const recorded = program.build();
  for (const launch of launches.slice(40 - held)) recorded.tables.calls.eventReferences[launch] = 1;
  return makeTrace(recorded).trace.leaks.flatMap(({ kind, type, count }) => (kind === 'event' ? [[type, count]] : []));
}

test('events that pile up are growing, and the last few of a pipeline are merely unreleased', () => {
  expect([leaksOf(40), leaksOf(3), leaksOf(0)]).toEqual([[['growing', 40]], [['unreleased', 3]], []]);
});

test('a list that is freed at exit grows too, unless it is kept for its times', () => {
  expect(leaksOf(0, ['clReleaseEvent'])[0][0]).toBe('growing');
  expect(leaksOf(0, ['clGetEventProfilingInfo', 'clReleaseEvent'])).toEqual([]);
});
