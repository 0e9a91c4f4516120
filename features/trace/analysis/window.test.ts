import { expect, test } from 'vitest';
import { chunksOf, ORIGIN, Writer } from '~/e2e/support/records';
import { makeSession } from '~/e2e/support/sessions';
import { makeTrace } from '~/e2e/support/traces';
import { withPatterns } from '~/features/advice/analysis/record';
import { typicalFrames } from '~/features/advice/analysis/walk';
import { compareSessions } from '~/features/compare/analysis/compare';
import { digestOf } from '~/features/compare/analysis/digest';
import { gateOf } from '~/features/compare/analysis/gate';
import { kernelFromTrace } from '~/features/kernel/analysis/from-trace';
import { anonymised } from '~/outputs/anonymous';
import { emptyTables } from '~/core/session/tables';
import { traceAnswer } from './answer';
import { openMaps } from '~/core/session/trace/facts';
import { TraceBuilder } from './records/builder';
import { NONE, STILL_RUNNING } from '~/core/session/trace/tables';
import { detailsOf } from './timeline/details';
import { Timeline } from './timeline/timeline';

const [QUEUE, PROGRAM, KERNEL, INPUT, OUTPUT, MAPPED] = [0x100, 0x200, 0x300, 0x400, 0x500, 0x7000];
const MIB = 2 ** 20;
const SOURCE = 'kernel void blur(global int *secret, int radius) {}';

function service(w = new Writer()) {
  w.earlier('clCreateCommandQueue', { DEVICE: [1] }, { MADE: [QUEUE] });
  w.earlier('clCreateProgramWithSource', {}, { MADE: [PROGRAM], SOURCES: SOURCE }, 0);
  w.earlier('clBuildProgram', { OBJECT: [PROGRAM], OPTIONS: '-D SECRET=1' });
  w.earlier('clCreateKernel', { OTHER: [PROGRAM], NAME: 'blur' }, { MADE: [KERNEL] });
  w.earlier('clCreateBuffer', { FLAGS: [1], BYTES: [MIB] }, { MADE: [INPUT] }, 2);
  w.earlier('clImportMemoryARM', { FLAGS: [1], BYTES: [2 * MIB] }, { MADE: [OUTPUT] });
  w.earlier('clSetKernelArg', { OBJECT: [KERNEL], OFFSET: [0], BYTES: [8], VALUE: [INPUT] });
  w.earlier('clSetKernelArg', { OBJECT: [KERNEL], OFFSET: [1], BYTES: [4], VALUE: Uint8Array.of(7, 0, 0, 0) });
  return w;
}

function launch(w, kernel = KERNEL) {
  w.next('clEnqueueNDRangeKernel', { QUEUE: [QUEUE], OBJECT: [kernel], GLOBAL: [4096] });
}

/** The calls of a frame: a write, three launches that are each waited for, and a read. */
function stepsOf(w, waitNs = 100_000) {
  const move = (OBJECT) => ({ QUEUE: [QUEUE], OBJECT, BLOCKING: [1], BYTES: [MIB] });
  const leg = [() => launch(w), () => w.next('clFinish', { OBJECT: [QUEUE] }, {}, waitNs)];
  return [
    () => w.call('clEnqueueWriteBuffer', w.clockNs + 1e6, move([INPUT]), {}, 50_000),
    ...[...leg, ...leg, ...leg],
    () => w.next('clEnqueueReadBuffer', move([OUTPUT]), {}, 50_000),
  ];
}

function played(from, to, { w = service(), waitNs = 100_000 } = {}) {
  const steps = stepsOf(w, waitNs);
  for (let at = from; at < to; at++) steps[at % steps.length]();
  return w;
}

function recorded(writers, { delayNs = 5e9, status = {}, header = {} } = {}) {
  const builder = new TraceBuilder(ORIGIN, { window: delayNs === null ? null : { delayNs } });
  for (const chunk of chunksOf(writers, [50], { running: 1, ...status })) builder.push(chunk);
  const finished = builder.finish();
  Object.assign(finished.header, header);
  const { trace, data } = makeTrace(finished, { exit: null });
  return { session: makeSession({ trace }), tables: emptyTables(), trace: data };
}

function timelineOf({ session, trace }) {
  return new Timeline(session.trace, trace, session, []);
}

