// Checks and times a sweep's configurations on the worker, as the search asks for them.
import type { ExperimentInfo, Mark, Result, RunSettings } from '~/core/session/schema';
import type { Stage } from '~/engine/experiment/stage';
import { Cell, type CellKey } from '~/engine/sampler/cell';
import { effortFor, type Effort } from '~/engine/sampler/effort';
import type { StagesContext } from '~/features/run/measure/stages';
import { memoryBytes } from '../analysis/plan-arguments';
import type { Pace, SearchRunner } from '../analysis/search';
import { launchOf, type Entry } from './harness-client';
import type { Prepared } from './prepare';

export const KERNEL_EXPERIMENT: ExperimentInfo = {
  name: 'kernel',
  method: 2,
  summary: 'Your own kernel, at each local size and -D value',
  slow: true,
  variants: [],
};

export interface PreparedSweep extends Prepared {
  global: number[];
  globalGuessed: boolean;
}

/** Where each phase starts and ends in the progress bar. */
const PHASES = { trying: [0, 0.75], measuring: [0.75, 0.85], confirming: [0.85, 1] } as const;
const BRIEF_SLICE_NS = 1e6;
/** A burst of a slow kernel is three launches, and a first one may be given twice the time that the check took. */
const BURST_LAUNCHES = 6;
/** A poor local size may rightly be this many times slower than the first. */
const SLOWEST_RATIO = 10;
/** The reference workload is timed again once it is this old. */
const REFERENCE_AGE_NS = 50e6;

export class SweepRunner implements SearchRunner {
  /** The entries that gave each wrong output. */
  readonly outputGroups = new Map<string, Entry[]>();
  /** Whether some output differed from the first's, but only as rounding explains. */
  rounded = false;
  private readonly stage: Stage;
  readonly effort: Effort;
  private readonly cells = new Map<Entry, Cell>();
  private readonly confirmations = new Map<Entry, Cell>();
  /** How long each entry took to check, which is at least a launch. */
  private readonly checkNs = new Map<Entry, number>();
  private hostWork = { atNs: -Infinity, ns: 0 };
  /** What happened to the board before the confirmation, once that has begun. */
  private earlyMarks: Mark[] | null = null;
  private pausedNs = 0;

  constructor(
    readonly prepared: PreparedSweep,
    settings: RunSettings,
    private readonly context: StagesContext,
    private readonly onProgress: () => void,
  ) {
    const [plan] = prepared.plans;
    const conditions = { kernel: plan?.name ?? '', global: prepared.global.join('x') };
    this.stage = { kind: 'repeated', bytes: memoryBytes(plan?.args ?? []), conditions };
    this.effort = effortFor(this.stage, settings);
  }

  /** This leaves out the waits for the client, so that a slow link or window costs no trials and no rounds. */
  elapsedNs(): number {
    return this.context.journal.elapsedNs() - this.pausedNs;
  }

  state(): ReturnType<SearchRunner['state']> {
    return this.context.signal.aborted
      ? 'stopped'
      : this.prepared.harness.isOverErrorBudget
        ? 'over-error-budget'
        : 'running';
  }

  standing(entry: Entry): Cell {
    return this.cellOf(entry, this.cells);
  }

  async admit(entry: Entry): Promise<boolean> {
    const { harness, screening, first } = this.prepared;
    const check = await harness.attempt(entry, async (worker) => {
      if (!(await screening.passes(worker, entry))) return null;
      const startNs = this.elapsedNs();
      const plannedMs = (SLOWEST_RATIO * (first?.launchNs ?? 0)) / 1e6;
      const reply = await worker.call(
        'checkKernel',
        { ...launchOf(entry), wholeGuards: entry.globalChange !== undefined },
        harness.timeoutFactor,
        plannedMs,
      );
      this.checkNs.set(entry, this.elapsedNs() - startNs);
      return reply;
    });
    if (!check) return false;
    if (!check.fault) this.rounded ||= check.rounded;
    else if (entry.globalChange) screening.refuseGrid(entry, check.fault.reason.replace(/^It /, 'the kernel then '));
    else harness.fail(entry, check.fault.fate, check.fault.reason);
    const digest = !entry.globalChange && check.fault?.digest;
    if (digest) this.outputGroups.set(digest, [...(this.outputGroups.get(digest) ?? []), entry]);
    if (check.fault?.fate === 'failed') await harness.countFailure(entry);
    return !check.fault;
  }

  async burst(entry: Entry, pace: Pace): Promise<number[] | null> {
    const { harness } = this.prepared;
    const { pool, journal, boardLog, governorSwitch } = this.context;
    if (pace === 'confirming' && !this.earlyMarks) {
      this.earlyMarks = boardLog.marks(governorSwitch.current);
      boardLog.lookAway();
      boardLog.beginStage();
      boardLog.attend(governorSwitch.current, true);
    }
    const cell = this.cellOf(entry, pace === 'confirming' ? this.confirmations : this.cells);
    const brief = pace === 'brief';
    const { warmUps, sliceNs } = this.effort;
    const request = {
      ...launchOf(entry),
      brief,
      warmUps,
      sliceNs: brief ? BRIEF_SLICE_NS : sliceNs,
      runs: cell.runs,
    };
    return harness.attempt(entry, async (worker) => {
      if (journal.elapsedNs() - this.hostWork.atNs > REFERENCE_AGE_NS) {
        this.hostWork = { ns: await worker.call('reference', null), atNs: journal.elapsedNs() };
      }
      const startNs = journal.elapsedNs();
      const burst = await worker.call(
        'timeKernel',
        request,
        harness.timeoutFactor,
        (BURST_LAUNCHES * (this.checkNs.get(entry) ?? 0)) / 1e6,
      );
      const endNs = journal.elapsedNs();
      const round = [this.cells, this.confirmations].reduce(
        (sum, cells) => sum + (cells.get(entry)?.bursts.length ?? 0),
        0,
      );
      const place = { round, worker: pool.number, startNs, endNs, referenceNs: this.hostWork.ns };
      journal.addBurst(cell.key, place, burst);
      cell.add(burst, place, burst.setUpNs);
      return burst.samples.compute ?? null;
    });
  }

  async report(phase: keyof typeof PHASES, share: number): Promise<void> {
    const { journal, governorSwitch } = this.context;
    if (!journal.updateIsDue) return;
    const [from, to] = PHASES[phase];
    await governorSwitch.enter(governorSwitch.current);
    this.onProgress();
    const beforeNs = journal.elapsedNs();
    await journal.update({
      fraction: from + share * (to - from),
      activity: phase,
      label: `${phase} ${this.stage.conditions?.kernel}`,
    });
    this.pausedNs += journal.elapsedNs() - beforeNs;
  }

  keyOf({ variant }: Entry): CellKey {
    const governor = this.context.governorSwitch.current;
    return { experiment: KERNEL_EXPERIMENT.name, variant, bytes: this.stage.bytes, local: '', governor };
  }

  /** A finalist's figures come from the confirmation alone. */
  resultsOf(entry: Entry): Result[] {
    const isFinalist = entry.fate === 'finalist';
    const cell = (isFinalist ? this.confirmations : this.cells).get(entry);
    if (!cell || entry.medianNs === null) return [];
    const marks = (!isFinalist && this.earlyMarks) || this.context.boardLog.marks(cell.key.governor);
    return cell.outcome(marks, { usable: true, reason: '' }).results;
  }

  private cellOf(entry: Entry, cells: Map<Entry, Cell>): Cell {
    const cell = cells.get(entry) ?? new Cell(this.keyOf(entry), this.stage, this.effort);
    cells.set(entry, cell);
    return cell;
  }
}
