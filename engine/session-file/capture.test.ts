import { copyFileSync, mkdtempSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import fc from 'fast-check';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { InputError } from '~/core/errors';
import { tracedFrameNs } from '~/core/session/captured/recording';
import { TABLE_NAMES } from '~/core/session/tables';
import { TRACE_TABLE_NAMES } from '~/core/session/trace/tables';
import { capturedRecording, FrameBuilder, makeFrame, writeCapturedSession } from '~/e2e/support/frames';
import { makeLoopTrace } from '~/e2e/support/traces';
import { withBudget, withFrameKernel } from '~/features/trace/analysis/recording';
import { loadCapture } from './capture';
import { readSession } from './read';
import { writeSession } from './write';
import { ZipReader, zipStream } from './zip';

const folder = mkdtempSync(join(tmpdir(), 'capture-'));
const [original, other] = [join(folder, 'original.clgauge'), join(folder, 'other.clgauge')];
const capture = makeFrame(256);
const trace = makeLoopTrace(1200);
const entries = new Map();

beforeAll(async () => {
  await writeCapturedSession(original, capture, trace);
  const file = await open(original);
  const zip = await ZipReader.open(file);
  const tables = [...TABLE_NAMES, ...TRACE_TABLE_NAMES, 'frames', 'texts'].map((name) => `${name}.arrow`);
  for (const name of ['session.json', ...tables, 'contents.bin', 'capture.json'])
    entries.set(name, await zip.read(name, Infinity));
  await file.close();
});
afterAll(() => rmSync(folder, { recursive: true }));

async function expectCapture(path) {
  const { frame, contents } = await loadCapture(await readSession(path));
  expect(frame).toEqual(capture.frame);
  expect([...contents].map(([hash, bytes]) => [hash, Uint8Array.from(bytes)])).toEqual([...capture.contents]);
}

/** Saves the session with other entries, whose checksums are sound. Null leaves one out. */
async function withEntries(changed) {
  const kept = [...new Map([...entries, ...Object.entries(changed)])].filter(([, bytes]) => bytes);
  writeFileSync(
    other,
    await buffer(zipStream(kept.map(([name, bytes]) => ({ name, compress: false, chunks: () => [bytes] })))),
  );
  return readSession(other, { traceTables: false });
}

function withJson(change) {
  const json = JSON.parse(Buffer.from(entries.get('capture.json')).toString());
  change(json);
  return withEntries({ 'capture.json': Buffer.from(JSON.stringify(json)) });
}

test('a capture comes back as it was saved, and only when it is asked for', async () => {
  const { capture: unread, session } = await readSession(original);
  expect(unread).toBeUndefined();
  expect(session.trace.capture).toMatchObject({
    state: 'captured',
    frame: 5,
    commands: 4,
    launches: 2,
    memoryObjects: 2,
  });
  await expectCapture(original);
});

test('equal contents are stored once, and compressed', async () => {
  const frame = new FrameBuilder();
  const data = Int32Array.from({ length: 2 ** 18 }, (_, at) => at % 251);
  for (let copy = 0; copy < 4; copy++) frame.read(frame.buffer(data));
  await writeCapturedSession(other, frame.build(), trace);
  expect((await readSession(other)).session.trace.capture.bytes).toBe(data.byteLength);
  expect(statSync(other).size - statSync(original).size).toBeLessThan(data.byteLength / 10);
});

test('a session that is analysed anew keeps its capture, in its own place and in another', async () => {
  copyFileSync(original, other);
  await writeSession(other, withBudget(withFrameKernel(await readSession(other), 'blur'), 1e6));
  await expectCapture(other);
  await writeSession(other, await readSession(original));
  await expectCapture(other);
});

test('a capture keeps the time of its own frames when they are marked in another way', async () => {
  const recording = await readSession(original);
  const { trace: marked } = withFrameKernel(recording, 'add').session;
  expect(marked.frames.busyNs).toBeLessThan(recording.session.trace.frames.busyNs / 10);
  expect(tracedFrameNs(marked)).toBe(recording.session.trace.frames.busyNs);
});

test('once the opened file is gone, the file being replaced gives the capture, or else the loss is stated', async () => {
  const [gone, third] = [join(folder, 'gone.clgauge'), join(folder, 'third.clgauge')];
  copyFileSync(original, gone);
  const recording = await readSession(gone);
  await writeSession(other, recording);
  await writeCapturedSession(gone, makeFrame(16), trace);
  await expect(loadCapture(recording)).rejects.toThrow('the file has changed since it was opened');
  rmSync(gone);
  await writeSession(other, recording);
  await expectCapture(other);
  await writeSession(third, recording);
  await expect(loadCapture(await readSession(third))).rejects.toThrow(
    'no captured frame: the file that held it was gone',
  );
});

test('a recording that has dropped its capture by mistake is not saved', async () => {
  await expect(writeSession(other, { ...capturedRecording(capture, trace), capture: undefined })).rejects.toThrow(
    'without its captured frame',
  );
});

test.each([
  ['capture.json is missing', () => withEntries({ 'capture.json': null })],
  ['contents.bin is missing', () => withEntries({ 'contents.bin': null })],
  ['contents.bin cannot be read', () => withEntries({ 'contents.bin': entries.get('contents.bin').subarray(0, -9) })],
  ['do not match their hash', () => withJson(({ stored }) => (stored[0].hash = '0'.repeat(64)))],
  ['some contents are missing', () => withJson((json) => (json.stored = []))],
  ['of memory, and', () => withJson(({ stored }) => (stored[0].bytes = 2 ** 50))],
  ['frame.steps.1.kernel', () => withJson(({ frame }) => (frame.steps[1].kernel = -1))],
  ['step 0 (write) reaches outside its buffer', () => withJson(({ frame }) => (frame.steps[0].to.origin[0] = 4))],
])('a capture is refused with "%s", and its trace still opens', async (cause, damaged) => {
  await expect(loadCapture(await damaged())).rejects.toThrow(cause);
  expect((await readSession(other)).trace.calls.api).toEqual(trace.tables.calls.api);
});

test('a capture with a changed byte is refused cleanly, or has sound contents', async () => {
  const name = fc.constantFrom('capture.json', 'contents.bin');
  let refused = 0;
  const property = fc.asyncProperty(name, fc.nat(), fc.integer({ min: 1, max: 255 }), async (entry, at, bits) => {
    const bytes = entries.get(entry).slice();
    bytes[at % bytes.length] ^= bits;
    const outcome = await loadCapture(await withEntries({ [entry]: bytes })).catch((error) => error);
    if (!(outcome instanceof Error)) {
      for (const [hash, held] of outcome.contents) expect(Uint8Array.from(held)).toEqual(capture.contents.get(hash));
      return;
    }
    refused++;
    expect(outcome).toBeInstanceOf(InputError);
    expect(outcome.message).toMatch(/^Cannot use the captured frame of .*: it is damaged: .* cannot be read \(.+\)\.$/);
  });
  await fc.assert(property, { seed: 19, numRuns: 40 });
  expect(refused).toBeGreaterThan(30);
});

test('damage in the file is found by its checksum', async () => {
  const bytes = readFileSync(original);
  bytes[bytes.indexOf(entries.get('contents.bin')) + 5] ^= 1;
  writeFileSync(other, bytes);
  await expect(loadCapture(await readSession(other))).rejects.toThrow(
    'contents.bin cannot be read (its checksum is wrong)',
  );
});
