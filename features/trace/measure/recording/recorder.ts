// Records one window: it empties the ring into a file as the program runs, and keeps the recording within its limits.
import { performance } from 'node:perf_hooks';
import type { ProgramExit, TracePlan } from '~/core/session/trace/launch';
import { STOP_REASONS } from '../../analysis/records/format';
import type { RecordsFile } from '~/features/recovery/measure/records-file';
import { BLOCK_BYTES, CAPTURES } from '../ring/format';
import { RingReader } from '../ring/reader';
import type { Ring, RingHead } from '../ring/ring';
import type { BoardTrack } from './board-track';
import { processState } from '~/engine/machine/processes';
import type { RecordingLimit, StopReason } from './limit';

/** Records are copied after this time, or once they fill this share of the ring. */
const DRAIN_INTERVAL_MS = 250;
const DRAIN_SHARE = 1 / 8;
/** The recording ends when the room that is left is this share of what it has taken. */
const LAST_SHARE = 0.03;
const ROWS_PER_MESSAGE = 10_000;
/** A shell exits with this, and the signal's number, if a signal ended its last command. */
const SIGNALLED = 128;

function blocksIn(bytes: number): number {
  return Math.min(Math.floor(bytes / BLOCK_BYTES), 2 ** 30);
}

export class Recorder {
  private readonly reader: RingReader;
  private drainedMs = 0;
  /** When the ring has given out this many blocks, it is drained early. */
  private dueBlocks = 0;
  private hasRecords = false;
  /** What the tracer had counted when the ring was last found to hold no contents. */
  private capturedKib = 0;

  constructor(
    private readonly ring: Ring,
    private readonly window: number,
    private readonly file: RecordsFile,
    private readonly limit: RecordingLimit,
    private readonly board: BoardTrack,
  ) {
    this.reader = new RingReader(ring, window);
  }

  get isEmpty(): boolean {
    return !this.hasRecords;
  }

  /** Why the recording has ended before its time, if it has. */
  get stopReason(): StopReason | null {
    return STOP_REASONS[this.ring.head().stop] ?? null;
  }

  /** Call this before `open`. */
  capture({ settings, pid, delayNs }: TracePlan): void {
    const opening = pid === undefined && !delayNs ? CAPTURES.opening : 0;
    const outer = settings.frameLoop === 'outer' || settings.frameKernel !== null ? CAPTURES.outer : 0;
    const captureKib = Math.max(1, Math.floor(this.limit.reserveForCapture() / 1024));
    this.ring.set({ captureFlags: opening | outer, captureKib });
  }

  /** `closesNs` is on the monotonic clock. */
  open(limitBytes: number, closesNs: bigint | null): void {
    this.ring.set({ limitBlocks: blocksIn(limitBytes) });
    this.grant(this.ring.head());
    this.ring.openWindow(this.window, closesNs);
  }

  close(): void {
    this.ring.set({ window: 0 });
    this.board.close();
  }

  /** Call this often. It costs one read unless something is due. */
  drainIfDue(): void {
    const { usedBlocks, capturedKib } = this.ring.head();
    // Contents are counted before they are written, and may be many times the ring.
    const awaitsContents = capturedKib !== this.capturedKib;
    if (!awaitsContents && usedBlocks < this.dueBlocks && performance.now() - this.drainedMs < DRAIN_INTERVAL_MS)
      return;
    const { capturedBytes } = this.limit;
    this.drain();
    if (this.limit.capturedBytes === capturedBytes) this.capturedKib = capturedKib;
  }

  /**
   * Takes the last records. Linux tells only a parent how a process ended, so one that left by _exit, as Go programs do,
   * is judged by how the whole program ended. `exit` is null if the program runs on.
   */
  finish(pid: number, exit: ProgramExit | null): void {
    const endedWell = (each: number): boolean =>
      exit !== null && exit.code !== null && (each === pid || (exit.code <= SIGNALLED && !processState(each)));
    this.drain((each) => !endedWell(each));
    if (this.file.isWhole) this.ring.set({ unreadWindow: 0 });
  }

  private drain(isCutShort?: (pid: number) => boolean): void {
    const { file, board } = this;
    const head = this.reader.read((bytes, pieces) => {
      file.append({ type: 'records', bytes });
      this.limit.add(pieces);
      this.hasRecords ||= pieces.length > 0;
      this.ring.heartbeat();
    }, isCutShort);
    while (board.rows.length > 0)
      file.append({ type: 'rows', rows: { clocks: board.rows.splice(0, ROWS_PER_MESSAGE) } });
    this.ring.heartbeat();
    this.drainedMs = performance.now();
    if (head.stop) {
      // From here on nothing grows, however long the program runs.
      this.dueBlocks = Infinity;
      return board.close();
    }
    this.grant(head);
  }

  /** The recording ends a little short of the room, so that only a very fast program ever waits for a grant. */
  private grant({ usedBlocks }: RingHead): void {
    const { ring, file } = this;
    const { bytes, reason } = file.isWhole ? this.limit.allowance(file.bytes) : ({ bytes: 0, reason: 'disk' } as const);
    const blocks = blocksIn(bytes);
    if (blocks <= usedBlocks * LAST_SHARE) return ring.set({ stop: STOP_REASONS.indexOf(reason) });
    ring.set({ grantedBlocks: usedBlocks + blocks });
    this.dueBlocks = usedBlocks + Math.min(ring.blockCount * DRAIN_SHARE, blocks / 2);
  }
}
