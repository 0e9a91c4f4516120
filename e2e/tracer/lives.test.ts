import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { dirname } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { NEVER_RETURNED } from '~/core/session/trace/tables';
import { faulty, pocl } from '../support/drivers';
import { callsOf, compile, names, prepare, trace } from './support';

const program = compile('launches.c', 'launches');
const UNDISTURBED = { status: 0, signal: null, stdout: '10\n', stderr: '' };

test.each([
  ['abort', { status: null, signal: 'SIGABRT' }, false],
  ['_exit', { status: 7, signal: null }, false],
  ['kill', { status: null, signal: 'SIGKILL' }, false],
  ['handler', { status: 9, signal: null }, true],
])('%s loses no call and no device time', (end, exit, complete) => {
  const traced = trace([program, end], { deviceTimes: 'all' });
  expect(traced.outcome).toMatchObject(exit);
  expect(traced.header).toMatchObject({ complete, dropped: 0, damaged: 0 });
  expect([...traced.tables.commands.call]).toEqual(callsOf(traced, 'clEnqueueNDRangeKernel'));
  expect(traced.tables.commands.call).toHaveLength(10);
  expect(names(traced).at(-1)).toBe(complete ? 'clReleaseMemObject' : 'clFinish');
});

test('the call that a program dies in is kept, with its arguments', () => {
  const env = faulty({ FAULT: 'crash', FAULT_CALL: 'clEnqueueReadBuffer' });
  const driver = env.CLGAUGE_OPENCL_LIBRARY;
  const traced = trace([compile('launches.c', 'bare', [driver, `-Wl,-rpath,${dirname(driver)}`])], { env });
  const { calls, details } = traced.tables;
  const [call] = callsOf(traced, 'clEnqueueReadBuffer');
  expect(traced.outcome.signal).toBe('SIGSEGV');
  expect([calls.status[call], details.bytes[calls.detail[call]]]).toEqual([NEVER_RETURNED, 4]);
  expect(calls.startNs[call] + calls.durationNs[call]).toBe(traced.header.endNs);
});

test('threads, closed descriptors, a fork and an exec', () => {
  const traced = trace([program, 'family']);
  const { calls, objects } = traced.tables;
  const { processes, threads } = traced.header;
  expect(traced.outcome).toEqual(UNDISTURBED);
  expect(traced.header).toMatchObject({ complete: true, dropped: 0, damaged: 0, devices: [expect.anything()] });
  expect(processes.map(({ pid, name }) => [pid === processes[0].pid, name])).toEqual(
    [true, false, true].map((same) => [same, 'launches']),
  );
  expect(threads).toHaveLength(1 + 4 + 2000 + 1 + 1);
  expect(threads.filter(({ name }) => name === 'busy')).toHaveLength(4);
  expect(traced.streams).toBeLessThanOrEqual(7);
  expect(calls.startNs.every((ns, call) => call === 0 || ns >= calls.startNs[call - 1])).toBe(true);

  // The threads reuse each other's handles, and each release must find its own thread's buffer.
  const releases = callsOf(traced, 'clReleaseMemObject');
  const isOwn = (call: number) =>
    objects.releasedBy[calls.object[call]] === call &&
    calls.thread[objects.createdBy[calls.object[call]]] === calls.thread[call];
  expect([releases.length, releases.filter(isOwn).length]).toEqual([80_001, 80_001]);

  const queries = callsOf(traced, 'clGetMemObjectInfo');
  expect(queries).toHaveLength(2001);
  expect(threads[calls.thread[queries[2000]]].process).toBe(1);
  expect(new Set(queries.map((call) => objects.bytes[calls.object[call]]))).toEqual(new Set([4]));
});

test('a running program can be watched', async () => {
  const { env, drain } = prepare();
  const child = spawn(program, ['pause'], { env: { ...process.env, ...pocl(), ...env } });
  const exited = once(child, 'exit');
  await once(child.stdout, 'data');
  const live = drain(false);
  child.stdin.end();
  expect([names(live).at(-1), live.header.complete]).toEqual(['clFinish', false]);
  await exited;
  const whole = drain(true);
  expect([names(whole).at(-1), whole.header.complete]).toEqual(['clEnqueueReadBuffer', true]);
});

function expectStopped({ outcome, header, tables }, stoppedBy: string) {
  expect(outcome).toEqual(UNDISTURBED);
  expect(header).toMatchObject({ complete: false, stoppedBy, damaged: 0 });
  expect(header.dropped + tables.calls.api.length).toBe(200_021);
  expect(tables.calls.api.length).toBeGreaterThan(20_000);
  expect(tables.calls.status.every((status) => status === 0)).toBe(true);
}

test('the size limit, and a ring that nobody empties, end the recording and not the program', () => {
  expectStopped(trace([program, 'many'], { limitBytes: 2 ** 20 }), 'limit');
  expectStopped(trace([program, 'many'], { bytes: 2 ** 20 }), 'overrun');
});

test("the system's limit on the program's files costs no call", () => {
  const { outcome, header, tables } = trace(['prlimit', '--fsize=2000000', program, 'many']);
  expect([outcome, header.complete, tables.calls.api.length]).toEqual([UNDISTURBED, true, 200_021]);
});

test('a small ring that is emptied as the program runs loses nothing, not even a source that is longer than it', async () => {
  const { env, drain } = prepare({ bytes: 2 ** 18 });
  const timer = setInterval(() => drain(false), 5);
  const child = spawn(program, ['many', '600000'], { env: { ...process.env, ...pocl(), ...env } });
  await once(child, 'exit');
  clearInterval(timer);
  const { header, tables } = drain(true);
  expect([header.complete, tables.calls.api.length]).toEqual([true, 200_022]);
  expect(tables.texts.map((text) => JSON.parse(text).source)).toContain(' '.repeat(600_000));
});

test('more threads at once than the ring has blocks for are named as the cause', async () => {
  const { env, drain } = prepare({ bytes: 2 ** 18 });
  // The program's start fills a block, and a full block that nobody empties is another cause.
  const timer = setInterval(() => drain(false), 5);
  const child = spawn(program, ['crowd'], { env: { ...process.env, ...pocl(), ...env } });
  const [[status, signal], stdout, stderr] = await Promise.all([
    once(child, 'exit'),
    text(child.stdout),
    text(child.stderr),
  ]);
  clearInterval(timer);
  const [outcome, { header }] = [{ status, signal, stdout, stderr }, drain(true)];
  expect([outcome, header.stoppedBy, header.damaged]).toEqual([UNDISTURBED, 'streams', 0]);
});
