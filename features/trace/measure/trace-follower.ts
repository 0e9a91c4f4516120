// The client's side of a trace: it decodes the records and analyses them, so that the measured machine need not.
import { existsSync } from 'node:fs';
import { performance } from 'node:perf_hooks';
import { setImmediate as turn } from 'node:timers/promises';
import type { Device } from '~/core/device';
import { withCleanTexts, type Warning } from '~/core/diagnostics/warnings';
import { messageOf } from '~/core/errors';
import type { KnownDevice } from '~/core/protocol/known-device';
import type { TraceMessage } from '~/core/protocol/messages';
import type { Room } from '~/core/session/trace/costs';
import type { Keeping } from '../requests';
import { quotedSecretsMask } from '~/core/secrets';
import { applyEvent, type Progress, type Recording, type SessionEvent } from '~/core/session/events';
import type { TraceSession, TraceStart } from '~/core/session/schema';
import { appendRows, emptyTables } from '~/core/session/tables';
import type { TraceHeader } from '~/core/session/trace/header';
import type { Invocation, OutputStream, ProgramExit, TracePlan } from '~/core/session/trace/launch';
import type { Resolved } from '~/core/session/trace/sites';
import type { Engine } from '~/engine/host/client';
import { hashOf } from '~/engine/session-file/hash';
import {
  localDecoder,
  type AnalysisRequest,
  type Decoded,
  type Decoder,
  type DecoderOptions,
} from '../analysis/decoder';
import { busyMachine } from '../analysis/host/busy-machine';
import { withBudget } from '../analysis/recording';
import { isAlike, type Measuring } from '~/features/advice/measure/after-trace';
import { isBulk, readHead, readSpool } from '~/features/recovery/measure/pieces';
import { rescue } from '~/features/recovery/measure/rescue';
import type { StartedProgram } from './program/launcher';
import { resolveAddresses } from './symbols';
import type { Stdio } from './client/program-streams';

export interface TraceObserver {
  /** The trace so far, as a new object: once the program runs, then about every second, and less often as it grows. */
  onRecording?(recording: Recording): void;
  /** What is done before the program starts, and the measuring for advice after it. */
  onProgress?(progress: Progress): void;
  /** Gets the whole trace if advice has something to measure. The measuring waits for this, so a window can draw first. */
  onAdvising?(recording: Recording): Promise<void>;
  onWarning?(warning: Warning): void;
  onOutput?(stream: OutputStream, text: string): void;
  /** Each of the engine's messages, before it is acted on. */
  onMessage?(message: TraceMessage): void;
  /** The records hold more than this machine had room for. */
  onOverflow?(): void;
  /** With this, the supervisor's file of records is the observer's to discard. */
  keeping?: Partial<Keeping>;
  /** If given, these two do their work elsewhere than on this thread. */
  newDecoder?(options: DecoderOptions): Decoder;
  findPatterns?: Measuring['findPatterns'];
  /** If given, it starts the program in the engine's place, which must be on this machine. */
  start?(invocation: Invocation): Promise<StartedProgram>;
  /** If given, a program on a board uses these streams, byte for byte. */
  stdio?: Stdio;
  /** With this, a program that outlasts its recording is ended, which frees the engine. */
  endsProgram?: boolean;
  /** Gets at once what settles when the program has ended, which may be long after its trace. */
  onProgramEnd?(exit: Promise<ProgramExit | null>): void;
}

const LIVE_INTERVAL_MS = 1000;
/** The rest after each live analysis, in multiples of the time that it took. */
const REST_PER_WORK = 15;

/** Two devices of one kind cannot be told apart, so neither gets a number. */
function recognise(device: Device, known: readonly KnownDevice[]): KnownDevice | null {
  const [first, second] = known.filter((each) => isAlike(device, each.device));
  return first ? { ...first, device: { ...first.device, index: second ? -1 : first.device.index } } : null;
}

