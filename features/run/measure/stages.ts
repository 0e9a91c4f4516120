import type { GovernorMode, Result, TimestampVerdict } from '~/core/session/schema';
import { timestampVerdict } from '~/core/timestamps';
import type { GovernorSwitch } from './governor-switch';
import type { BoardLog } from './board-log';
import type { Cell } from '~/engine/sampler/cell';
import { compareGovernors, energyOf, type Meter } from './comparison';
import { timeoutFactorFor, type WorkerPool } from '~/engine/sampler/worker-pool';
import { decisionsOf } from './decisions';
import { expectedNs } from '~/engine/sampler/effort';
import type { Journal } from '~/engine/sampler/journal';
import type { PlannedStage } from './plan';
import type { Probe } from '~/engine/sampler/timestamp-probe';
import { sampleStage } from '~/engine/sampler/sample-stage';

/** Each hang costs its whole time limit, so a variant gets only so many. */
const MAX_HANGS = 2;

export interface StagesContext {
  pool: WorkerPool;
  journal: Journal;
  boardLog: BoardLog;
  governorSwitch: GovernorSwitch;
  /** Null where the board's power cannot be read. */
  meter: Meter | null;
  /** Whether the run compares governors. */
  comparing: boolean;
  probe: Probe;
  signal: AbortSignal;
}

function shareDone({ cells, stage, effort }: PlannedStage): number {
  const share = (cell: Cell): number => (cell.hasTime ? Math.min(cell.spentNs / expectedNs(stage, effort), 0.95) : 1);
  return cells.reduce((sum, cell) => sum + share(cell), 0) / cells.length;
}

/** An episode's figures tell of its rounds together, so they wait for the last. */
function provisionalOf({ cells, stage }: PlannedStage, stampsAreUsable: boolean): Result[] {
  if ('lengthNs' in stage) return [];
  return cells.flatMap((cell) => cell.outcome([], { usable: stampsAreUsable, reason: '' }).results);
}

/** A variant's local sizes are skipped for one reason, and a comparison's sides run one kernel. */
function distinct<Entry>(entries: Entry[]): Entry[] {
  return [...new Map(entries.map((entry) => [JSON.stringify(entry), entry])).values()];
}

/** Measures each stage in turn and streams its cells, also those of a stage that is cut short. */
export async function runStages(plan: readonly PlannedStage[], context: StagesContext): Promise<void> {
  const { pool, journal, boardLog, governorSwitch, meter, comparing, probe, signal } = context;
  const totalWeight = plan.reduce((sum, { weight }) => sum + weight, 0) || 1;
  const decisions = decisionsOf(plan, comparing);
  const hangs = new Map<string, number>();
  const hangKey = ({ key }: Cell): string => `${key.experiment} ${key.variant}`;
  let doneWeight = 0;
  let timestamps: TimestampVerdict = probe.verdict;

  const report = ({ cells, stage }: PlannedStage): void => {
    if (journal.stamps.length > timestamps.checked) {
      const overall = timestampVerdict(journal.stamps);
      // Stamps that failed the probe have gone unused, however well they behave later.
      if (probe.use === 'trust' || overall.verdict === 'invalid') timestamps = overall;
      journal.tell({ type: 'timestamps', timestamps });
    }
    const stamps =
      probe.use === 'trust'
        ? { usable: timestamps.verdict !== 'invalid', reason: timestamps.reason }
        : { usable: false, reason: probe.verdict.reason };
    const measured = cells.map((cell) => ({ cell, outcome: cell.outcome(boardLog.marks(cell.key.governor), stamps) }));
    const sound = measured.filter(({ outcome }) => outcome.skipped.length === 0);
    journal.tell({
      type: 'cells',
      results: measured.flatMap(({ outcome }) => outcome.results),
      skipped: distinct(measured.flatMap(({ outcome }) => outcome.skipped)),
      kernels: distinct(measured.flatMap(({ cell, outcome }) => (outcome.results.length > 0 && cell.kernel) || [])),
      comparisons: compareGovernors(measured),
      energy: stage.kind === 'paced' && meter ? sound.flatMap(({ cell }) => energyOf(cell, meter)) : [],
      elapsedNs: journal.elapsedNs(),
    });
  };

  const skipHanging = (cells: readonly Cell[]): void => {
    for (const cell of cells) {
      if (cell.hasTime && cell.bursts.length === 0 && (hangs.get(hangKey(cell)) ?? 0) >= MAX_HANGS) {
        cell.skip('failed', `Not tried: the driver has already hung ${MAX_HANGS} times in this variant.`);
      }
    }
  };

  const enter = async (mode: GovernorMode | undefined): Promise<void> => {
    if (mode !== governorSwitch.current) boardLog.lookAway();
    await governorSwitch.enter(mode);
    boardLog.attend(mode, !comparing || mode === 'present');
  };

  for (const planned of plan) {
    const { label, stage, effort, cells, weight } = planned;
    const update = (share: number): Promise<void> => {
      journal.sendRows();
      return journal.update({
        label,
        activity: planned.experiment,
        fraction: (doneWeight + weight * share) / totalWeight,
        elapsedNs: journal.elapsedNs(),
        provisional: provisionalOf(planned, probe.use === 'trust' && timestamps.verdict !== 'invalid'),
      });
    };
    if (stage.fresh) await pool.retire();
    await update(0);
    if (signal.aborted) return;

    skipHanging(cells);
    boardLog.beginStage(stage.kind === 'episode' ? stage.readEveryMs : undefined);
    try {
      await sampleStage(cells, effort, {
        pool,
        journal,
        signal,
        enter,
        undecided: decisions.get(planned),
        betweenRounds: async () => (journal.updateIsDue ? update(shareDone(planned)) : undefined),
        onHang(cell) {
          hangs.set(hangKey(cell), (hangs.get(hangKey(cell)) ?? 0) + 1);
          skipHanging(cells);
        },
      });
    } finally {
      boardLog.lookAway();
      report(planned);
    }
    for (const warning of await governorSwitch.review()) journal.tell({ type: 'warning', warning });
    await pool.clear(timeoutFactorFor(stage.bytes));
    doneWeight += weight;
  }
}
