import { mkdir, open, rm, type FileHandle } from 'node:fs/promises';
import type { Recording } from '~/core/session/events';
import type { Session } from '~/core/session/schema';
import { newDraft } from '~/engine/session-file/output-file';
import { spoolFolder } from '~/engine/session-file/state-folder';
import { writeSession } from '~/engine/session-file/write';

/** Where tables come from and go to. */
export interface TableMemory {
  read(path: string): Promise<Recording>;
  /** Hears of a recording that is no longer held. */
  reclaim(recording: Recording): void;
}

function pathOf(file: FileHandle | undefined): string {
  return `/proc/${process.pid}/fd/${file?.fd}`;
}

/**
 * Keeps a background tab's tables and captured frame on disk. The file has no name, so that it ends with this process,
 * and is a copy, because the session's own file may be overwritten or unplugged meanwhile.
 */
export class TableStore {
  /** The latest comes first. An older one stays open while the recording's captured frame is read from it. */
  private files: FileHandle[] = [];
  /** These are the tables that the file holds, as often as they have been read from it. */
  private stored = new WeakSet<object>();
  private captureFile: Recording['captureFile'];

  constructor(private readonly memory: TableMemory) {}

  holds({ tables, trace }: Recording): boolean {
    return this.stored.has(trace ?? tables);
  }

  /** It never rejects: with a full disk the tables simply stay in memory. */
  async write(recording: Recording): Promise<void> {
    if (this.holds(recording)) return;
    try {
      // The temporary folder of a board is often in memory.
      await mkdir(spoolFolder(), { recursive: true, mode: 0o700 });
      const path = await newDraft(spoolFolder());
      await writeSession(path, recording);
      const file = await open(path).finally(() => rm(path));
      const inUse = this.files.filter((each) => pathOf(each) === recording.captureFile?.path);
      this.keepOnly([file, ...inUse]);
      this.captureFile = recording.captureFile;
      this.stored.add(recording.trace ?? recording.tables);
    } catch {
      return;
    }
  }

  async read(session: Session): Promise<Recording> {
    const read = await this.memory.read(pathOf(this.files[0]));
    this.stored.add(read.trace ?? read.tables);
    // A captured frame that could not be copied is looked for where it was, which gives the right error.
    return { captureFile: this.captureFile, ...read, session };
  }

  close(): void {
    this.keepOnly([]);
  }

  private keepOnly(files: FileHandle[]): void {
    for (const file of this.files) if (!files.includes(file)) void file.close();
    [this.files, this.stored] = [files, new WeakSet()];
  }
}