export class TraceFollower {
  /** Once the trace is finished, this says whether its records held more than there was room for. */
  overflowed = false;
  /** While the decoder is behind, this settles when it can take more records. */
  backlog: Promise<unknown> | void = undefined;
  private session: TraceStart | null = null;
  private readonly tables = emptyTables();
  private running: Extract<TraceMessage, { type: 'running' }> | null = null;
  private decoder: Decoder | null = null;
  private untraced: TraceHeader['untraced'] = [];
  private exit: ProgramExit | null = null;
  private resolved: Resolved | null = null;
  /** The supervisor's file, if it is on this machine, and how many of its records and readings have arrived. */
  private spoolPath: string | null = null;
  private bulkCount = 0;
  private isInSpool = false;
  private latest: Decoded | Promise<Decoded> | null = null;
  private isLive = true;
  private timer: NodeJS.Timeout | undefined;

  /** `room` is asked when the first records arrive. */
  constructor(
    private readonly plan: Pick<TracePlan, 'settings' | 'pid'>,
    private readonly observer: TraceObserver,
    private readonly room: () => Room,
  ) {}

  receive(message: TraceMessage): void {
    this.observer.onMessage?.(message);
    if (isBulk(message)) this.bulkCount++;
    switch (message.type) {
      case 'progress':
        return this.observer.onProgress?.(message.progress);
      case 'session':
        return this.apply(message.event);
      case 'spool':
        return void (this.spoolPath = message.path);
      case 'recorded':
        return void (this.isInSpool = message.inSpool === true);
      case 'running':
        this.running = message;
        return void this.showLive();
      case 'records':
        this.latest = null;
        return void (this.backlog = this.begun()?.push(message.bytes));
      case 'rows':
        return appendRows(this.tables, message.rows);
      case 'output':
        return this.observer.onOutput?.(message.stream, message.text);
      case 'untraced':
        return void (this.untraced = message.processes);
      case 'resolved':
        return void (this.resolved = message);
      case 'exit':
        this.exit = message.exit;
        return this.endLive();
    }
  }

  /** Reads what a supervisor on this machine has not sent. If it was lost, some of that is still in the ring. */
  async readRest(wasLost: boolean): Promise<void> {
    const { spoolPath: path } = this;
    if (path === null || !(wasLost || this.isInSpool)) return;
    const head = wasLost && existsSync(path) && readHead(path);
    if (wasLost && !(head && rescue(path, head))) return;
    const lacksOrigin = this.running === null;
    let known = this.bulkCount;
    for (const { piece } of readSpool(path)) {
      if (isBulk(piece) ? known-- <= 0 : piece.type === 'running' && lacksOrigin) this.receive(piece as TraceMessage);
      // Signals are heard between pieces.
      await Promise.all([turn(), this.backlog]);
    }
  }

  /**
   * `loss` is why the engine did not get to the trace's end, if it did not. `engine` is the traced machine's, while it can
   * be asked. Null if the recording never began.
   */
  async finish(loss: unknown, engine?: Engine): Promise<Recording<TraceSession> | null> {
    this.endLive();
    const decoder = this.begun();
    if (!decoder) return null;
    await this.resolve(decoder, engine);
    const { untraced, resolved } = this;
    const decoded = await this.analyse(decoder, { untraced, resolved, isCut: Boolean(loss) });
    for (const cause of resolved?.lacks ?? []) this.apply({ type: 'warning', warning: { code: 'no-lines', cause } });
    this.overflowed = decoded.overflowed;
    if (loss) {
      this.apply({ type: 'warning', warning: { code: 'engine-lost', kind: 'trace', reason: messageOf(loss) } });
      this.apply({ type: 'finished', status: 'failed', elapsedNs: decoded.trace.endNs });
    }
    if (this.overflowed) this.observer.onOverflow?.();
    const known = this.knownDevice(decoded.trace.devices);
    for (const warning of known?.warnings ?? []) this.apply({ type: 'warning', warning });
    for (const warning of busyMachine(decoded.trace, decoded.data)) this.apply({ type: 'warning', warning });
    const recording = this.recording(decoded);
    if (!decoded.captured) return recording;
    const { keepCapture } = await import('~/features/replay/measure/keep-capture');
    return keepCapture(recording, decoded.captured, this.plan.settings, engine);
  }