test('calls before a window count in no figure, and their objects keep all that is known of them', () => {
  const recording = recorded([played(0, 80)]);
  const { session, trace: data } = recording;
  const { trace } = session;
  expect(trace).toMatchObject({ complete: true, startUp: null, shutDown: null, leaks: [], failures: [] });
  expect(Object.fromEntries(trace.calls.map(({ name, count }) => [name, count]))).toEqual({
    ...{ clEnqueueWriteBuffer: 10, clEnqueueNDRangeKernel: 30, clFinish: 30, clEnqueueReadBuffer: 10 },
  });
  expect(trace.frames.partsNs.allocate).toBe(0);
  expect(trace.memory).toEqual({ peakBytes: 3 * MIB, peakAtNs: 0, series: [{ atNs: 0, bytes: 3 * MIB }] });
  const untouched = { earlier: true, call: NONE, firstUseNs: null, unreleased: 0 };
  expect(trace.buffers).toMatchObject([2 * MIB, MIB].map((bytes) => ({ bytes, ...untouched })));
  expect(trace.kernels).toMatchObject([{ label: 'blur', hasSource: true }]);

  expect(kernelFromTrace({ header: trace, tables: data }, trace.kernels[0].object)).toMatchObject({
    kernel: {
      source: SOURCE,
      buildOptions: '-D SECRET=1',
      args: [expect.stringMatching(/^0=/), expect.stringContaining('07000000')],
    },
  });
  const { sections } = detailsOf(timelineOf(recording), { item: { kind: 'call', row: trace.kernels[0].call } });
  expect(sections.find(({ title }) => title === 'Kernel arguments').facts).toEqual({
    secret: 'buffer 0x400, 1 MiB, READ_WRITE',
    radius: '7',
  });
  const [{ steps }] = typicalFrames(data, session);
  expect(steps[1].launch.args).toMatchObject([{ memory: { bytes: MIB } }, { memory: null, value: 7n }]);
  expect(steps.at(-1).object.facts.imported).toBe(true);

  const { patterns, failures } = withPatterns(recording).recording.session.advice;
  expect(failures).toEqual({});
  expect(Object.keys(patterns)).toContain('batch-launches');
  expect(Object.keys(patterns).filter((rule) => /reuse|build|leak/.test(rule))).toEqual([]);
  expect(anonymised(recording).trace.texts.join()).not.toMatch(/secret/i);
});

test('wherever a window opens and closes, its frames are whole and begin where the program begins them', () => {
  for (let from = 0; from < 8; from++) {
    for (let to = 80; to < 88; to++) {
      const { session, trace: data } = recorded([played(from, to)]);
      const { startNs, endNs } = data.frames;
      const firsts = [...startNs].map((ns) => session.trace.apis[data.calls.api[data.calls.startNs.indexOf(ns)]]);
      expect(new Set(firsts), `${from} to ${to}`).toEqual(new Set(['clEnqueueWriteBuffer']));
      expect(new Set(endNs.map((ns, row) => ns - startNs[row]))).toEqual(new Set([1_402_200]));
      expect(startNs.length).toBeGreaterThanOrEqual(8);
    }
  }
});

test('a window that opens with the program keeps its start-up', () => {
  const recording = recorded([played(0, 80)], { delayNs: 0 });
  expect(recording.session.trace).toMatchObject({ startUp: { startNs: 0, endNs: 1e6 }, shutDown: null });
  expect(timelineOf(recording).outline.outside).toEqual({ before: 'Start-up', after: 'After the last whole frame' });
});

test('calls that a window cuts into are no damage and no failure', () => {
  const w = service();
  w.leave();
  w.next('clWaitForEvents', { WAITS: [0x9000] });
  w.next('clEnqueueUnmapMemObject', { QUEUE: [QUEUE], OBJECT: [INPUT], HOST: [0x9100] });
  played(0, 82, { w }).enter('clFinish', w.clockNs, { OBJECT: [QUEUE] });
  const recording = recorded([w], { status: { readNs: ORIGIN + BigInt(w.clockNs + 700) } });
  const { calls } = recording.trace;
  expect(recording.session.trace).toMatchObject({ complete: true, damaged: 0, failures: [] });
  expect([calls.status.at(-1), calls.durationNs.at(-1)]).toEqual([STILL_RUNNING, 700]);
  expect(timelineOf(recording).search({ text: 'failed', from: { atNs: 0 }, step: 1 }).count).toBe(0);
  expect(recorded([played(0, 80)], { status: { dropped: 1 } }).session.trace.complete).toBe(false);
});

