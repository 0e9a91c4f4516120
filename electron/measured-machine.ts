import type { Reading } from '~/core/board';
import type { Machine } from '~/core/ipc';
import { WHOLE_BOARD } from '~/core/tracks';
import type { Row } from '~/core/session/tables';
import type { Engine } from '~/engine/host/client';
import type { StateFeed } from './state-feed';

/** Each reading costs a repaint in software, and an idle window must cost next to nothing. */
const READING_INTERVAL_MS = 2500;
/** Governors are read, and the Board view redrawn, at this pace. */
const BOARD_INTERVAL_MS = 15_000;
const HISTORY_NS = 300e9;

/** Starts and ends the engine, and follows the devices and live readings of this machine or of a board. */
export class MeasuredMachine {
  /** The last minutes of readings, timed by `performance.now()`. */
  history: Row<'clocks'>[] = [];
  /** These are called whenever the window turns to another machine, or loses a board. */
  readonly onLeave: (() => void)[] = [];
  /** These are given each new engine, before it is asked for anything else. */
  readonly onStart: ((engine: Engine) => void)[] = [];
  private connected: Engine | null = null;
  /** While a board is chosen, this is its engine, or the reason that it has none. */
  private substitute: Engine | Error | null = null;
  /** Counts the changes of machine, so that a late answer from one is not shown as the next one's. */
  private generation = 0;
  private leaving: Promise<unknown> = Promise.resolve();
  private closed = false;
  private boardTimer: NodeJS.Timeout | undefined;

  constructor(
    private readonly connect: () => Engine,
    private readonly feed: StateFeed,
  ) {}

  /** If this machine's engine is lost, another is started. A board's is never replaced. */
  engine(): Engine {
    if (this.substitute instanceof Error) throw this.substitute;
    if (this.connected && (this.connected.alive || this.substitute)) return this.connected;
    const engine = (this.connected = this.substitute ?? this.connect());
    for (const listener of this.onStart) listener(engine);
    engine.listen((message) => message.type === 'readings' && this.record(engine, message.readings));
    engine.tell('watch', { intervalMs: READING_INTERVAL_MS });
    return engine;
  }

  /** Starts an engine beside the usual one: the given board's, or else one on this machine. */
  spare(board?: Engine): Engine {
    const engine = board ?? this.connect();
    for (const listener of this.onStart) listener(engine);
    return engine;
  }

  /** Turns to a board, or with null to this machine. */
  use(board: Engine | null): void {
    this.leave(board, null);
    void this.scan();
  }

  /** Turns to a board that cannot be reached now. */
  useNone(reason: Error, shown: Machine | null): void {
    this.leave(reason, shown);
  }

  async scan(): Promise<void> {
    if (this.feed.state.phase !== 'idle' || this.substitute instanceof Error) return;
    const { generation } = this;
    this.feed.set({ machine: null });
    const [machine] = await Promise.all([this.survey(), this.readBoard()]);
    if (generation !== this.generation) return;
    this.feed.set({ machine });
    clearInterval(this.boardTimer);
    const board = this.feed.state.liveBoard;
    if (board?.tracks.some(({ id }) => id !== WHOLE_BOARD)) {
      this.boardTimer = setInterval(() => void this.readBoard(), BOARD_INTERVAL_MS);
    }
  }

  async readBoard(): Promise<void> {
    const { generation } = this;
    if (this.closed) return;
    const liveBoard = await (async () => this.engine().call('board', null))().catch(() => null);
    // Old figures must not pass for live ones.
    if (generation === this.generation) this.feed.set(liveBoard ? { liveBoard } : { liveBoard, readings: [] });
  }

  /** Settles once the engine is gone, and with it whatever the window held on the board. */
  async close(): Promise<void> {
    this.closed = true;
    clearInterval(this.boardTimer);
    await Promise.all([this.leaving, this.connected?.close()]);
  }

  private leave(substitute: Engine | Error | null, machine: Machine | null): void {
    this.leaving = Promise.all([this.leaving, this.connected?.close()]);
    [this.connected, this.substitute, this.history] = [null, substitute, []];
    this.generation++;
    for (const listener of this.onLeave) listener();
    clearInterval(this.boardTimer);
    this.feed.set({ machine, liveBoard: null, readings: [] });
  }

  private async survey(): Promise<Machine> {
    try {
      const engine = this.engine();
      const [catalog, survey] = await Promise.all([engine.catalog, engine.call('survey', null)]);
      return { catalog, survey };
    } catch {
      return { catalog: [], survey: null };
    }
  }

  private record(engine: Engine, readings: Reading[]): void {
    if (engine !== this.connected) return;
    const timeNs = performance.now() * 1e6;
    this.history.push(...readings.map((reading) => ({ timeNs, ...reading })));
    const stale = this.history.findIndex((row) => row.timeNs > timeNs - HISTORY_NS);
    this.history.splice(0, stale);
    if (JSON.stringify(readings) !== JSON.stringify(this.feed.state.readings)) this.feed.set({ readings });
  }
}
