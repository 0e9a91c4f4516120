// The file behind a spool. Nothing here throws: a recording matters more than its spare copy.
import { appendFileSync, closeSync, fdatasync, mkdirSync, openSync, statfsSync } from 'node:fs';
import { basename, dirname } from 'node:path';
import { promisify } from 'node:util';
import { orNull } from '~/core/errors';
import { printable } from '~/core/text';
import { causeOf } from '~/engine/session-file/file-errors';
import { syncFolder } from '~/engine/session-file/output-file';
import { orphanedName } from '~/engine/session-file/owner';
import { encodePiece, type Piece } from './pieces';
import { spoolFolder } from '~/engine/session-file/state-folder';
import { jointName, moveSpool, removeSpool, spoolPath } from './places';

/** A saved trace is up to this many times its records, and may be going to the same disk. */
const SAVED_PER_SPOOLED = 4;

export class SpoolFile {
  private descriptor: number | null = null;
  private isShut = false;
  private writtenBytes = 0;
  private syncedBytes = 0;
  private syncing: Promise<void> = Promise.resolve();

  /** Without a `path` to add to, the first piece makes a file. */
  constructor(
    private readonly warn: (message: string) => void,
    private path: string | null = null,
  ) {}

  /** Whether all that was appended is in a file. */
  get isWhole(): boolean {
    return this.path !== null && !this.isShut;
  }

  /** Takes over the file that a supervisor has written. */
  adopt(path: string): void {
    this.path = path;
  }

  /** This blocks, so that a kill loses nothing after it, and a slow disk holds records back rather than heaping them up. */
  append(piece: Piece): void {
    if (this.isShut) return;
    try {
      this.descriptor ??= this.open();
      if (piece.type === 'records') this.checkRoom();
      for (const bytes of encodePiece(piece)) {
        appendFileSync(this.descriptor, bytes);
        this.writtenBytes += bytes.length;
      }
    } catch (error) {
      this.fail(error);
    }
  }

  /** Settles once all that was appended would outlast a power cut. */
  sync(): Promise<void> {
    this.syncing = this.syncing.then(async () => {
      const { descriptor, writtenBytes, syncedBytes } = this;
      if (descriptor === null || writtenBytes === syncedBytes) return;
      this.syncedBytes = writtenBytes;
      await promisify(fdatasync)(descriptor).catch((error: unknown) => this.fail(error));
      if (syncedBytes === 0) await syncFolder(spoolFolder());
    });
    return this.syncing;
  }

  /** Has the file offered for recovery from now on, and gives its new id. */
  release(): string | null {
    const path = this.shut();
    if (path === null) return null;
    const moved = spoolPath(dirname(path), orphanedName());
    // If it cannot be moved, it will be offered once this process has ended.
    return basename(orNull(() => moveSpool(path, moved)) === null ? path : moved);
  }

  remove(): void {
    const path = this.shut();
    try {
      if (path !== null) removeSpool(path);
    } catch (error) {
      this.warn(printable(`Cannot remove ${path}: ${causeOf(error)}. It will be offered for recovery.`));
    }
  }

  /** Gives the path that the file had. */
  private shut(): string | null {
    const { descriptor, path } = this;
    [this.isShut, this.descriptor, this.path] = [true, null, null];
    if (descriptor !== null) void this.syncing.then(() => closeSync(descriptor)).catch(() => {});
    return path;
  }

  private open(): number {
    if (this.path === null) mkdirSync(spoolFolder(), { recursive: true, mode: 0o700 });
    const path = this.path ?? spoolPath(spoolFolder(), jointName());
    const descriptor = openSync(path, 'a', 0o600);
    this.path = path;
    return descriptor;
  }

  private checkRoom(): void {
    const { bavail, bsize } = statfsSync(spoolFolder());
    if (bavail * bsize < this.writtenBytes * SAVED_PER_SPOOLED) throw new Error('the disk is nearly full');
  }

  /** What was written before stays, and can be recovered. */
  private fail(error: unknown): void {
    if (this.isShut) return;
    this.isShut = true;
    const reason = `Cannot keep a spare copy in ${spoolFolder()}: ${causeOf(error)}.`;
    this.warn(printable(`${reason} A crash before this session is saved would lose it.`));
  }
}
