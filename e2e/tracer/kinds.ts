import { expect } from 'vitest';
import { callFacts, objectFacts } from '~/core/session/trace/facts';
import { callsOf, compile, trace } from './support';

/** Runs programs/kinds.c on the null driver, and checks what was timed and that arguments kept their places. */
export function checkKinds(compiler = 'gcc', start = (program: string) => [program]) {
  const driver = compile('null-driver.c', `libnull-${compiler}.so`, ['-shared', '-fPIC'], compiler);
  const traced = trace(start(compile('kinds.c', `kinds-${compiler}`, [driver], compiler)));
  const { tables } = traced;
  const { calls, details, objects } = tables;
  expect(traced.outcome).toEqual({ status: 0, signal: null, stdout: '0xfedc0000 5 6 0 0\n', stderr: '' });
  expect(traced.header).toMatchObject({ complete: true, invalidTimestamps: 0 });
  expect([callsOf(traced, 'clFinish').length, callsOf(traced, 'clFlush').length]).toEqual([220, 0]);

  const [[create], [map]] = ['clCreateBuffer', 'clEnqueueMapImage'].map((name) => callsOf(traced, name));
  const buffer = calls.object[create];
  expect([objects.flags[0], objects.flags[buffer], objects.bytes[buffer]]).toEqual([1, 2 ** 40 + 4, 131072]);
  expect(details.other[calls.detail[create + 1]]).toBe(buffer);
  expect(callFacts(tables, map)).toEqual({ origin: [1, 2, 3], region: [4, 5, 6] });
  expect([details.flags[calls.detail[map]], details.hostAddress[calls.detail[map]]]).toEqual([
    5 * 2 ** 32 + 1,
    0xfedc0000n,
  ]);

  const timedCalls = new Set(tables.commands.call);
  const launches = callsOf(traced, 'clEnqueueNDRangeKernel');
  expect(callFacts(tables, launches[0])).toEqual({ global: [640, 480] });
  const timed = (name: string) => {
    const kernel = [...objects.kind.keys()].find((row) => objectFacts(tables, row).name === name);
    return launches.filter((call) => calls.object[call] === kernel).map((call) => timedCalls.has(call));
  };
  const tiny = timed('tiny');
  const always = [
    ...tiny.slice(0, 4),
    tiny[100 * 128],
    ...timed('long'),
    ...timed('rare'),
    ...timed('turning').slice(601, 620),
  ];
  expect(always).toEqual(Array(4 + 1 + 20 + 20 + 19).fill(true));
  const places = tiny.flatMap((isTimed, at) => (isTimed && at > 50 * 128 ? [at % 128] : []));
  expect(places.length).toBeLessThan((150 * 128) / 40);
  expect(new Set(places).size).toBeGreaterThan(30);
}
