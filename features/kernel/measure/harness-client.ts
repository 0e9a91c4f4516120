// The supervisor's hold on the worker's kernel harness. It sets a new worker up again after a failure, and knows when to give up.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { codedCause } from '~/core/diagnostics/causes';
import { DeviceError, InputError, messageOf } from '~/core/errors';
import { memoryBytes } from '../analysis/plan-arguments';
import type { Configuration } from '~/core/session/workbench';
import { timeoutFactorFor, type WorkerPool } from '~/engine/sampler/worker-pool';
import { HangError, type WorkerHandle } from '~/engine/supervisor/worker-handle';
import type { Launch } from './launcher';
import type { Reference } from './timer';
import type { KernelPlan } from './user-kernel';

/** A hang costs a whole time limit and a crash a new worker, so a build that has never run gets only a few. */
const ERROR_BUDGET = { hang: 2, crash: 1, perBuild: 3, inAll: 8 };

/** Whether the driver refused a local size, which leaves the worker sound. */
function isRefusal(error: unknown): boolean {
  const cause = codedCause(error);
  return cause?.code === 'call-failed' && cause.call === 'clEnqueueNDRangeKernel';
}

export interface Entry extends Configuration, Launch {
  /** Its global size was clgauge's idea, so it is left out of the report if that does not work. */
  isInvented?: boolean;
}

export function reported(entries: readonly Entry[]): Entry[] {
  return entries.filter(({ isInvented, reason }) => !isInvented || reason === null);
}

export function launchOf({ plan, local, global }: Entry): Launch {
  return { plan, local, global };
}

export class HarnessClient {
  reference: Reference | null = null;
  /** The entries whose kernel did not end. */
  readonly hung = new Set<Entry>();
  private loaded: WorkerHandle | null = null;
  private readonly failures = new Map<number, number>();
  private readonly proven = new Set<number>();

  constructor(
    private readonly pool: WorkerPool,
    public plans: KernelPlan[],
    private readonly signal: AbortSignal,
  ) {}

  /** Whether failures have cost so much that nothing new should be tried. */
  get isOverErrorBudget(): boolean {
    return [...this.failures.values()].reduce((sum, failures) => sum + failures, 0) >= ERROR_BUDGET.inAll;
  }

  get timeoutFactor(): number {
    return timeoutFactorFor(memoryBytes(this.plans[0]?.args ?? []));
  }

  async replan(plans: KernelPlan[]): Promise<void> {
    this.plans = plans;
    await this.pool.retire();
  }

  /** Gives null, and marks the entry, if the work fails. A stop gives null too, and marks nothing. */
  async attempt<Value>(entry: Entry, work: (worker: WorkerHandle) => Promise<Value>): Promise<Value | null> {
    const failures = this.failures.get(entry.plan) ?? 0;
    if (failures >= ERROR_BUDGET.perBuild && !this.proven.has(entry.plan)) {
      return this.fail(entry, 'failed', 'Not tried: the kernel had crashed or hung at every size so far.');
    }
    try {
      const value = await work(await this.ready());
      if (entry.reason === null) this.proven.add(entry.plan);
      return value;
    } catch (error) {
      if (this.signal.aborted) return null;
      if (error instanceof DeviceError || error instanceof InputError) throw error;
      const hung = error instanceof HangError;
      if (hung) this.hung.add(entry);
      if (!isRefusal(error)) await this.countFailure(entry, hung ? ERROR_BUDGET.hang : ERROR_BUDGET.crash);
      return this.fail(entry, 'failed', hung ? `The kernel did not end. ${messageOf(error)}` : messageOf(error));
    }
  }

  /** Asks a question whose failure is no configuration's fault. It gives null then, and replaces the worker. */
  async ask<Value>(work: (worker: WorkerHandle) => Promise<Value>): Promise<Value | null> {
    try {
      return await work(await this.ready());
    } catch (error) {
      if (error instanceof DeviceError || error instanceof InputError) throw error;
      await this.pool.retire();
      return null;
    }
  }

  /** Replaces a worker whose memory can no longer be trusted. */
  async countFailure({ plan }: Entry, failures = ERROR_BUDGET.crash): Promise<void> {
    this.failures.set(plan, (this.failures.get(plan) ?? 0) + failures);
    await this.pool.retire();
  }

  fail(entry: Configuration, fate: 'failed' | 'wrong-output', reason: string): null {
    Object.assign(entry, { fate, reason, medianNs: null });
    return null;
  }

  private async ready(): Promise<WorkerHandle> {
    const worker = await this.pool.ready();
    if (worker === this.loaded) return worker;
    const noRoom = await worker.call('loadKernel', this.plans, this.timeoutFactor).catch((error: unknown) => {
      throw this.signal.aborted ? error : new DeviceError(`Cannot make the kernel's arguments. ${messageOf(error)}`);
    });
    if (noRoom)
      throw refusal(
        (inWindow) =>
          `${noRoom.tooLarge} Give a smaller ${settingName(inWindow, 'global')}, or smaller sizes with ${settingName(inWindow, 'arg')}.`,
      );
    if (this.reference) await worker.call('adoptKernel', this.reference, this.timeoutFactor);
    return (this.loaded = worker);
  }
}
