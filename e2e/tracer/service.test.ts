// Programs that fork, or that run for long.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, test } from 'vitest';
import { callsOf, compile, prepare, run, trace } from './support';

const program = compile('service.c', 'service', [compile('null-driver.c', 'libnull.so', ['-shared', '-fPIC'])]);

test('a child that was forked before any OpenCL call has its own pid', () => {
  const { outcome, header } = trace([program, 'daemon']);
  expect([header.complete, header.processes.map(({ pid }) => pid)]).toEqual([true, [Number(outcome.stdout)]]);
});

test("the program's own fork handlers may call OpenCL", () => {
  const traced = trace([program, 'handlers']);
  const { threads, damaged } = traced.header;
  expect([traced.outcome.status, damaged]).toEqual([0, 0]);
  const processes = callsOf(traced, 'clCreateBuffer').map((call) => threads[traced.tables.calls.thread[call]].process);
  expect(processes.sort()).toEqual([0, 0, 0, 1, 1]);
});

test('a signal handler may fork in the middle of a call', () => {
  expect(run([program, 'signal'], prepare({ paused: true }).env).status).toBe(0);
});

test('processes that end without closing their blocks do not use up the ring', async () => {
  const { env, drain } = prepare({ bytes: 2 ** 18 });
  const timer = setInterval(() => drain(false), 5);
  await once(spawn(program, ['workers'], { env }), 'exit');
  clearInterval(timer);
  const { header, tables } = drain(true);
  expect([header.dropped, header.damaged, tables.calls.api.length]).toEqual([0, 0, 400]);
});

test('a paused program stays flat in memory when queues and buffers take over the same handle', () => {
  const { status, stdout } = run([program, 'reuse'], prepare({ paused: true }).env);
  expect(status).toBe(0);
  expect(Number(stdout), 'KiB').toBeLessThan(4096);
});

test('a call that the end of its window overtakes is no lost call', async () => {
  const { env, ring, drain } = prepare({ window: { delayNs: 1 } });
  // With no room granted, the first call waits in the tracer until the window closes.
  ring.set({ grantedBlocks: 0 });
  const exited = once(spawn(program, ['daemon'], { env }), 'exit');
  while (ring.head().usedBlocks === 0) ring.heartbeat();
  ring.set({ window: 0 });
  await exited;
  expect(drain(true).header).toMatchObject({ dropped: 0, stoppedBy: null });
});
