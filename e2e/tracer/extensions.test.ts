// The extensions that enqueue work are recorded, or else named.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { meaningOf } from '~/features/trace/analysis/meanings';
import { digestText, objectFacts } from '~/core/session/trace/facts';
import { pocl } from '../support/drivers';
import { makeTrace } from '../support/traces';
import { callsOf, names, openWindow, prepare } from './support';
import { traceUnharmed, VENDOR_LAYER, VENDOR_PROGRAM } from './vendor';

const noteKinds = ({ notes }) => notes.map(({ kind }) => kind);

test("Adreno's recordings run as kernels, and the launch that one records does not", () => {
  const traced = traceUnharmed('recordings', {}, { deviceTimes: 'all' });
  const { trace } = makeTrace(traced);
  expect(trace.kernels).toMatchObject([{ name: '(command buffer)', launches: 16, timedLaunches: 16 }]);
  expect([trace.frames.count, trace.unrecorded]).toEqual([8, []]);
  expect(trace.leaks.map(({ kind }) => kind)).not.toContain('command-buffer');
  // The wait list is the sixteenth argument.
  const { call, madeBy } = traced.tables.events;
  const [[first], [second]] = ['QCOM', 'SVMQCOM'].map((end) => callsOf(traced, `clEnqueueRecording${end}`));
  expect(madeBy[call.indexOf(second)]).toBe(first);
});

test('external memory is handed over as a transfer, and a wait for a semaphore is no launch overhead', () => {
  const traced = traceUnharmed('camera');
  const { trace } = makeTrace(traced);
  const { calls, commands, objects } = traced.tables;
  for (const verb of ['Acquire', 'Release']) {
    const name = `clEnqueue${verb}ExternalMemObjectsKHR`;
    const [call] = callsOf(traced, name);
    expect([meaningOf(name).commandCost, objects.bytes[calls.object[call]], commands.call.includes(call)]).toEqual([
      'transfer',
      4096,
      true,
    ]);
  }
  expect(callsOf(traced, 'clEnqueueSignalSemaphoresKHR')).toHaveLength(8);
  expect(noteKinds(trace)).toContain('gated');
  // The semaphore takes 20 ms, which a loaded machine can only lengthen.
  expect(trace.frames.partsNs.host).toBeGreaterThan(15e6);
});

test("Arm's SVM is recorded as OpenCL 2's is", () => {
  const traced = traceUnharmed('svm');
  const { trace } = makeTrace(traced);
  expect([traced.outcome.stdout, trace.failures]).toEqual(['7 7 ', []]);
  expect(names(traced).filter((name) => name.endsWith('ARM'))).toHaveLength(7);
  expect(trace.buffers.find(({ kind }) => kind === 'svm')).toMatchObject({
    bytes: 4096,
    mappedBytes: 64,
    copiedBytes: 4096,
    unreleased: 0,
  });
});

test('any other function that enqueues is named, also in a window that opens later', async () => {
  const { trace } = makeTrace(traceUnharmed('unseen unseen frames'));
  expect(trace.unrecorded).toEqual(['clEnqueueTaskXYZ']);
  expect(trace.notes).toContainEqual({ kind: 'unrecorded', text: expect.stringContaining('clEnqueueTaskXYZ') });

  const { env, ring } = prepare({ paused: true, env: VENDOR_LAYER });
  const child = spawn(VENDOR_PROGRAM, ['unseen', 'binaries', 'pause', 'frames'], {
    env: { ...process.env, ...pocl(), ...env },
  });
  onTestFinished(() => void child.kill());
  await once(child.stdout, 'data');
  const drain = openWindow(ring, { window: { delayNs: 1 } });
  child.stdin.end();
  await once(child, 'exit');
  const { header, tables } = drain(true);
  expect(header.unrecorded).toEqual(['clEnqueueTaskXYZ']);
  expect(digests(tables)).toHaveLength(3);
});

function digests(tables) {
  return [...tables.objects.kind.keys()].flatMap((object) => objectFacts(tables, object).digest ?? []);
}

test('programs from one binary have one digest, which is also that of the query that fetched it', () => {
  const { header, tables } = traceUnharmed('binaries');
  const [first, second, other] = digests(tables);
  const fetched = [...tables.calls.detail]
    .filter((_, call) => header.apis[tables.calls.api[call]] === 'clGetProgramInfo')
    .flatMap((detail) => tables.details.value[detail] || []);
  expect(fetched.map(digestText)).toEqual([first, second, other]);
  expect([first, other]).toEqual([second, expect.stringMatching(/^[0-9a-f]{16}$/)]);
  expect(other).not.toBe(first);
});
