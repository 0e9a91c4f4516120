// The zip around a session. A stored entry is read straight from the file into one block, and is never copied.
import CRC32 from 'crc-32';
import type { FileHandle } from 'node:fs/promises';
import { Readable } from 'node:stream';
import { fromFdPromise, type Entry, type ZipFile } from 'yauzl';
import * as yazl from 'yazl';
import { formatBytes } from '~/core/units/format';
import { undamaged } from './file-errors';
import { allocate } from './memory';

/** A session has about a dozen entries. */
const MAX_ENTRIES = 256;
/** Large entries pass in pieces of this size, so that the window's process answers between them. */
const PIECE_BYTES = 8 * 2 ** 20;

export interface NewEntry {
  name: string;
  /** A table is not compressed, so that it can be read where it lies. */
  compress: boolean;
  chunks(): Iterable<Uint8Array> | AsyncIterable<Uint8Array>;
}

async function* pieces(entry: NewEntry): AsyncIterable<Buffer> {
  for await (const chunk of entry.chunks()) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      yield Buffer.from(chunk.buffer, chunk.byteOffset + at, Math.min(PIECE_BYTES, chunk.length - at));
    }
  }
}

export function zipStream(entries: readonly NewEntry[]): Readable {
  const zip = new yazl.ZipFile();
  const output = zip.outputStream as Readable;
  const fail = (error: Error): void => void output.destroy(error);
  zip.on('error', fail);
  for (const entry of entries) {
    const { name, compress } = entry;
    zip.addReadStreamLazy(name, { compress }, (give) => give(null, Readable.from(pieces(entry)).on('error', fail)));
  }
  zip.end();
  return output;
}

export class ZipReader {
  private constructor(
    private readonly file: FileHandle,
    private readonly zip: ZipFile,
    private readonly entries: Map<string, Entry>,
  ) {}

  /** The file stays the caller's to close. */
  static async open(file: FileHandle): Promise<ZipReader> {
    const zip = await fromFdPromise(file.fd, { autoClose: false }).catch(() => {
      throw new Error('it is cut short: the end of its zip is missing');
    });
    if (zip.entryCount > MAX_ENTRIES) {
      throw new Error(`it is a zip, but not a clgauge session: it has ${zip.entryCount} entries`);
    }
    const entries = new Map<string, Entry>();
    await undamaged('its index', async () => {
      for await (const entry of zip.eachEntry()) entries.set(entry.fileName, entry);
    });
    return new ZipReader(file, zip, entries);
  }

  has(name: string): boolean {
    return this.entries.has(name);
  }

  /** Gives 0 if the entry is missing. */
  unpackedBytes(name: string): number {
    return this.entries.get(name)?.uncompressedSize ?? 0;
  }

  /** Gives 0 if the entry is missing. */
  checksum(name: string): number {
    return this.entries.get(name)?.crc32 ?? 0;
  }

  /** What unpacking would add to the bytes that are in the file. */
  get inflationBytes(): number {
    const growths = [...this.entries.values()].map((entry) => entry.uncompressedSize - entry.compressedSize);
    return growths.reduce((sum, bytes) => sum + Math.max(bytes, 0), 0);
  }

  async read(name: string, limitBytes: number): Promise<Uint8Array> {
    const entry = this.entries.get(name);
    if (!entry) throw new Error(`it is damaged: ${name} is missing`);
    if (entry.uncompressedSize > limitBytes) {
      const size = formatBytes(entry.uncompressedSize);
      throw new Error(`its ${name} unpacks to ${size}, and the limit is ${formatBytes(limitBytes)}`);
    }
    return undamaged(name, async () => {
      const stored = entry.compressionMethod === 0;
      const { bytes, crc } = await (stored ? this.readInPlace(entry) : this.inflate(entry));
      if (crc >>> 0 !== entry.crc32) throw new Error('its checksum is wrong');
      return bytes;
    });
  }

  private async inflate(entry: Entry): Promise<{ bytes: Uint8Array; crc: number }> {
    const bytes = allocate(entry.uncompressedSize);
    let at = 0;
    // The library fails the stream as soon as it is longer than the index says, or if it ends short.
    for await (const chunk of (await this.zip.openReadStreamPromise(entry)) as AsyncIterable<Buffer>) {
      bytes.set(chunk, at);
      at += chunk.length;
    }
    return { bytes, crc: CRC32.buf(bytes) };
  }

  private async readInPlace(entry: Entry): Promise<{ bytes: Uint8Array; crc: number }> {
    // This also checks that the entry lies inside the file.
    const { fileDataStart } = await this.zip.readLocalFileHeaderPromise(entry, { minimal: true });
    const bytes = allocate(entry.compressedSize);
    let [crc, piece] = [0, bytes.subarray(0, 0)];
    for (let at = 0; at < bytes.length; at += piece.length) {
      const reading = this.file.read(bytes, at, Math.min(PIECE_BYTES, bytes.length - at), fileDataStart + at);
      // One piece is checked while another core reads the next.
      crc = CRC32.buf(piece, crc);
      const { bytesRead } = await reading;
      if (bytesRead === 0) throw new Error('the file ends inside it');
      piece = bytes.subarray(at, at + bytesRead);
    }
    return { bytes, crc: CRC32.buf(piece, crc) };
  }
}
