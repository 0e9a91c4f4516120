// The entries that a captured frame adds to a session file. Opening a session reads neither.
import { refusal } from '~/core/diagnostics/refusal';
import { open } from 'node:fs/promises';
import { promisify } from 'node:util';
import { constants, deflateRaw, inflateRaw } from 'node:zlib';
import * as z from 'zod';
import { InputError } from '~/core/errors';
import { capturedFrameSchema, type Capture } from '~/core/session/captured';
import { checkCapture } from '~/core/session/captured/check';
import { contentsSchema, size } from '~/core/session/captured/objects';
import { hasCapture } from '~/core/session/captured/recording';
import { noCaptureReason } from '~/core/session/captured/summary';
import type { Recording } from '~/core/session/events';
import { printable } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { availableBytes } from '../machine/available-memory';
import { causeOf, TooLarge, undamaged } from './file-errors';
import { hashOf } from './hash';
import { expectHeap } from './memory';
import { ZipReader, type NewEntry } from './zip';

const FRAME = 'capture.json';
const CONTENTS = 'contents.bin';
const MAX_FRAME_BYTES = 256 * 2 ** 20;
/** This is the longest array of Node 18. */
const MAX_PACKED_BYTES = 2 ** 32 - 1;
/** The shortest JSON for an object, "{},", takes about 20 times its length once it is parsed. */
const HEAP_PER_JSON_BYTE = 20;
/** A larger chunk than zlib's 16 KiB saves most of the trips to its thread. */
const CHUNK_BYTES = 2 ** 20;

/** The contents lie in contents.bin in this order. Those with as many `packedBytes` as `bytes` are not compressed. */
const savedSchema = z.object({
  frame: capturedFrameSchema,
  stored: z.array(contentsSchema.extend({ packedBytes: size })),
});

type Saved = z.infer<typeof savedSchema>;
type CaptureFile = NonNullable<Recording['captureFile']>;

export function captureChecksum(zip: ZipReader): number {
  return zip.checksum(FRAME);
}

function packedEntries({ frame, contents }: Capture): NewEntry[] {
  const stored: Saved['stored'] = [];
  async function* packed(): AsyncIterable<Uint8Array> {
    for (const [hash, bytes] of contents) {
      const chunkSize = Math.min(bytes.length + constants.Z_MIN_CHUNK, CHUNK_BYTES);
      const deflated = await promisify(deflateRaw)(bytes, { level: constants.Z_BEST_SPEED, chunkSize });
      const shorter = deflated.length < bytes.length ? deflated : bytes;
      stored.push({ hash, bytes: bytes.length, packedBytes: shorter.length });
      yield shorter;
    }
  }
  return [
    { name: CONTENTS, compress: false, chunks: packed },
    // An entry is made only once the one before it is written, so `stored` is whole by then.
    { name: FRAME, compress: true, chunks: () => [Buffer.from(JSON.stringify({ frame, stored }))] },
  ];
}

async function inFile<Value>(
  { path, checksum }: CaptureFile,
  read: (zip: ZipReader) => Promise<Value>,
): Promise<Value> {
  const file = await open(path, 'r');
  try {
    const zip = await ZipReader.open(file);
    if (captureChecksum(zip) !== checksum) throw new Error('the file has changed since it was opened');
    return await read(zip);
  } finally {
    await file.close();
  }
}

async function copiedEntries(zip: ZipReader): Promise<NewEntry[]> {
  const [contents, frame] = [await zip.read(CONTENTS, MAX_PACKED_BYTES), await zip.read(FRAME, MAX_FRAME_BYTES)];
  return [
    { name: CONTENTS, compress: false, chunks: () => [contents] },
    { name: FRAME, compress: true, chunks: () => [frame] },
  ];
}

/** Gives null if the capture is in a file that is gone or damaged. The file at `destination` may hold it too. */
export async function captureEntries(recording: Recording, destination: string): Promise<NewEntry[] | null> {
  const { session, capture, captureFile } = recording;
  if (!hasCapture(session)) return [];
  if (capture) return packedEntries(capture);
  if (!captureFile) throw new Error('A session cannot be saved without its captured frame.');
  for (const path of [captureFile.path, destination]) {
    try {
      return await inFile({ ...captureFile, path }, copiedEntries);
    } catch (error) {
      const { code = 'ENOENT', cause } = error as NodeJS.ErrnoException;
      if (code === 'ENOENT' && !(cause instanceof TooLarge)) continue;
      throw new InputError(printable(`Cannot copy the captured frame from ${path}: ${causeOf(error)}.`));
    }
  }
  return null;
}

function parseSaved(bytes: Uint8Array): Saved {
  expectHeap(bytes.length * HEAP_PER_JSON_BYTE);
  const { data, error } = savedSchema.safeParse(JSON.parse(new TextDecoder().decode(bytes.slice())));
  if (data) return data;
  throw new Error(`${error.issues[0]?.path.join('.')}: ${error.issues[0]?.message}`);
}

async function unpacked({ stored }: Saved, packed: Uint8Array): Promise<Capture['contents']> {
  const contents = new Map<string, Uint8Array>();
  let at = 0;
  for (const { hash, bytes, packedBytes } of stored) {
    const piece = packed.subarray(at, (at += packedBytes));
    // One chunk that holds it all is given back without a copy.
    const options = { maxOutputLength: bytes || 1, chunkSize: bytes + constants.Z_MIN_CHUNK };
    const whole = packedBytes === bytes ? piece : await promisify(inflateRaw)(piece, options);
    if (whole.length !== bytes || hashOf(whole) !== hash) throw new Error('some contents do not match their hash');
    contents.set(hash, whole);
  }
  return contents;
}

async function readCapture(zip: ZipReader): Promise<Capture> {
  const json = await zip.read(FRAME, MAX_FRAME_BYTES);
  const saved = await undamaged(FRAME, () => parseSaved(json));
  const needed = saved.stored.reduce((sum, { bytes }) => sum + bytes, zip.unpackedBytes(CONTENTS));
  const available = availableBytes();
  if (needed > available) {
    throw new Error(`it needs ${formatBytes(needed)} of memory, and ${formatBytes(available)} is available`);
  }
  const packed = await zip.read(CONTENTS, MAX_PACKED_BYTES);
  const capture = { frame: saved.frame, contents: await undamaged(CONTENTS, () => unpacked(saved, packed)) };
  await undamaged(FRAME, () => checkCapture(capture));
  return capture;
}

/** Gives a capture that has passed every check. Throws an InputError that says why there is none. */
export async function loadCapture({ session, capture, captureFile }: Recording): Promise<Capture> {
  if (capture) return capture;
  const summary = session.trace?.capture;
  if (!captureFile) {
    const reason = summary?.state === 'none' ? `: ${noCaptureReason(summary.cause)}` : '';
    throw refusal(
      (inWindow) =>
        `This session has no captured frame${reason}. ${inWindow ? 'Tick “Capture a frame” and trace again' : 'Capture one with "clgauge trace --capture"'}.`,
    );
  }
  return inFile(captureFile, readCapture).catch((error: unknown) => {
    throw new InputError(printable(`Cannot use the captured frame of ${captureFile.path}: ${causeOf(error)}.`));
  });
}
