// The state that the main process shares with the page, and the bridge between the two.
import type { Board, Reading } from './board';
import type { Survey } from './device';
import { isGovernable, type GovernorChange, type GovernorState } from './governor';
import type { Question } from './remote/question';
import type { Args, Caller, Reply, RpcTable, Joined } from './rpc';
import type { CommandBlock, Remedy } from './diagnostics/causes';
import { hasCapture } from './session/captured/recording';
import type { Progress } from './session/events';
import type { LostSession } from './session/lost';
import type { ExperimentInfo, Session } from './session/schema';
import type { OutputStream, PausedProgram, WindowOptions } from './session/trace/launch';
import type { calls } from './window-calls';

/** What this machine offers. */
export interface Machine {
  catalog: ExperimentInfo[];
  /** Null if the engine could not be reached. The Doctor view then says why. */
  survey: Survey | null;
}

/** Where the session on show came from, and whether it is safe on disk. */
export interface Origin {
  source: 'run' | 'file';
  fileName: string | null;
  unsaved: boolean;
}

/** An open session, as the strip of tabs lists it. */
export interface TabEntry {
  id: number;
  name: string;
  unsaved: boolean;
}

/** The id of the start page, which has no session and is not among `tabs`. */
export const START_TAB = 0;

export interface RecentFile {
  name: string;
  folder: string;
  /** Its title, or what it measured. */
  subject: string;
  missing: boolean;
}

/** The end of what a traced program has printed, in order. `cut` says that its beginning has been dropped. */
export interface ProgramOutput {
  pieces: { stream: OutputStream; text: string }[];
  cut: boolean;
}

/** Asks for one recording of a paused program. */
export interface RecordRequest {
  program: PausedProgram;
  options: WindowOptions;
}

/** The board that is measured in place of this machine. It stays chosen while it is down. */
export interface RemoteBoard {
  address: string;
  status: 'connecting' | 'connected' | 'down';
  /** What is being waited for, or why it is down. It may be empty. */
  detail: string;
}

/** All that the main process tells the page. The session's tables stay behind. A feature may add optional keys. */
export interface SharedState {
  /** Null while this machine is the one that is measured. */
  remote: RemoteBoard | null;
  question: (Question & { id: number }) | null;
  /** The addresses that have worked, the latest first. */
  knownBoards: string[];
  /** Null while the search for devices is under way. */
  machine: Machine | null;
  /** This machine's board, read again every few seconds. A session's own is `session.board`. */
  liveBoard: Board | null;
  /** This machine's latest readings. */
  readings: Reading[];
  /** What the window holds on this machine, as last read back. */
  governors: GovernorState;
  /** A change that is still being made. One that is `slow` is taken to be waiting at a password prompt. */
  pending: { change: GovernorChange; slow: boolean } | null;
  tabs: TabEntry[];
  /** The id of the tab on show. It cannot change while something is measured, but to that measurement's own tab. */
  tab: number;
  session: Session | null;
  origin: Origin | null;
  /** This is when the trace began that the replay or sweep on show was made from. That trace is open in another tab. */
  traceBehind: string | null;
  /** The Start tab has a kernel in its workbench, which Save writes to a file. */
  savesKernel: boolean;
  /** Null unless the session on show was traced by this window. */
  output: ProgramOutput | null;
  /** This window has started a trace, which can be repeated from any tab. */
  hasTraced: boolean;
  /**
   * A run is drawn only in its pauses. A traced program has none, and is drawn as it goes; its advice is not.
   * `recording` is the tracing of a paused program, which this window did not start and never ends.
   */
  phase: 'idle' | 'running' | 'tracing' | 'recording' | 'advising' | 'stopping';
  progress: Progress | null;
  /** What the main process is working on, such as "Opening big.clgauge…". */
  busy: string | null;
  /** The latest first. */
  recent: RecentFile[];
  /** What crashes have left unsaved. */
  lost: LostSession[];
  /** Why the last run, open, save or change of governors failed. */
  failure: { title: string; message: string; blocks?: CommandBlock[]; remedy?: Remedy } | null;
}

