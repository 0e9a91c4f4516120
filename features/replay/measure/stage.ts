// The supervisor's end of a player. It keeps the contents and the variants, so that a new worker can take up a lost one's.
import { join } from 'node:path';
import { performance } from 'node:perf_hooks';
import { DeviceError, messageOf } from '~/core/errors';
import { peakBytes } from '~/core/session/captured/layout';
import type { Mark, SessionBase } from '~/core/session/schema';
import { newSession } from '~/engine/new-session';
import { timeoutFactorFor, WorkerPool } from '~/engine/sampler/worker-pool';
import type { Supervisor } from '~/engine/supervisor/service';
import { HangError, WorkerHandle } from '~/engine/supervisor/worker-handle';
import { processLauncher } from '~/engine/supervisor/worker-process';
import { chooseCpus } from '~/features/board/measure/cpus';
import { tracedCpus } from '~/features/advice/measure/measure';
import { readBoard } from '~/features/board/measure/read-board';
import { createSampler } from '~/features/board/measure/sampler';
import { governorsOf } from '~/features/governor/measure/serve';
import { BoardLog, clocksThatMatter } from '~/features/run/measure/board-log';
import { GovernorSwitch } from '~/features/run/measure/governor-switch';
import { comparisonWarnings } from '~/features/run/measure/warnings';
import { isRefusal, type Prepared, type Refusal, type Variant } from '../analysis/played';
import type { PlayerSetup } from '../requests';
import { ContentsStore } from './store';

/** A call plays a frame up to this many times. */
const HANG_FRAMES = 30;
/** A first play compiles, and PoCL does so again for each kernel. The usual limit is given again for this many of them. */
const KERNELS_PER_LIMIT = 2;
/** A variant may take this many times as long as its building and first play did, on a device far slower than the traced one. */
const HANG_PREPARATIONS = 10;
const STOPPED: Refusal = { refused: 'stopped', reason: 'It was stopped.' };

/** What one worker has been told. */
interface Known {
  worker: WorkerHandle | null;
  contents: number;
  variants: Set<number>;
}

export class ReplayStage {
  readonly store = new ContentsStore();
  readonly variants = new Map<number, Variant>();
  readonly governors: GovernorSwitch;
  private readonly pool: WorkerPool;
  private readonly preparedMs = new Map<number, number>();
  private log: BoardLog | undefined;
  private known: Known = { worker: null, contents: 0, variants: new Set() };
  /** The longest that a frame has been seen to take, here or in its trace. */
  private frameNs: number;

  constructor(
    private readonly supervisor: Supervisor,
    private readonly setup: PlayerSetup,
    private readonly signal: AbortSignal,
  ) {
    const { device, access, callsByCore, governor, frameNs = 0 } = setup;
    // The user's kernels always run in a process, which alone can be ended or crash and spare the client.
    const launch = supervisor.logged(processLauncher(join(supervisor.hosting.distDir, 'replay-worker.js')));
    const target = { library: access.library, deviceIndex: device.index, deviceName: device.name };
    const cpus = setup.cpus ? chooseCpus(setup.cpus) : tracedCpus(callsByCore ?? []);
    this.pool = new WorkerPool(
      () => launch({ ...access.environment, CLGAUGE_TRACE_SPOOL: '' }),
      { ...target, cpus, stamps: 'none' },
      signal,
    );
    this.governors = new GovernorSwitch(governorsOf(supervisor), governor);
    this.frameNs = frameNs;
  }

  async open(): Promise<SessionBase> {
    await this.governors.open();
    const [board, sampler] = [readBoard(), createSampler()];
    await this.pool.ready().catch((error) => this.signal.aborted || Promise.reject(error));
    const { cpus } = this.pool;
    const watched = clocksThatMatter(board, this.setup.device, cpus);
    this.log = new BoardLog({ read: () => sampler.read(), elapsedNs: () => 0, record() {}, watched, onLoaded() {} });
    const warnings = this.setup.governor === 'compare' ? comparisonWarnings(board) : [];
    return { ...newSession({ engine: 'child', board, cpus }), warnings, governors: this.governors.outcomes };
  }

  /**
   * Asks a worker that knows these variants. `ask` gets the time limit, as `WorkerHandle.call` takes it.
   * A worker that fails is replaced, since the driver's state is then unknown.
   */
  async ask<Reply>(
    ids: number[],
    ask: (worker: WorkerHandle, ...limit: [number, number]) => Promise<Reply>,
  ): Promise<Reply | Refusal> {
    try {
      const worker = await this.pool.ready();
      if (worker !== this.known.worker) this.known = { worker, contents: 0, variants: new Set() };
      const { known, store } = this;
      if (known.contents < store.count) await worker.call('mapContents', store.indexAfter(known.contents));
      known.contents = store.count;
      let factor = 0;
      for (const variant of ids.map((id) => this.variants.get(id)!)) {
        factor += timeoutFactorFor(peakBytes(variant.frame));
        if (known.variants.has(variant.id)) continue;
        await worker.call('defineFrame', { ...variant, isForeign: this.setup.isForeign ?? false });
        known.variants.add(variant.id);
        factor += variant.frame.objects.filter(({ kind }) => kind === 'kernel').length / KERNELS_PER_LIMIT;
      }
      const preparedMs = this.preparedMs.get(ids[0]!) ?? 0;
      return await ask(worker, factor, Math.max((HANG_FRAMES * this.frameNs) / 1e6, HANG_PREPARATIONS * preparedMs));
    } catch (error) {
      if (this.signal.aborted) return STOPPED;
      if (error instanceof DeviceError) throw error;
      await this.pool.retire();
      return { refused: error instanceof HangError ? 'hung' : 'failed', reason: messageOf(error) };
    }
  }

  async prepare(args: { id: number }): Promise<Prepared | Refusal> {
    const beganMs = performance.now();
    const prepared = await this.ask([args.id], (worker, ...limit) => worker.call('prepareFrame', args, ...limit));
    if (!isRefusal(prepared)) this.preparedMs.set(args.id, performance.now() - beganMs);
    return prepared;
  }

  /** Takes a burst of frames, and tells what happened to the board meanwhile. */
  async time(args: { id: number; sliceNs: number }): Promise<{ frameNs: number[]; marks: Mark[] } | Refusal> {
    const { log } = this;
    log?.beginStage();
    log?.attend(undefined, true);
    const burst = await this.ask([args.id], (worker, ...limit) => worker.call('timeFrame', args, ...limit)).finally(
      () => {
        log?.lookAway();
        log?.close();
      },
    );
    if (isRefusal(burst)) return burst;
    this.frameNs = Math.max(this.frameNs, ...burst.frameNs);
    return { ...burst, marks: log?.marks(undefined) ?? [] };
  }

  async drop(id: number): Promise<void> {
    this.variants.delete(id);
    if (this.known.variants.delete(id))
      await this.known.worker?.call('dropFrame', { id }).catch(() => this.pool.retire());
  }

  async close(): Promise<void> {
    this.store.close();
    await Promise.all([this.pool.retire(), this.governors.close()]);
  }
}