  /** The machine's first device of this kind. */
  find(device: Device | null): KnownDevice | undefined {
    return device ? this.devices.find((each) => isAlike(device, each.device)) : undefined;
  }

  private get devices(): KnownDevice[] {
    return this.running?.devices ?? [];
  }

  /** The paths in a board's trace are the board's, so they are never opened here. A trace outlasts any failure in this. */
  private async resolve(decoder: Decoder, engine: Engine | undefined): Promise<void> {
    const { session, running } = this;
    if (this.resolved || !session) return;
    try {
      const modules = await decoder.unresolved();
      if (modules.length === 0) return;
      // Only a paused program is older than its session.
      const ageNs = this.plan.pid === undefined ? 0 : (running?.delayNs ?? 0);
      const unresolved = { modules, startedMs: Date.parse(session.startedAt) - ageNs / 1e6 };
      if (session.host.remote && !engine) throw new Error('The board cannot be asked.');
      const found = await (engine?.address
        ? engine.call('resolveAddresses', unresolved)
        : resolveAddresses(unresolved));
      this.receive({ type: 'resolved', ...found });
    } catch {
      this.resolved = { modules: [], lacks: ['failed'] };
    }
  }

  private begun(): Decoder | null {
    if (this.decoder || !this.running) return this.decoder;
    const { originNs, delayNs } = this.running;
    // A window that began with its program, and saw it end, is a whole trace.
    const window = delayNs === undefined || (delayNs === 0 && this.exit) ? null : { delayNs };
    const { newDecoder = (options: DecoderOptions) => localDecoder(options, hashOf) } = this.observer;
    return (this.decoder = newDecoder({ originNs: BigInt(originNs), room: this.room(), window }));
  }

  private apply(event: SessionEvent): void {
    const session = applyEvent(this.session, event);
    if (session.kind === 'run' || session.kind === 'sweep')
      throw new Error('A run started where a trace was expected.');
    this.session = session;
    if (event.type === 'started') for (const warning of event.session.warnings) this.observer.onWarning?.(warning);
    if (event.type === 'warning') this.observer.onWarning?.(event.warning);
  }

  private async showLive(): Promise<void> {
    const decoder = this.observer.onRecording && this.begun();
    if (!decoder) return;
    const beganMs = performance.now();
    try {
      const decoded = await (this.latest ??= this.analyse(decoder));
      if (this.isLive) this.observer.onRecording?.(this.recording(decoded));
    } catch {
      return; // The records are still kept, and the final analysis reports what is wrong.
    }
    const restMs = Math.max(LIVE_INTERVAL_MS, REST_PER_WORK * (performance.now() - beganMs));
    if (this.isLive) this.timer = setTimeout(() => void this.showLive(), restMs);
  }

  private endLive(): void {
    [this.isLive, this.latest] = [false, null];
    clearTimeout(this.timer);
  }

  private analyse(decoder: Decoder, end?: AnalysisRequest['end']): Decoded | Promise<Decoded> {
    return decoder.analyse({ settings: this.plan.settings, exit: this.exit, end });
  }

  private knownDevice([busiest]: readonly Device[]): Omit<KnownDevice, 'access'> | null {
    if (!busiest) return null;
    const warnings: Warning[] =
      busiest.type === 'cpu' ? [{ code: 'cpu-device', device: busiest.name, isTraced: true }] : [];
    return recognise(busiest, this.devices) ?? { device: busiest, timestamps: null, warnings };
  }

  private recording({ trace, data }: Decoded): Recording<TraceSession> {
    if (!this.session) throw new Error('The program ran before its session had started.');
    const { device = null, timestamps = null } = this.knownDevice(trace.devices) ?? {};
    const durationNs = Math.max(this.session.durationNs, trace.endNs);
    const mask = quotedSecretsMask(this.plan.settings);
    const warnings = this.session.warnings.map((warning) => withCleanTexts(warning, mask));
    const recording = {
      session: { ...this.session, durationNs, device, timestamps, warnings, trace, advice: null },
      tables: this.tables,
      trace: data,
    };
    return withBudget(recording, this.session.settings.budgetNs);
  }
}
