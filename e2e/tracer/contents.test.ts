import { expect, test } from 'vitest';
import { callFacts } from '~/core/session/trace/facts';
import { callsOf, compile, trace } from './support';

const program = compile('uploads.c', 'uploads');

function unchanged(way, api, change) {
  const traced = trace([program, way, change]);
  expect(traced.outcome).toMatchObject({ status: 0, signal: null });
  return callsOf(traced, api)
    .slice(-5)
    .map((call) => callFacts(traced.tables, call).unchanged);
}

test.each([
  ['write', 'clEnqueueWriteBuffer'],
  ['rectangle', 'clEnqueueWriteBufferRect'],
  ['image', 'clEnqueueWriteImage'],
  ['create', 'clCreateBuffer'],
  ['map', 'clEnqueueUnmapMemObject'],
])('an upload by %s is compared with the last, and only its own bytes are read', (way, api) => {
  expect(unchanged(way, api, 'none')).toEqual([undefined, true, true, true, true]);
  expect(unchanged(way, api, 'first')).toEqual([undefined, false, false, false, false]);
  // The reading of the whole source finds what the samples miss, and they are not believed after that.
  expect(unchanged(way, api, 'hidden')).toEqual([undefined, true, false, undefined, undefined]);
});

test('the two uploads whose source is read whole say so', () => {
  const traced = trace([program, 'write', 'none']);
  const flags = callsOf(traced, 'clEnqueueWriteBuffer').map((call) => callFacts(traced.tables, call).readWhole);
  expect(flags).toEqual([undefined, true, true, undefined, undefined]);
});

test('the source of a write that the driver refuses is not read', () => {
  expect(unchanged('refused', 'clEnqueueWriteBuffer', 'none')).toEqual(new Array(5).fill(undefined));
});