test('maps and references from before a window end within it', () => {
  const w = service();
  w.earlier(
    'clEnqueueMapBuffer',
    { QUEUE: [QUEUE], OBJECT: [INPUT], FLAGS: [2], BYTES: [4096] },
    { MADE: [MAPPED] },
    0,
  );
  w.next('clEnqueueUnmapMemObject', { QUEUE: [QUEUE], OBJECT: [INPUT], HOST: [MAPPED] });
  for (let times = 0; times < 2; times++) w.next('clReleaseMemObject', { OBJECT: [INPUT] });
  const { session, trace: data } = recorded([w]);
  expect(data.details.bytes[data.calls.detail[0]]).toBe(4096);
  expect(openMaps(data).map(({ detail }) => data.details.hostAddress[detail])).toEqual([BigInt(MAPPED)]);
  expect(session.trace.memory.series).toEqual([
    { atNs: 0, bytes: 3 * MIB },
    { atNs: data.calls.startNs[2], bytes: 2 * MIB },
  ]);
});

test('growth within a window is a leak', () => {
  const w = service();
  for (let frame = 0; frame < 20; frame++)
    played(0, 8, { w }).next('clCreateBuffer', { BYTES: [64] }, { MADE: [0x9000 + frame] });
  expect(recorded([w]).session.trace.leaks).toMatchObject([{ type: 'growing', bytesPerFrame: 64 }]);
});

test('a program that is built again in a window is the same program', () => {
  const w = service();
  launch(w);
  w.next('clCreateProgramWithSource', {}, { MADE: [0x900], SOURCES: SOURCE });
  w.next('clBuildProgram', { OBJECT: [0x900], OPTIONS: '-D SECRET=1' });
  w.next('clCreateKernel', { OTHER: [0x900], NAME: 'blur' }, { MADE: [0xa00] });
  launch(w, 0xa00);
  expect(recorded([w]).session.trace.kernels).toMatchObject([{ label: 'blur', launches: 2 }]);
});

test("a child that is forked in a window shares its parent's objects, and an older one has its own", () => {
  const withChild = (forkedNs) => {
    const child = played(0, 8, { w: service(new Writer(2, 2, { parent: 1, forkedNs })) });
    const { memory, kernels } = recorded([played(0, 8), child]).session.trace;
    return [memory.peakBytes, kernels.map(({ label, launches }) => [label, launches])];
  };
  expect(withChild(500)).toEqual([3 * MIB, [['blur', 6]]]);
  expect(withChild(-500)).toEqual([6 * MIB, [['blur', 6]]]);
});

test('an empty window says so', () => {
  const { trace } = recorded([service()]).session;
  expect([trace.complete, traceAnswer(trace)]).toEqual([true, 'The program made no OpenCL call in that time.']);
  expect(trace.notes).toEqual([{ kind: 'empty', text: expect.stringContaining('no OpenCL call in that time') }]);
});

test('the gate decides between two windows', () => {
  const digest = (from, waitNs) => digestOf(recorded([played(from, 800, { waitNs })]));
  const before = [digest(2, 100_000)];
  const outcome = (after) => gateOf(compareSessions(before, [after]), before, [after], 0.1).outcome;
  expect([outcome(digest(5, 100_000)), outcome(digest(5, 400_000))]).toEqual(['passed', 'failed']);
});

test.each([0, 80])('processes without the tracer are named beside %i calls, but not in an anonymous copy', (calls) => {
  const header = { complete: false, untraced: [{ pid: 77, name: 'camera-daemon' }] };
  const recording = recorded([played(0, calls)], { delayNs: null, header });
  expect(recording.session.trace.notes[0].text).toMatch(/^camera-daemon \(pid 77\) ran without the tracer/);
  const { session } = anonymised(recording);
  expect(session.trace.notes[0].text).toMatch(/^process \(pid 77\) ran without the tracer/);
  expect(JSON.stringify(session)).not.toContain('camera-daemon');
});
