import { expect, test } from 'vitest';
import { TraceBuilder } from '~/e2e/support/traces';
import { allocationReadings, isWatched } from './readings';

test('keeps the readings after an allocation, however many other calls lie between, and drops the samples', () => {
  const p = new TraceBuilder();
  const [kernel, buffer] = [p.kernel('a'), p.buffer(2 ** 20)];
  const read = (call: number) => (p.add('usage', { call, faultsAfter: call }), call);
  const legs = (count: number) => Array.from({ length: count }, () => (p.launch(kernel, 1e3), p.finish()));
  const watched = [];
  legs(1).forEach(read);
  for (let frame = 0; frame < 2; frame++) {
    watched.push(read(p.launch(kernel, 1e3)));
    for (let left = 200; left > 0; left--) p.argument(kernel, 0, buffer);
    watched.push(read(p.finish()));
    legs(70).slice(-10).forEach(read);
  }
  const { tables, header } = p.build();
  const { call, faultsAfter } = allocationReadings(tables, header.apis);
  expect([[...call], [...faultsAfter]]).toEqual([watched, watched]);
});

test('tells where the tracer rested from watching new memory', () => {
  const p = new TraceBuilder();
  const kernel = p.kernel('a');
  const launches = Array.from({ length: 30 }, (_, frame) => {
    p.argument(kernel, 0, p.buffer(2 ** 20));
    const uses = [p.launch(kernel, 1e3), p.finish()];
    if (frame < 5 || frame >= 25) for (const call of uses) p.add('usage', { call });
    return uses[0];
  });
  const { tables, header } = p.build();
  const readings = allocationReadings(tables, header.apis);
  const spans = [
    [0, 4],
    [25, 29],
    [4, 5],
    [4, 25],
  ];
  expect(spans.map(([from, to]) => isWatched(readings, launches[from], launches[to]))).toEqual([
    true,
    true,
    false,
    false,
  ]);
});
