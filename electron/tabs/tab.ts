import { statSync } from 'node:fs';
import { basename } from 'node:path';
import { orNull } from '~/core/errors';
import type { Origin, SharedState } from '~/core/ipc';
import type { Caption } from '~/core/session/caption';
import type { Recording } from '~/core/session/events';
import { madeFromOf } from '~/core/session/kinds';
import type { Session } from '~/core/session/schema';
import { TableStore, type TableMemory } from './table-store';

/** Each change of the session redraws its view, which is too slow to follow the keys on a board. */
const TYPING_PAUSE_MS = 400;

function isWorthSaving(session: Session): boolean {
  if (session.kind === 'trace') return session.trace.calls.length > 0;
  return session.results.length + session.skipped.length > 0 || Boolean(session.workbench);
}

/** Tells one version of a file from the next. It is null if there is no file. */
function stampOf(path: string | null): string | null {
  const found = path === null ? null : orNull(() => statSync(path));
  return found && `${found.size} ${found.mtimeMs}`;
}

/** Keeps through a crash what the session's own file lacks. */
export interface RecoveryFile {
  /** Whether the session, as it stands, could be recovered from it. */
  readonly isWhole: boolean;
  edit(session: Session): void;
  discard(): void;
  /** Leaves it for another process, and gives the id by which that can recover it. */
  release(): Promise<string | null>;
}

/** What a tab needs from the strip that holds it. */
export interface TabOwner {
  changed(tab: Tab, changes: Partial<SharedState>): void;
  /** Makes the recovery file for the edits to a saved session. */
  recoveryFileFor(path: string, session: Session): RecoveryFile | null;
  memory: TableMemory;
}

/** One open session, with its file and its recovery file. The start page is a tab without a session. */
export class Tab {
  /** This is null while the tab is in the background. */
  recording: Recording | null = null;
  /** Save writes to this path without asking. */
  path: string | null = null;
  /** This window recorded the trace itself, or the user has agreed to run its kernels. */
  mayRunKernels = false;
  /** For a replay or a sweep, this is when the trace began that it was made from. */
  madeFrom: string | null = null;
  /** The part of the window's state that belongs to this tab. */
  state: Partial<SharedState> = {};
  recoveryFile: RecoveryFile | null = null;
  private readonly store: TableStore;
  /** This is the session as its own file holds it, where that is known. */
  private inFile: Session | null = null;
  private fileStamp: string | null = null;
  private typing: NodeJS.Timeout | undefined;

  constructor(
    readonly id: number,
    private readonly owner: TabOwner,
  ) {
    this.store = new TableStore(owner.memory);
  }

  get session(): Session | null {
    return this.recording?.session ?? this.state.session ?? null;
  }

  get isUnsaved(): boolean {
    return this.state.origin?.unsaved ?? false;
  }

  /** Whether another program has written to the session's file, so that saving there would destroy its work. */
  get isFileChanged(): boolean {
    return ![null, this.fileStamp].includes(stampOf(this.path));
  }

  /** Sets keys of the window's state, which have their initial values while another tab is on show. */
  set(changes: Partial<SharedState>): void {
    Object.assign(this.state, changes);
    this.owner.changed(this, changes);
  }

  /** Takes what this window is measuring, each time that it has grown. */
  recorded(recording: Recording, recoveryFile: RecoveryFile): void {
    this.mayRunKernels = true;
    this.take(recording, recoveryFile, null, { source: 'run', unsaved: isWorthSaving(recording.session) });
  }

  opened(recording: Recording, path: string): void {
    this.take(recording, this.owner.recoveryFileFor(path, recording.session), path, { source: 'file', unsaved: false });
  }

  /** `path` names the saved file whose edits were recovered. It is null for a run or trace that was never saved. */
  recovered(recording: Recording, recoveryFile: RecoveryFile, path: string | null): void {
    this.take(recording, recoveryFile, path, { source: 'file', unsaved: true });
  }

