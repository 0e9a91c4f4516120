import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { expect, onTestFinished, test } from 'vitest';
import { analyseTrace } from '~/features/trace/analysis';
import { pocl } from '../support/drivers';
import { callsOf, compile, names, openWindow, prepare, run, trace } from './support';

const captureBytes = 2 ** 23;
const loops = compile('loops.c', 'loops');

const wordOf = (bytes: Uint8Array) => new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);

/** The numbers of the frames of loops.c whose uploads a stretch holds. */
function framesIn({ calls }) {
  return [...calls.values()].flatMap(({ given }) => (given ? wordOf(given) : []));
}

function capture(command: string[], options = {}) {
  const traced = trace(command, { captureBytes, ...options });
  expect(traced.outcome).toEqual({ ...run(command), status: 0 });
  expect(traced.header).toMatchObject({ complete: true, damaged: 0, dropped: 0 });
  return { ...traced, last: traced.captured.stretches.at(-1) };
}

test('a program that uses every corner prints the same, and what it got is captured', () => {
  const traced = capture([compile('../../replay/everything.c', 'everything'), '8']);
  const { last, captured, outcome, tables } = traced;
  expect(captured.stretches.map(({ kind, failure }) => [kind, failure])).toEqual([
    ['opening', null],
    ['loop', null],
  ]);
  const hash = (bytes) => bytes.reduce((sum, byte) => (Math.imul(sum, 31) + byte) >>> 0, 0);
  const got = new Set([...last.calls.values()].flatMap(({ got }) => (got ? hash(got) : [])));
  for (const part of ['maps', 'buffers', 'hidden', 'svm', 'arguments', 'linked', 'binary', 'events', 'threads'])
    expect(got, part).toContain(parseInt(new RegExp(`^3 ${part} (\\w+)`, 'm').exec(outcome.stdout)[1], 16));

  const all = names(traced);
  const within = (name) => callsOf(traced, name).filter((call) => last.calls.has(call));
  const writes = within('clEnqueueWriteBuffer');
  const chained = writes.find((call) => all[call - 1] === 'clEnqueueReadBuffer' && all[call + 1].includes('Fill'));
  expect(last.calls.get(chained).given, 'a write of what a read has yet to bring').toEqual(
    last.calls.get(chained - 1).got,
  );
  const gated = writes.filter((call) => all[call - 1] === 'clCreateUserEvent').at(-1);
  expect(wordOf(last.calls.get(gated).given), 'a source that is filled late').toBe(2654435761 + 4 * 40503);
  expect(last.calls.get(within('clEnqueueUnmapMemObject')[0]).given, 'a map from before the stretch').toHaveLength(
    4096,
  );
  expect(last.calls.get(within('clEnqueueWriteBufferRect')[0])).toMatchObject({
    given: expect.objectContaining({ length: 40 * 6 * 2 }),
    pitches: { memory: [128, 1024], host: [64, 640], hostOrigin: [4, 1, 0] },
  });
  expect([...captured.programs.values()].map(({ origin }) => origin)).toEqual(['binary', 'binary']);
  expect([...captured.samplers.values()]).toEqual([{ normalized: false, addressing: 0x1131, filter: 0x1140 }]);
  const lastLaunch = within('clEnqueueNDRangeKernel').at(-1);
  expect(last.after.at(-1).call, 'a result that stays on the device').toBeGreaterThan(lastLaunch);
  const NO_ACCESS = 1 << 9;
  expect(last.before.filter(({ object }) => tables.objects.flags[object] & NO_ACCESS)).toHaveLength(1);
});

test('nothing is read unless a capture is asked for', () => {
  const { env, ring, drain } = prepare();
  run([loops, 'plain', '10'], env);
  expect([ring.head().capturedKib, drain(true).header.disturbed]).toEqual([0, undefined]);
});

test.each([
  ['plain', 10],
  ['nested', 10],
  ['warm-up', 12],
  ['refused', 10],
  ['callback', 10],
  ['no-waits', 25],
])('a %s loop has two whole frames captured, and most left alone', (shape, frames) => {
  const { last, captured } = capture([loops, shape, String(frames)]);
  const numbers = framesIn(last);
  expect([last.kind, last.failure, numbers.length]).toEqual(['loop', null, 2]);
  expect(numbers[1]).toBeLessThan(frames - 4);
  expect(captured.stretches.length).toBeLessThanOrEqual(4);
});

test('a long loop is captured once more, and its slowed frames are in the count but in no figure', () => {
  const traced = capture([loops, 'plain', '200']);
  expect(framesIn(traced.last)[0]).toBeGreaterThan(20);
  const { summary, frames } = analyseTrace(traced, { frameKernel: null });
  const { count, warmUp, disturbed, worstFrame, worstNs } = summary.frames;
  const rows = disturbed.flatMap(({ first, end }) => Array.from({ length: end - first }, (_, at) => first + at));
  expect(count).toBe(200);
  expect(rows.map((row) => row + warmUp + 1)).toEqual(expect.arrayContaining(framesIn(traced.last)));
  expect(rows.length).toBeLessThanOrEqual(10);
  const lengths = [...frames.endNs].map((ns, row) => (rows.includes(row) ? 0 : ns - frames.startNs[row]));
  expect([worstNs, lengths[worstFrame]]).toEqual([Math.max(...lengths), worstNs]);
  expect(summary.kernels[0].launchesPerFrame).toBe(1);

  const reads = callsOf(traced, 'clEnqueueReadBuffer');
  const readsOf = ({ calls }) => calls.find(({ name }) => name === 'clEnqueueReadBuffer');
  const { startNs, durationNs } = traced.tables.calls;
  const slowed = reads.find((call) => startNs[call] > frames.startNs[rows.at(-1)]);
  durationNs[slowed] /= 2;
  expect(readsOf(analyseTrace(traced, { frameKernel: null }).summary)).toEqual(readsOf(summary));
});

test('a run with no loop is captured whole, and its times are marked as slowed', () => {
  const traced = capture([loops, 'plain', '1']);
  expect(traced.captured.stretches).toMatchObject([{ kind: 'opening', failure: null, startNs: 0 }]);
  expect([...traced.last.calls.values()].flatMap(({ got }) => (got ? wordOf(got) : []))).toEqual([1001]);
  const { notes } = analyseTrace(traced, { frameKernel: null }).summary;
  expect(notes.find(({ kind }) => kind === 'disturbed').text).toMatch(/slowed this run/);
});

test('contents over the limit lose the capture and not the trace, and do not count against the limit of the records', () => {
  const over = capture([loops, 'plain', '10', '2048'], { captureBytes: 2 ** 20 });
  expect([over.last.failure.cause, callsOf(over, 'clEnqueueNDRangeKernel').length]).toEqual(['limit', 10]);
  expect(capture([loops, 'plain', '10', '2048'], { limitBytes: 2 ** 18 }).last.failure).toBe(null);
});

test('each window of a paused program captures by itself', async () => {
  const { env, ring } = prepare({ paused: true });
  const child = spawn(loops, ['plain', '0'], {
    env: { ...process.env, ...pocl(), ...env },
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  onTestFinished(() => void child.kill());
  const play = async (frames: number) => {
    for (let frame = 0; frame < frames; frame++) await (child.stdin.write('.') && once(child.stdout, 'data'));
  };
  await play(3);
  for (const first of [6, 14]) {
    const drain = openWindow(ring, { window: { delayNs: 1 }, captureBytes });
    await play(8);
    const { stretches } = drain(true).captured;
    expect(stretches.map(framesIn)[0]).toEqual([first, first + 1]);
    expect(stretches[0].failure).toBe(null);
  }
});