export const INITIAL_STATE: SharedState = {
  remote: null,
  question: null,
  knownBoards: [],
  machine: null,
  liveBoard: null,
  readings: [],
  governors: { held: {}, outcomes: [], warnings: [] },
  pending: null,
  tabs: [],
  tab: START_TAB,
  session: null,
  origin: null,
  traceBehind: null,
  savesKernel: false,
  output: null,
  hasTraced: false,
  phase: 'idle',
  progress: null,
  busy: null,
  recent: [],
  lost: [],
  failure: null,
};

export function canStop({ phase }: SharedState): boolean {
  return phase !== 'idle' && phase !== 'stopping';
}

export function canSave({ phase, session, savesKernel }: SharedState): boolean {
  return phase === 'idle' && (session !== null || savesKernel);
}

export function canChangeMachine({ phase, pending }: SharedState): boolean {
  return phase === 'idle' && !pending;
}

/** Whether the session on show is a trace with frames, whose fixes could be measured now. */
export function canMeasureFixes({ phase, pending, session }: SharedState): boolean {
  return phase === 'idle' && !pending && (session?.trace?.frames.loop ?? 'none') !== 'none';
}

/** Gives when the trace began whose captured frame can be replayed: the one on show, or the one behind it. */
export function capturedTraceOf({ session, traceBehind }: SharedState): string | null {
  if (!session || session.trace) return session && hasCapture(session) ? session.startedAt : null;
  const isCaptured = session.settings.kernel?.traced?.captured ?? (session.kind === 'run' && session.replay);
  return isCaptured ? traceBehind : null;
}

export function canReplay(state: SharedState): boolean {
  return canChangeMachine(state) && capturedTraceOf(state) !== null && Boolean(state.machine?.survey?.devices.length);
}

/** Whether clgauge's own work is being timed, which drawing would disturb. */
export function mustKeepStill({ phase }: SharedState): boolean {
  return phase === 'running' || phase === 'advising';
}

/** Why the governors cannot be changed now; null if they can. The page and the menu go by the same rule. */
export function governorObstacle({ machine, liveBoard, phase }: SharedState): string | null {
  if (!liveBoard)
    return machine ? 'This machine’s governors cannot be read without the engine.' : 'Reading the governors…';
  if (!liveBoard.domains.some(isGovernable)) return 'This machine has no CPU, GPU or memory governor to set.';
  return phase === 'idle' ? null : 'Governors cannot be changed during a run: it would skew the figures.';
}

/** Why a comparison of governors cannot start now; null if it can. */
export function comparisonObstacle(state: SharedState): string | null {
  if (state.phase !== 'idle') return 'A run is under way.';
  if (state.pending) return 'The governors are being changed.';
  if (state.governors.held.performance) return 'Turn Performance off first, or both sides would be the same.';
  return governorObstacle(state) ?? (state.machine?.survey?.devices.length ? null : 'There is no device to measure.');
}

export interface ViewEntry {
  id: string;
  title: string;
}

/** Each feature's `calls` adds its table here, which gives `bridge.call` its types. */
export interface CallTables {
  shell: typeof calls;
}

export type Calls = Joined<CallTables>;

/** A table of window calls. Only those marked `synchronous` may be made through `callSync`. */
export type CallTable = Record<string, RpcTable[string] & { synchronous?: true }>;

/** What the main process sends unasked. Each name is a channel. */
export interface Pushes {
  /** With a ticket, a run is waiting until the changes have been painted. */
  update: { changes: Partial<SharedState>; ticket: number | null };
  /** Has the page carry out one of its commands, such as a menu item's. */
  command: { name: string; args?: unknown };
}

/** What the preload script gives the page, as `window.clgauge`. */
export interface Bridge {
  call: Caller<Calls>;
  /** Waits for the reply, so that the frame being drawn can show it. It gives null if the call fails. */
  callSync<Name extends keyof Calls>(name: Name, args: Args<Calls[Name]>): Reply<Calls[Name]> | null;
  /** Takes the File objects of a drop. Only those that the user really dropped have a path. */
  drop(files: object[], toCompare: boolean): void;
  on<Name extends keyof Pushes>(name: Name, listener: (message: Pushes[Name]) => void): void;
}