  /** What was typed while `written` was being saved is still unsaved. */
  saved(written: Recording, path: string): void {
    const latest = this.recording;
    const source = this.state.origin?.source ?? 'run';
    this.take(written, this.owner.recoveryFileFor(path, written.session), path, { source, unsaved: false });
    if (latest && latest !== written) this.edit(latest);
  }

  /** Another session has been saved over this one's file, so this one is now nowhere else. */
  lostFile(): void {
    this.dropRecoveryFile();
    this.path = null;
    this.set({ origin: { source: this.state.origin?.source ?? 'file', fileName: null, unsaved: true } });
  }

  /** Takes the session as it was analysed or measured anew, and keeps what the user has typed meanwhile. */
  reworked(recording: Recording): void {
    const { title, notes, draft } = this.session ?? recording.session;
    this.edit({ ...recording, session: { ...recording.session, title, notes, draft } });
  }

  /** Takes what the user is typing, such as a title. The page and the recovery file hear of it at the next pause. */
  typed(changes: Partial<Caption & Pick<Session, 'draft'>>): void {
    if (!this.recording) return;
    this.change({ ...this.recording, session: { ...this.recording.session, ...changes } });
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.publish(), TYPING_PAUSE_MS);
  }

  /** Drops a draft that has gone into another tab, unless it was saved. If it was the only change, the tab is saved again. */
  dropDraft(): void {
    const { inFile, path, recording } = this;
    if (!this.session?.draft || inFile?.draft) return;
    const session = { ...this.session, draft: undefined };
    this.recording = recording && { ...recording, session };
    this.state.session = session;
    const isAsSaved = inFile && (Object.keys(session) as (keyof Session)[]).every((key) => session[key] === inFile[key]);
    if (!isAsSaved || path === null) return this.publish();
    this.dropRecoveryFile();
    this.recoveryFile = this.owner.recoveryFileFor(path, session);
    this.set({ session, origin: { ...this.state.origin!, unsaved: false } });
  }

  /** Ends a pause in typing now. */
  settle(): void {
    if (this.typing) this.publish();
  }

  /** Gives the session with its tables, and in the background does not keep them. */
  async read(): Promise<Recording | null> {
    return this.recording ?? (this.session && this.store.read(this.session));
  }

  /** Writes the tables to disk, so that `putAway` will take no time. */
  async prepareToLeave(): Promise<void> {
    if (this.recording) await this.store.write(this.recording);
  }

  /** Lets go of the tables if they are on disk. */
  putAway(): void {
    this.settle();
    if (this.recording && this.store.holds(this.recording)) this.forgetTables();
  }

  /** Call this once the user has saved the session or let it go. */
  dropRecoveryFile(): void {
    this.stopTyping();
    this.recoveryFile?.discard();
    this.recoveryFile = null;
  }

  close(): void {
    this.dropRecoveryFile();
    this.store.close();
    this.forgetTables();
  }

  private edit(recording: Recording): void {
    this.change(recording);
    this.publish();
  }

  private forgetTables(): void {
    if (this.recording) this.owner.memory.reclaim(this.recording);
    this.recording = null;
  }

  private stopTyping(): void {
    clearTimeout(this.typing);
    this.typing = undefined;
  }

  private publish(): void {
    this.stopTyping();
    const { session } = this;
    if (session) this.recoveryFile?.edit(session);
    this.set({ session });
  }

  private change(recording: Recording): void {
    const { origin } = this.state;
    this.recording = recording;
    if (origin?.unsaved === false) this.set({ origin: { ...origin, unsaved: true } });
  }

  private take(
    recording: Recording,
    recoveryFile: RecoveryFile | null,
    path: string | null,
    origin: Omit<Origin, 'fileName'>,
  ): void {
    if (recoveryFile !== this.recoveryFile) this.dropRecoveryFile();
    [this.recording, this.recoveryFile, this.path] = [recording, recoveryFile, path];
    this.fileStamp = stampOf(path);
    this.inFile = path !== null && !origin.unsaved ? recording.session : null;
    this.madeFrom = madeFromOf(recording.session) ?? this.madeFrom;
    this.set({ session: recording.session, origin: { ...origin, fileName: path && basename(path) } });
  }
}
