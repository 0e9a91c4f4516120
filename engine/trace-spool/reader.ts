import { closeSync, openSync, readSync } from 'node:fs';
import { join } from 'node:path';
import { encodeChunk, type Piece, type SpoolStatus } from '../../core/trace/records/chunk';
import { MAX_STREAMS, WORD_BYTES } from '../../core/trace/records/format';
import { CONTROL, controlPath, LINE_BYTES, STREAM_STATE } from './control';

const CHUNK_WORDS = (2 * 2 ** 20) / WORD_BYTES;

/** Null unless all the bytes are there. The program, or a cleaner of /tmp, may have removed the file. */
function readPart(path: string, position: number, length: number): Buffer | null {
  let file: number | null = null;
  try {
    file = openSync(path, 'r');
    const bytes = Buffer.allocUnsafe(length);
    return readSync(file, bytes, 0, length, position) === length ? bytes : null;
  } catch {
    return null;
  } finally {
    if (file !== null) closeSync(file);
  }
}

/** Copies what the tracer has committed into chunks. It parses nothing, since it runs on the board under test. */
export class SpoolReader {
  private readonly sentWords: number[] = [];
  private readonly unreadable = new Set<number>();
  private control: Buffer = Buffer.alloc(LINE_BYTES);
  private readNs = 0n;
  private ended = false;
  private owesStatus = true;
  private sentCounts = '';

  constructor(private readonly folder: string) {}

  /**
   * The next chunk, or null when there is no more for now. The first call with `ended` fixes the trace's end, so that
   * a child that outlives the program cannot keep it open.
   */
  read(ended: boolean): Uint8Array | null {
    if (!this.ended) this.look();
    if (ended && !this.ended) this.ended = this.owesStatus = true;
    const pieces = this.pieces();
    const counts = this.counts();
    if (pieces.length === 0 && !this.owesStatus && JSON.stringify(counts) === this.sentCounts) return null;
    // Records that are newer than `readNs` wait in the builder until a later chunk says that nothing came before them.
    this.owesStatus = pieces.length > 0 && !this.ended;
    this.sentCounts = JSON.stringify(counts);
    return encodeChunk({ ...counts, readNs: this.readNs }, pieces);
  }

  private look(): void {
    const path = controlPath(this.folder);
    const readNs = process.hrtime.bigint();
    const streams = Math.min(readPart(path, 0, LINE_BYTES)?.readUInt32LE(CONTROL.streams) ?? 0, MAX_STREAMS);
    const control = readPart(path, 0, (1 + streams) * LINE_BYTES);
    if (control) [this.control, this.readNs] = [control, readNs];
    else this.unreadable.add(-1);
  }

  private states(field: keyof typeof STREAM_STATE): number[] {
    return Array.from({ length: this.control.length / LINE_BYTES - 1 }, (_, stream) =>
      this.control.readUInt32LE((1 + stream) * LINE_BYTES + STREAM_STATE[field]),
    );
  }

  private pieces(): Piece[] {
    const unsent = this.states('committedWords')
      .map((committed, stream) => ({ stream, committed, firstWord: this.sentWords[stream] ?? 0 }))
      .filter(({ stream, committed, firstWord }) => committed > firstWord && !this.unreadable.has(stream));
    // Every stream gets a share, since the builder merges them by time.
    const share = Math.floor(CHUNK_WORDS / unsent.length);
    return unsent.map(({ stream, committed, firstWord }) => {
      const words = Math.min(committed - firstWord, share);
      const bytes = readPart(join(this.folder, String(stream)), firstWord * WORD_BYTES, words * WORD_BYTES);
      if (bytes) this.sentWords[stream] = firstWord + words;
      else this.unreadable.add(stream);
      return {
        stream,
        firstWord,
        more: bytes !== null && firstWord + words < committed,
        bytes: bytes ?? new Uint8Array(),
      };
    });
  }

  private counts(): Omit<SpoolStatus, 'readNs'> {
    const { control } = this;
    return {
      dropped: Number(control.readBigUInt64LE(CONTROL.dropped)),
      stop: control.readUInt32LE(CONTROL.stop),
      running: this.states('runningPid').filter(Boolean).length,
      programs: control.readUInt32LE(CONTROL.loads),
      libraries: control.readUInt32LE(CONTROL.libraries),
      unreadable: this.unreadable.size,
    };
  }
}
