import { basename, dirname, join } from 'node:path';
import { messageOf } from '../core/errors';
import type { ProgramOutput } from '../core/ipc';
import type { Recording } from '../core/session/events';
import { sessionFileName } from '../core/session/file-name';
import type { Session } from '../core/session/schema';
import { emptyTables, type Tables } from '../core/session/tables';
import { parseRunOptions, type RunOptions } from '../core/settings';
import type { TraceOptions } from '../core/trace/launch';
import { parseTraceOptions } from '../core/trace/options';
import { withFrameKernel } from '../core/trace/recording';
import type { Engine } from '../engine/host/client';
import type { TraceObserver } from '../engine/host/trace-follower';
import { readSession } from '../engine/session-file/read';
import { writeSession } from '../engine/session-file/write';
import type { Dialogs } from './dialogs';
import { NO_OUTPUT, withOutput } from './output-tail';
import type { StateFeed } from './state-feed';

const ACTIVITIES = {
  running: { task: 'start the run', action: 'running again' },
  tracing: { task: 'trace the program', action: 'tracing a program' },
};

/** Each change of the output is a repaint, on the board that the program runs on. */
const OUTPUT_INTERVAL_MS = 500;

interface Activity {
  kind: keyof typeof ACTIVITIES;
  /** Null until the engine has been set to work. */
  engine: Engine | null;
  ended: Promise<void>;
}

function isWorthSaving({ results, skipped, workbench, trace }: Session): boolean {
  return results.length + skipped.length > 0 || workbench !== null || Boolean(trace?.calls.length);
}

/** The session on show, and all that can replace or save it. Nothing unsaved is dropped without asking. */
export class Workspace {
  private recording: Recording | null = null;
  private path: string | null = null;
  private folder = process.cwd();
  private activeRun: Activity | null = null;
  private readonly queued = new Set<string>();
  private queue: Promise<unknown> = Promise.resolve();

  constructor(
    private readonly engine: () => Engine,
    private readonly feed: StateFeed,
    private readonly dialogs: Dialogs,
    private readonly afterRun: () => void,
  ) {}

  get tables(): Tables {
    return this.recording?.tables ?? emptyTables();
  }

  get shown(): Recording | null {
    return this.recording;
  }

  run(options: RunOptions): Promise<void> {
    return this.begin('running', () => this.measure(options));
  }

  /** `prepare` may take its time, as building an example does. */
  trace(prepare: (engine: Engine) => Promise<TraceOptions>): Promise<void> {
    return this.begin('tracing', () => this.follow(prepare));
  }

  /** Analyses the trace on show anew. Its file, if it has one, is then out of date. */
  async markFramesBy(kernel: string | null): Promise<void> {
    await this.inTurn('find the frames', async () => {
      const { origin } = this.feed.state;
      if (this.activeRun || !this.recording || !origin) return;
      this.recording = withFrameKernel(this.recording, kernel);
      this.feed.set({ session: this.recording.session, origin: { ...origin, unsaved: true } });
    });
  }

  /** Settles once the run has ended, with its cells so far. */
  async stop(): Promise<void> {
    if (!this.activeRun) return;
    const { engine, ended } = this.activeRun;
    this.feed.set({ phase: 'stopping' });
    await Promise.all([engine?.stop(), ended]);
  }

  /** The user's Stop. A program that never ends by itself still gets its advice, which another Stop skips. */
  async interrupt(): Promise<void> {
    if (this.feed.state.phase !== 'tracing') return this.stop();
    this.feed.set({ phase: 'stopping' });
    await this.activeRun?.engine?.endProgram();
  }

  /** Opens the given file, or asks for one. */
  async open(given?: string): Promise<void> {
    await this.inTurn('open the file', async () => {
      if (!(await this.mayDiscard('opening another session'))) return;
      const path = given ?? (await this.dialogs.pathToOpen(this.folder));
      if (path === null) return;
      const recording = await readSession(path);
      await this.stop();
      this.recording = recording;
      this.keptAt(path, 'file');
      this.feed.set({ output: null });
    });
  }

  async save({ askForPath }: { askForPath: boolean }): Promise<void> {
    await this.inTurn('save the session', async () => {
      if (!this.activeRun) await this.write(askForPath);
    });
  }

  /** Whether the window may close. If so, no run is under way any more. */
  async release(): Promise<boolean> {
    const released = await this.inTurn('close', async () => {
      if (!(await this.mayDiscard('closing'))) return false;
      await this.stop();
      return true;
    });
    return released ?? false;
  }

