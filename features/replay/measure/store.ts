// The supervisor keeps a capture's contents in a file with no name, which every worker maps and no crash leaves behind.
import { refusal } from '~/core/diagnostics/refusal';
import { randomUUID } from 'node:crypto';
import { closeSync, openSync, unlinkSync, writeSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DeviceError, messageOf } from '~/core/errors';
import type { Contents } from '~/core/session/captured/objects';

/** Where a worker finds the contents. `places` gives each one's offset in the file, by its hash. */
export interface StoreIndex {
  path: string;
  places: [hash: string, offset: number][];
}

function failure(error: unknown): DeviceError {
  return refusal(
    (inWindow) =>
      `Cannot keep the frame's contents in ${tmpdir()}: ${messageOf(error)}. ${inWindow ? 'Make room there' : 'Set TMPDIR to a folder with room'}.`,
    DeviceError,
  );
}

export class ContentsStore {
  private readonly places = new Map<string, number>();
  private readonly descriptor: number;
  private endBytes = 0;

  constructor() {
    const path = join(tmpdir(), `clgauge-replay-${randomUUID()}`);
    try {
      this.descriptor = openSync(path, 'wx+', 0o600);
      unlinkSync(path);
    } catch (error) {
      throw failure(error);
    }
  }

  get count(): number {
    return this.places.size;
  }

  add({ hash, bytes }: Contents, at: number, piece: Uint8Array): void {
    if (!this.places.has(hash)) {
      this.places.set(hash, this.endBytes);
      this.endBytes += bytes;
    }
    try {
      for (let done = 0; done < piece.length;) {
        done += writeSync(this.descriptor, piece, done, piece.length - done, this.places.get(hash)! + at + done);
      }
    } catch (error) {
      throw failure(error);
    }
  }

  /** Lists the contents but for the first `known`. */
  indexAfter(known: number): StoreIndex {
    return { path: `/proc/${process.pid}/fd/${this.descriptor}`, places: [...this.places].slice(known) };
  }

  close(): void {
    closeSync(this.descriptor);
  }
}
