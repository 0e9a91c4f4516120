import { basename } from 'node:path';
import type { Origin, ProgramOutput } from '~/core/ipc';
import type { Caption } from '~/core/session/caption';
import type { Recording } from '~/core/session/events';
import type { Session } from '~/core/session/schema';
import type { StateFeed } from './state-feed';

/** Each change of the session redraws its view, which is too slow to follow the keys on a board. */
const TYPING_PAUSE_MS = 400;

function isWorthSaving(session: Session): boolean {
  if (session.kind === 'trace') return session.trace.calls.length > 0;
  return session.results.length + session.skipped.length > 0 || Boolean(session.workbench);
}

/** Keeps through a crash what the session's own file lacks. */
export interface RecoveryFile {
  edit(session: Session): void;
  discard(): void;
}

interface KeptTrace {
  recording: Recording;
  path: string | null;
  origin: Origin;
  output: ProgramOutput | null;
}

/** The session on show, with its file and its recovery file. */
export class ShownSession {
  recording: Recording | null = null;
  /** Save writes to this path without asking. */
  path: string | null = null;
  /** Makes the recovery file for the edits to a saved session. */
  recoveryFileFor: (path: string, session: Session) => RecoveryFile | null = () => null;
  /** This window recorded the trace itself, or the user has agreed to run its kernels. */
  mayRunKernels = false;
  private behind: KeptTrace | null = null;
  private recoveryFile: RecoveryFile | null = null;
  private typing: NodeJS.Timeout | undefined;

  constructor(private readonly feed: StateFeed) {}

  /** Shows the failure of a recovery file, which does not end the recording. */
  readonly warn = (message: string): void => this.feed.set({ failure: { title: 'Not safe from a crash', message } });

  /** The trace on show, or the one that the replay or sweep on show was made from. */
  get trace(): Recording | null {
    return this.recording?.session.trace ? this.recording : (this.behind?.recording ?? null);
  }

  /** The previous session is replaced only once the new one has begun, so a run that cannot start costs nothing. */
  recorded(recording: Recording, recoveryFile: RecoveryFile, output: ProgramOutput | null): void {
    this.forgetTrace({ mayRunKernels: true });
    this.take(recording, recoveryFile, null, { source: 'run', unsaved: isWorthSaving(recording.session) });
    if (output !== this.feed.state.output) this.feed.set({ output });
  }

  /** Shows a replay or a sweep of `trace`, which is kept behind it. */
  replayed(recording: Recording, recoveryFile: RecoveryFile): void {
    const { origin, output } = this.feed.state;
    if (this.recording?.session.trace && origin) {
      this.behind = { recording: this.recording, path: this.path, origin, output };
      this.feed.set({ traceBehind: this.recording.session.startedAt, output: null });
    }
    this.take(recording, recoveryFile, null, { source: 'run', unsaved: isWorthSaving(recording.session) });
  }

  /** Call this once the user has let go of the session on show. */
  backToTrace(): void {
    if (!this.behind) return;
    const { recording, path, origin, output } = this.behind;
    this.forgetTrace(this);
    this.take(recording, path === null ? null : this.recoveryFileFor(path, recording.session), path, origin);
    this.feed.set({ output, failure: null });
  }

  opened(recording: Recording, path: string): void {
    this.forgetTrace({ mayRunKernels: false });
    this.take(recording, this.recoveryFileFor(path, recording.session), path, { source: 'file', unsaved: false });
    this.feed.set({ output: null, failure: null });
  }

  /** `path` names the saved file whose edits were recovered. It is null for a run or trace that was never saved. */
  recovered(recording: Recording, recoveryFile: RecoveryFile, path: string | null): void {
    this.forgetTrace({ mayRunKernels: false });
    this.take(recording, recoveryFile, path, { source: 'file', unsaved: true });
    this.feed.set({ output: null, failure: null });
  }

  /** What was typed while `written` was being saved is still unsaved. */
  saved(written: Recording, path: string): void {
    const latest = this.recording;
    const source = this.feed.state.origin?.source ?? 'run';
    this.take(written, this.recoveryFileFor(path, written.session), path, { source, unsaved: false });
    this.feed.set({ failure: null });
    if (latest && latest !== written) this.edit(latest);
  }

  edit(recording: Recording): void {
    clearTimeout(this.typing);
    this.change(recording);
    this.recoveryFile?.edit(recording.session);
    this.feed.set({ session: recording.session });
  }

  caption(caption: Partial<Caption>): void {
    if (!this.recording || this.feed.state.phase !== 'idle') return;
    this.change({ ...this.recording, session: { ...this.recording.session, ...caption } });
    clearTimeout(this.typing);
    this.typing = setTimeout(() => this.recording && this.edit(this.recording), TYPING_PAUSE_MS);
  }

  /** Call this once the user has saved the session or let it go. */
  dropRecoveryFile(): void {
    clearTimeout(this.typing);
    this.recoveryFile?.discard();
    this.recoveryFile = null;
  }

  private forgetTrace({ mayRunKernels }: { mayRunKernels: boolean }): void {
    if (this.behind) this.feed.set({ traceBehind: null });
    [this.behind, this.mayRunKernels] = [null, mayRunKernels];
  }

  private change(recording: Recording): void {
    const { origin } = this.feed.state;
    this.recording = recording;
    if (origin?.unsaved === false) this.feed.set({ origin: { ...origin, unsaved: true } });
  }

  private take(
    recording: Recording,
    recoveryFile: RecoveryFile | null,
    path: string | null,
    origin: Omit<Origin, 'fileName'>,
  ): void {
    if (recoveryFile !== this.recoveryFile) this.dropRecoveryFile();
    [this.recording, this.recoveryFile, this.path] = [recording, recoveryFile, path];
    this.feed.set({ session: recording.session, origin: { ...origin, fileName: path && basename(path) } });
  }
}