  /** Starts a run or a trace, once the user has let go of what is unsaved. */
  private async begin(kind: Activity['kind'], work: () => Promise<void>): Promise<void> {
    const { task, action } = ACTIVITIES[kind];
    await this.inTurn(task, async () => {
      if (this.activeRun || !(await this.mayDiscard(action))) return;
      // A change of governors that landed in the middle of the run would skew it.
      if (this.feed.state.pending) return;
      this.feed.set({ phase: kind, progress: null, failure: null });
      const ended = work()
        .catch((error: unknown) => this.report(task, error))
        .finally(() => {
          this.activeRun = null;
          this.feed.set({ phase: 'idle', progress: null });
          this.afterRun();
        });
      this.activeRun = { kind, engine: null, ended };
    });
  }

  /** Lets Stop reach the engine. False if Stop came first. */
  private handOver(engine: Engine): boolean {
    if (!this.activeRun || this.feed.state.phase === 'stopping') return false;
    this.activeRun.engine = engine;
    return true;
  }

  private async measure(options: RunOptions): Promise<void> {
    const { feed } = this;
    await feed.paint();
    const engine = this.engine();
    const settings = parseRunOptions(options, await engine.catalog);
    if (!this.handOver(engine)) return;
    await engine.run(settings, {
      onEvent: (_event, recording) => this.replace(recording, null),
      onProgress: (progress) => feed.set({ progress }),
      onPause: () => feed.paint(),
    });
  }

  private async follow(prepare: (engine: Engine) => Promise<TraceOptions>): Promise<void> {
    const { feed } = this;
    const engine = this.engine();
    const order = parseTraceOptions(await prepare(engine));
    if (!this.handOver(engine)) return;
    let output = NO_OUTPUT;
    let started = false;
    const show = (recording: Recording): void => {
      started = true;
      this.replace(recording, output);
    };
    const showOutput = (): void => void (started && output !== feed.state.output && feed.set({ output }));
    const timer = setInterval(showOutput, OUTPUT_INTERVAL_MS);
    try {
      const observer: TraceObserver = {
        onRecording: show,
        onProgress: (progress) => feed.set({ progress }),
        onAdvising(recording) {
          feed.set({ phase: 'advising' });
          show(recording);
          return feed.paint();
        },
        onOutput: (stream, text) => (output = withOutput(output, stream, text)),
      };
      show(await engine.trace(order, observer));
    } catch (error) {
      // Being stopped before it began is no failure of the program's.
      if (feed.state.phase !== 'stopping') throw error;
    } finally {
      clearInterval(timer);
    }
  }

  /** The session before is replaced only here, so a run or a program that cannot start costs nothing. */
  private replace(recording: Recording, output: ProgramOutput | null): void {
    const { session } = recording;
    this.recording = recording;
    this.path = null;
    this.feed.set({ session, output, origin: { source: 'run', fileName: null, unsaved: isWorthSaving(session) } });
  }

  /** Asks about unsaved results. They stay in place whatever the answer, in case what follows fails. */
  private async mayDiscard(action: string): Promise<boolean> {
    if (!this.activeRun && !this.feed.state.origin?.unsaved) return true;
    const choice = await this.dialogs.askToSave(action, this.activeRun?.kind ?? null);
    return choice === 'save' ? this.write(false) : choice === 'discard';
  }

  /** Ends any run and saves. False if the user cancelled or the file could not be written. */
  private async write(askForPath: boolean): Promise<boolean> {
    // A run that has only just been asked for has no session yet, and the one on show is not its own.
    if (this.recording?.session.status !== 'running') await this.stop();
    if (!this.recording) return true;
    const suggested = this.path ?? join(this.folder, sessionFileName(this.recording.session));
    const path = askForPath || this.path === null ? await this.dialogs.pathToSave(suggested) : this.path;
    if (path === null) return false;
    await this.stop();
    try {
      await writeSession(path, this.recording);
    } catch (error) {
      this.report('save the session', error);
      return false;
    }
    this.keptAt(path, this.feed.state.origin?.source ?? 'run');
    return true;
  }

  private keptAt(path: string, source: 'run' | 'file'): void {
    this.path = path;
    this.folder = dirname(path);
    const origin = { source, fileName: basename(path), unsaved: false };
    this.feed.set({ session: this.recording?.session ?? null, origin, failure: null });
  }

  /** Does one task at a time, so that dialogs never stack. A task that is already waiting is not added again. */
  private async inTurn<Value>(task: string, work: () => Promise<Value>): Promise<Value | undefined> {
    if (this.queued.has(task)) return undefined;
    this.queued.add(task);
    const done = this.queue.then(work).catch((error: unknown) => void this.report(task, error));
    this.queue = done;
    return done.finally(() => this.queued.delete(task));
  }

  private report(task: string, error: unknown): void {
    this.feed.set({ failure: { title: `Could not ${task}`, message: messageOf(error) } });
    this.feed.flush();
  }
}
