// Keeps an unsaved recording on disk as it grows, for the case that its process does not live to save it.
import type { TraceMessage } from '~/core/protocol/messages';
import type { Keeping } from '~/features/trace/requests';
import type { Recording } from '~/core/session/events';
import { maskedSession } from '~/core/session/masked';
import type { EarlierTrace, MeasuredSession, RunSettings, Session, TraceStart } from '~/core/session/schema';
import { TABLE_NAMES } from '~/core/session/tables';
import type { TracePlan } from '~/core/session/trace/launch';
import { decodeChunk } from '~/features/trace/analysis/records/chunk';
import type { Engine } from '~/engine/host/client';
import { requestRun, type RunObserver } from '~/features/run/measure/client';
import { requestTrace } from '~/features/trace/measure/client';
import type { TraceObserver } from '~/features/trace/measure/trace-follower';
import { editOf, headOf, type Piece, type SpoolSource } from './pieces';
import { SpoolFile } from './spool-file';

const TRACE_SYNC_INTERVAL_MS = 2000;

export interface SpoolOptions extends Partial<Keeping> {
  /** Hears of the spool's own failure, once. The recording goes on. */
  warn(message: string): void;
}

/** One recording's spare copy. It makes no file until there is something to lose, and never throws of its own. */
export class Spool {
  private readonly file: SpoolFile;
  private readonly held: Piece[] = [];
  /** True while something may be being timed, when the disk must stay idle. */
  private isTiming = false;
  private hasHead: boolean;
  private isWorthKeeping: boolean;
  /** A supervisor on this machine writes a trace's spool itself. This adds to it once the last record is in. */
  private supervisorsPath: string | null = null;
  private discardOnBoard: (() => void) | null = null;

  /** `path` is that of a recovered spool, to add to. One that `holdsMore` than its recording is never discarded. */
  constructor(
    private readonly options: SpoolOptions,
    path?: string,
    public holdsMore = false,
  ) {
    this.file = new SpoolFile(options.warn, path);
    this.hasHead = this.isWorthKeeping = path !== undefined;
  }

  /** Makes the spool of a session that was opened from, or saved to, this absolute path. Only its edits are kept. */
  static ofFile(path: string, session: Session, warn: SpoolOptions['warn']): Spool {
    const spool = new Spool({ warn, destination: path });
    spool.begin({ kind: 'file', path }, session);
    return spool;
  }

  /** Whether the recording, as it stands, could be recovered. */
  get isWhole(): boolean {
    return this.file.isWhole;
  }

  /** Makes a run, as `requestRun` does. */
  run(engine: Engine, settings: RunSettings, observer: RunObserver = {}): Promise<Recording<MeasuredSession>> {
    return this.keep((spooling) => requestRun(engine, settings, spooling), observer);
  }

  /** Keeps what `measure` tells its observer. The disk is used only in its pauses, which wait for it. */
  async keep(
    measure: (observer: RunObserver) => Promise<Recording<MeasuredSession>>,
    observer: RunObserver,
  ): Promise<Recording<MeasuredSession>> {
    const heldRows = new Map(TABLE_NAMES.map((name) => [name, 0]));
    const holdNewRows = ({ tables }: Recording): void => {
      const entries = TABLE_NAMES.map((name) => [name, tables[name].slice(heldRows.get(name))]);
      for (const name of TABLE_NAMES) heldRows.set(name, tables[name].length);
      this.held.push({ type: 'rows', rows: Object.fromEntries(entries) });
    };
    this.isTiming = true;
    try {
      return await measure({
        ...observer,
        onEvent: (event, recording) => {
          if (event.type === 'started') this.begin({ kind: 'run' }, event.session);
          else holdNewRows(recording);
          this.held.push({ type: 'session', event });
          this.isWorthKeeping ||= event.type === 'cells' || event.type === 'workbench';
          observer.onEvent?.(event, recording);
        },
        onPause: async () => void (await Promise.all([this.flush(), observer.onPause?.()])),
      });
    } finally {
      this.isTiming = false;
      await this.flush();
    }
  }

  /** Keeps a run that came whole, and not as events. */
  async keepWhole({ session, tables }: Recording<MeasuredSession>): Promise<void> {
    this.begin({ kind: 'run' }, session);
    this.held.push({ type: 'session', event: { type: 'started', session } }, { type: 'rows', rows: tables });
    this.isWorthKeeping = true;
    await this.flush();
  }

