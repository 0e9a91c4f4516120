// One window of a trace, from its file's first piece until the client has its last record. A whole trace is one too.
import { performance } from 'node:perf_hooks';
import type { Warning } from '~/core/diagnostics/warnings';
import type { KnownDevice } from '~/core/protocol/known-device';
import type { TraceMessage } from '~/core/protocol/messages';
import type { TraceRequest } from '../../requests';
import type { SessionEvent } from '~/core/session/events';
import type { TraceStart } from '~/core/session/schema';
import type { ProgramExit } from '~/core/session/trace/launch';
import { RecordsFile } from '~/features/recovery/measure/records-file';
import { editOf, headOf, type KeptMessage } from '~/features/recovery/measure/pieces';
import type { GovernorSwitch } from '~/features/run/measure/governor-switch';
import type { Ring } from '../ring/ring';
import { BoardTrack } from './board-track';
import type { ProcessTree } from '../program/process-tree';
import { Recorder } from './recorder';
import { RecordingLimit } from './limit';
import type { RecordsFolder } from './folder';

/** The client's side of a trace, as the supervisor sees it. */
export interface TraceClient {
  send(message: TraceMessage): void;
  /** Settles once the stream has room for more. */
  drained(): Promise<void>;
  /** Takes the file, which stays until the client has it discarded. */
  keep(file: RecordsFile): void;
  /** The first is aborted when the client asks to stop, and the second when it has gone. */
  signal: AbortSignal;
  gone: AbortSignal;
}

/** The program that is recorded. */
export interface RecordedProgram {
  processTree: ProcessTree;
  /** Waits, and tells whether the window should stay open. */
  runsFor(ms: number): Promise<boolean>;
}

export interface WindowSetup {
  request: TraceRequest;
  client: TraceClient;
  session: TraceStart;
  devices: KnownDevice[];
  ring: Ring;
  place: RecordsFolder;
  /** Names the processes that the file belongs to. */
  owners: string;
  governorSwitch: GovernorSwitch;
}

/** The tick is shorter than a real driver takes to load, so that no process that uses one goes unseen. */
const TICK_MS = 25;
const PACES = {
  live: { intervalMs: 250, bytes: Infinity },
  // Records go a little at a time and seldom, whatever the program writes.
  trickle: { intervalMs: 2000, bytes: 2 * 2 ** 20 },
  afterwards: null,
};

export class TraceWindow {
  private readonly file: RecordsFile;
  private readonly board: BoardTrack;
  private readonly recorder: Recorder;
  private originNs = 0n;
  private elapsedNs = 0;
  /** The client went while the window was open, so the file stays as one that was cut short. */
  private isAbandoned = false;
  private sending: Promise<unknown> | null = null;

  constructor(private readonly setup: WindowSetup) {
    const { request, client, session, ring, place, owners } = setup;
    const { plan } = request;
    const window = ring.prepareWindow();
    this.file = new RecordsFile(place.path, owners, {
      ...headOf({ kind: 'trace', order: plan }, session, request.local?.destination ?? null),
      ring: { path: ring.path, window },
    });
    const caption = request.local?.caption;
    if (caption) this.file.append(editOf(caption, plan.settings.frameKernel));
    client.keep(this.file);
    this.board = new BoardTrack(session.board);
    const limit = new RecordingLimit(request, place, plan.durationNs !== undefined || plan.pid !== undefined);
    this.recorder = new Recorder(ring, window, this.file, limit, this.board);
    this.file.append({ type: 'session', event: { type: 'started', session } });
    if (request.local) client.send({ type: 'spool', path: this.file.path });
  }

  /** The file says at once that the recording has begun, in case the supervisor is killed before it can say more. */
  open(): bigint {
    const { request, devices } = this.setup;
    const { durationNs, settings } = request.plan;
    const nowNs = process.hrtime.bigint();
    this.file.append({ type: 'running', originNs: String(nowNs), devices });
    if (settings.capture) this.recorder.capture(request.plan);
    // The supervisor closes the window on time. The tracer's own deadline is for when it cannot.
    this.recorder.open(settings.limitBytes, durationNs === undefined ? null : nowNs + BigInt(durationNs + 1e9));
    return nowNs;
  }

