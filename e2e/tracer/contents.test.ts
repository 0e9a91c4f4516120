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

test('the two readings of a whole source are put down to the tracer', () => {
  const large = compile('uploads.c', 'large-uploads', ['-DROWS=8192', '-lOpenCL']);
  const calls = (way, api) => {
    const traced = trace([large, way, 'none']);
    const { call, tracerNs } = traced.tables.gaps;
    return callsOf(traced, api).map((each) => tracerNs[call.indexOf(each)] > 0);
  };
  expect(calls('write', 'clFinish')).toEqual([false, true, true, false, false]);
  expect(calls('map', 'clEnqueueUnmapMemObject')).toEqual([false, true, true, false, false]);
});

test('the source of a write that the driver refuses is not read', () => {
  expect(unchanged('refused', 'clEnqueueWriteBuffer', 'none')).toEqual(new Array(5).fill(undefined));
});