  /**
   * Makes a trace, as `requestTrace` does. A board's records are kept here too as they come, and decoded again only if they are needed.
   * The finished trace keeps `earlier`, which is the one that it repeats.
   */
  async trace(
    engine: Engine,
    order: TracePlan,
    observer: TraceObserver = {},
    earlier: EarlierTrace | null = null,
  ): Promise<Recording | null> {
    const timer = setInterval(() => void this.file.sync(), TRACE_SYNC_INTERVAL_MS);
    const { destination, caption } = this.options;
    const unheld: Piece[] = earlier ? [{ type: 'earlier', earlier }] : [];
    const holdEarlier = (): void => void this.held.push(...unheld.splice(0));
    const spooling: TraceObserver = {
      ...observer,
      keeping: { destination, caption },
      onMessage: (message) => {
        this.follow(message, order);
        observer.onMessage?.(message);
      },
      onOverflow: () => (this.holdsMore = true),
      onAdvising: async (recording) => {
        holdEarlier();
        await Promise.all([this.flush(), observer.onAdvising?.(recording)]);
        this.isTiming = true;
      },
    };
    try {
      const recording = await requestTrace(engine, order, spooling);
      const hasAll = !recording?.session.warnings.some(({ code }) => code === 'engine-lost');
      if (this.supervisorsPath === null && hasAll) this.discardOnBoard = () => engine.tell('discardRecords', null);
      this.adopt();
      // A board's copy is needed no more once all of it is here.
      if (this.file.isWhole) this.releaseBoard();
      if (recording?.session.trace?.calls.length) {
        const { status, durationNs, warnings, advice, trace } = recording.session;
        const outcome = { status, durationNs, warnings, advice, complete: trace.complete, isPartial: this.holdsMore };
        holdEarlier();
        this.held.push({ type: 'outcome', ...outcome });
      } else {
        this.discard();
      }
      return earlier && recording?.session.trace
        ? { ...recording, session: { ...recording.session, earlier } }
        : recording;
    } finally {
      clearInterval(timer);
      this.isTiming = false;
      this.write();
      // A session that is saved at once need not wait for its spare copy to reach the disk.
      setTimeout(() => void this.file.sync(), TRACE_SYNC_INTERVAL_MS).unref();
    }
  }

  /** Keeps the session's title, its notes, its draft, the kernel that marks its frames and its fixes' figures, as they are now. */
  edit(session: Session): void {
    const { advice, warnings, draft } = maskedSession(session);
    // What was measured for a part of the records does not hold for all of them.
    const measured = advice && !this.holdsMore ? { advice, warnings } : undefined;
    const { frameKernel = null, frameLoop } = session.trace?.settings ?? {};
    this.held.push({ ...editOf(session, frameKernel), frameLoop, measured, draft });
    this.isWorthKeeping = true;
    if (!this.isTiming) void this.flush();
  }

  /** Call this once the recording is saved, or the user has let it go. Nothing is written after this. */
  discard(): void {
    if (this.holdsMore) return;
    this.file.remove();
    this.releaseBoard();
  }

  /** Lets what has not been discarded be recovered at once: this process may live as long as a traced service does. */
  async release(): Promise<string | null> {
    await this.flush();
    return this.file.release();
  }

  /** Discards the board's copy only once, since by a second time the engine may have made another trace. */
  private releaseBoard(): void {
    this.discardOnBoard?.();
    this.discardOnBoard = null;
  }

  private begin(source: SpoolSource, session: Session | TraceStart): void {
    const { destination = null, caption } = this.options;
    const frameKernel = source.kind === 'trace' ? source.order.settings.frameKernel : null;
    if (caption) this.held.unshift(editOf(caption, frameKernel));
    this.held.unshift(headOf(source, session, destination));
    this.hasHead = true;
  }

  private adopt(): void {
    if (this.supervisorsPath === null) return;
    this.file.adopt(this.supervisorsPath);
    this.hasHead = this.isWorthKeeping = true;
  }

  private follow(message: TraceMessage, order: TracePlan): void {
    if (message.type === 'spool') {
      [this.supervisorsPath, this.hasHead] = [message.path, false];
      this.held.length = 0;
    }
    if (message.type === 'recorded') this.adopt();
    if (this.supervisorsPath !== null && message.type !== 'resolved') return;
    switch (message.type) {
      case 'session':
        if (message.event.type === 'started') this.begin({ kind: 'trace', order }, message.event.session);
        break;
      case 'records':
        this.isWorthKeeping ||= Boolean(decodeChunk(message.bytes)?.pieces.length);
        break;
      case 'rows':
      case 'running':
      case 'exit':
      case 'untraced':
      case 'resolved':
        break;
      default:
        return;
    }
    this.held.push(message);
    this.write();
  }

  private write(): void {
    if (this.hasHead && this.isWorthKeeping) for (const piece of this.held.splice(0)) this.file.append(piece);
  }

  private flush(): Promise<void> {
    this.write();
    return this.file.sync();
  }
}
