// Keeps a configuration from being launched whole if it would overrun local memory or a buffer, or outlast the driver's limit.
import type { Device } from '~/core/device';
import { itemsIn } from '../analysis/check';
import { contains } from '../analysis/local-sizes';
import type { WorkerHandle } from '~/engine/supervisor/worker-handle';
import { jobLimitNs } from '~/engine/worker/job-limit';
import type { Bounds } from './checked-kernel';
import { launchOf, type Entry, type HarnessClient } from './harness-client';
import type { KernelPlan } from './user-kernel';

/** These calls may build the kernel anew before they launch it. */
const TIMEOUT_FACTOR = 3;

export class Screening {
  /** Whether some build has local memory, and no checked build to watch it with. */
  missedLocalMemory = false;
  /** The local size that the driver chose for each plan, where that is known. */
  readonly choices = new Map<number, number[]>();
  /** The entries that it has kept from being launched. */
  readonly refused = new Set<Entry>();
  /** What the first configuration reached outside its buffers. Another global size must not reach further. */
  usual: Pick<Bounds, 'overruns' | 'underrun' | 'wild'> = { overruns: [], underrun: [], wild: [] };
  private readonly fitting = new Set<Entry>();
  private readonly quick = new Set<Entry>();

  constructor(
    private readonly harness: HarnessClient,
    private readonly entries: readonly Entry[],
    private readonly device: Device,
  ) {}

  /** Whether it passes every test. Like each of them, it fails an entry that does not. */
  async passes(worker: WorkerHandle, entry: Entry): Promise<boolean> {
    if (!this.fitting.has(entry)) {
      if (entry.globalChange) await this.checkOtherGrid(worker, entry);
      else await this.checkBounds(worker, entry, entry.local === null);
    }
    return entry.reason === null && this.endsInTime(worker, entry);
  }

  /** Gives what the checked build found, if it ran. Without `whole`, only one group does, for local memory. */
  async checkBounds(worker: WorkerHandle, entry: Entry, whole: boolean): Promise<Bounds | null> {
    const { plan, local } = entry;
    const { hints, args, limits } = this.planOf(entry);
    const hasLocalMemory = hints.hasLocalArrays || args.some(({ kind }) => kind === 'local');
    this.fitting.add(entry);
    if (!whole && !hasLocalMemory) return null;
    const bounds = await worker.call(
      'checkBounds',
      { ...launchOf(entry), whole },
      TIMEOUT_FACTOR * this.harness.timeoutFactor,
    );
    if (bounds === 'too-large' && hasLocalMemory && !limits.required) {
      this.refuse(entry, 'Its use of local memory cannot be checked in groups this large.');
      return null;
    }
    if (typeof bounds === 'string') {
      this.missedLocalMemory ||= hasLocalMemory;
      return null;
    }
    if (!local && bounds.ranWith) this.choices.set(plan, bounds.ranWith);
    if (bounds.overrunLocal) this.refuseOverrun(entry, bounds.overrunLocal);
    return bounds;
  }

  async endsInTime(worker: WorkerHandle, entry: Entry): Promise<boolean> {
    if (jobLimitNs(this.device) === Infinity || this.quick.has(entry)) return true;
    const reason = await worker.call('forecastKernel', launchOf(entry), TIMEOUT_FACTOR * this.harness.timeoutFactor);
    if (reason === null) this.quick.add(entry);
    else this.refuse(entry, `It was launched only on part of the grid. ${reason}`);
    return reason === null;
  }

  /**
   * The squarest of the largest groups that the first build's local arrays hold, unless they hold any. A smaller
   * group may leave part of them unwritten, so this is the size to check the others against.
   */
  async fullestGroup(): Promise<Entry | undefined> {
    const fits = async (entry: Entry): Promise<boolean> => {
      if (!this.fitting.has(entry))
        await this.harness.attempt(entry, (worker) => this.checkBounds(worker, entry, false));
      return entry.reason === null;
    };
    const sized = this.entries
      .flatMap((entry) =>
        entry.plan === 0 && entry.local && !entry.reason && !entry.globalChange ? [{ entry, local: entry.local }] : [],
      )
      .sort((a, b) => Math.max(...a.local) - Math.max(...b.local) || itemsIn(b.local) - itemsIn(a.local));
    const [largest] = [...sized].sort((a, b) => itemsIn(b.local) - itemsIn(a.local));
    if (!largest || (await fits(largest.entry))) return undefined;
    let fullest: typeof largest | undefined;
    for (const each of sized) {
      if (each.entry.reason !== null || !contains(each.local, fullest?.local ?? []) || this.harness.isOverErrorBudget)
        continue;
      if (await fits(each.entry)) fullest = each;
    }
    return fullest?.entry;
  }

  /** Fails an entry whose global size does not work, and with it the others of its kind that the user did not name. */
  refuseGrid(entry: Entry, fault: string): void {
    const { global } = this.planOf(entry);
    const reason =
      entry.globalChange === 'rounded'
        ? `It does not divide the global size, ${global.join('x')}. Rounding that up is not safe: ${fault}`
        : `The global size cannot change: ${fault}`;
    const isAlike = ({ isInvented, plan, globalChange, fate }: Entry): boolean =>
      Boolean(isInvented) && plan === entry.plan && globalChange === entry.globalChange && fate === 'untried';
    for (const each of [entry, ...this.entries.filter(isAlike)]) this.refuse(each, reason);
  }

  /** More work-items may reach further, so the checked build runs them all. Fewer only take longer strides. */
  private async checkOtherGrid(worker: WorkerHandle, entry: Entry): Promise<void> {
    const { global, args } = this.planOf(entry);
    if (this.harness.reference?.unchecked.length) return this.refuseGrid(entry, 'an output is not compared.');
    const grows = !contains(global, entry.global ?? []);
    const bounds = await this.checkBounds(worker, entry, grows);
    if (entry.reason !== null || !grows) return;
    if (!bounds) return this.refuse(entry, 'It needs a larger global size, and no checked build could be run on that.');
    const { usual } = this;
    const further = bounds.overruns.find(
      ({ index, neededBytes }) =>
        !usual.overruns.some((each) => each.index === index && each.neededBytes >= neededBytes),
    );
    const known = [...usual.underrun, ...usual.wild];
    const index = further?.index ?? [...bounds.underrun, ...bounds.wild].find((each) => !known.includes(each));
    if (index !== undefined) this.refuseGrid(entry, `the kernel then reaches outside ${args[index]?.name}.`);
  }

  private planOf({ plan }: Entry): KernelPlan {
    return this.harness.plans[plan] as KernelPlan;
  }

  private refuse(entry: Entry, reason: string): void {
    this.refused.add(entry);
    this.harness.fail(entry, 'failed', reason);
  }

  /** A larger group has the same local ids and more, so it is refused without a launch, unless the memory grows with it. */
  private refuseOverrun(entry: Entry, name: string): void {
    const argument = this.planOf(entry).args.find((each) => each.name === name);
    const remedy = argument?.guess ? ` Its size is a guess: give one, such as --arg ${name}=local:4096B.` : '';
    const grows = argument?.kind === 'local' && argument.perItem;
    const isLarger = ({ plan, local, fate }: Entry): boolean =>
      !grows && plan === entry.plan && fate === 'untried' && !!local && !!entry.local && contains(local, entry.local);
    for (const each of [entry, ...this.entries.filter((other) => isLarger(other) && !this.fitting.has(other))]) {
      this.refuse(each, `It overruns the local array ${name}.${remedy}`);
    }
  }
}