  /** Settles once the window has closed. `delayNs` is the program's age at `originNs`. */
  async record(program: RecordedProgram, originNs: bigint, delayNs: number): Promise<void> {
    const { request, devices } = this.setup;
    const { durationNs = Infinity, pid } = request.plan;
    const runsOn = durationNs !== Infinity || pid !== undefined;
    this.originNs = originNs;
    this.tell({ type: 'running', originNs: String(originNs), devices, ...((runsOn || delayNs > 0) && { delayNs }) });
    this.board.follow(() => this.sinceOriginNs());
    const pace = PACES[request.pace];
    const leftMs = (): number => (durationNs - this.sinceOriginNs()) / 1e6;
    let sentMs = performance.now();
    do {
      program.processTree.poll();
      this.recorder.drainIfDue();
      if (runsOn && this.recorder.stopReason) break;
      if (!pace || this.sending || performance.now() - sentMs < pace.intervalMs) continue;
      sentMs = performance.now();
      this.sending = this.send(pace.bytes).finally(() => (this.sending = null));
    } while ((await program.runsFor(Math.min(TICK_MS, leftMs()))) && leftMs() > 0);
    this.elapsedNs = this.sinceOriginNs();
    this.isAbandoned = this.setup.client.gone.aborted;
    this.recorder.close();
  }

  /** `exit` is null if the program runs on. */
  async finish(
    pid: number,
    processTree: ProcessTree,
    exit: ProgramExit | null,
    warnings: Warning[],
    stopped: boolean,
  ): Promise<void> {
    const { request, client, ring, governorSwitch } = this.setup;
    const { recorder, file } = this;
    recorder.finish(pid, exit);
    if (this.isAbandoned) return;
    if (exit) this.tell({ type: 'exit', exit });
    const processes = processTree.missed(ring.runningPids(ring.head().streams));
    if (processes.length > 0) this.tell({ type: 'untraced', processes });
    this.warn([
      ...warnings,
      ...this.board.warnings(request.plan.governor === null),
      ...(await governorSwitch.review()),
    ]);
    // The board need not stay hot while the records are sent.
    await governorSwitch.close();
    this.warn(await governorSwitch.review());
    const status = recorder.stopReason === 'overrun' ? 'failed' : stopped ? 'stopped' : 'complete';
    this.event({ type: 'finished', status, elapsedNs: this.elapsedNs });
    await this.sending;
    const inSpool = request.pace === 'afterwards' && file.isWhole && !recorder.isEmpty;
    if (!inSpool) await this.send(Infinity);
    if (recorder.isEmpty) file.remove();
    client.send({ type: 'recorded', inSpool });
  }

  /** Whatever has happened, nothing more is recorded. A file with no records in it goes. */
  close(): void {
    this.recorder.close();
    if (this.recorder.isEmpty) this.file.remove();
    this.file.close();
  }

  private sinceOriginNs(): number {
    return Number(process.hrtime.bigint() - this.originNs);
  }

  private tell(message: Exclude<KeptMessage, { type: 'records' | 'rows' }>): void {
    this.file.append(message);
    this.setup.client.send(message);
  }

  private event(event: SessionEvent): void {
    this.tell({ type: 'session', event });
  }

  private warn(warnings: Warning[]): void {
    for (const warning of warnings) this.event({ type: 'warning', warning });
  }

  /** Sends the records and readings that the file has by now, at the pace that the client takes them. */
  private async send(mostBytes: number): Promise<void> {
    const { send, drained, gone } = this.setup.client;
    let bytes = 0;
    for (const message of this.file.unsent()) {
      send(message);
      await drained();
      if (gone.aborted || (bytes += message.type === 'records' ? message.bytes.length : 0) >= mostBytes) return;
    }
  }
}
