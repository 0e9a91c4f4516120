// Samples the cells of one stage of an experiment.
import { sum } from 'simple-statistics';
import type { GovernorMode } from '~/core/session/schema';
import { MIN_ROUNDS } from '~/core/stats/estimate';
import { ROUNDS_GROWTH } from '~/core/stats/looks';
import { balancedOrder, Sampler, untilDecided } from '~/core/stats/sampler';
import type { Cell } from './cell';
import type { Effort } from './effort';
import type { Journal } from './journal';
import { takeBurst } from './take-burst';
import { timeoutFactorFor, type WorkerPool } from './worker-pool';

/** Gives the cells of a stage whose comparison cannot be told yet. */
export type Undecided = () => Cell[];

export interface StageContext {
  pool: Pick<WorkerPool, 'ready' | 'retire' | 'number'>;
  journal: Pick<Journal, 'addBurst' | 'elapsedNs'>;
  signal: AbortSignal;
  /** Puts the board under a cell's governors. */
  enter(governor: GovernorMode | undefined): Promise<void>;
  /** Comes after each round, while nothing is being timed. */
  betweenRounds(): Promise<void>;
  onHang(cell: Cell): void;
  undecided?: Undecided | undefined;
}

/** A burst of a planned length may go on this much longer, as `dvfs` does while the clock still rises. */
const OVERRUN_MS = 3000;

/** A cell that fails is voided, and the others go on in a new worker. */
function stageSampler({ warmUps, sliceNs }: Effort, context: StageContext): Sampler<Cell> {
  const { pool, journal, signal } = context;
  /** This round's time for the reference workload, under each side's governors. */
  const references = new Map<GovernorMode | undefined, number>();
  return new Sampler({
    order: (cells, round) => balancedOrder(cells, round, ({ key }) => key.governor),
    isStopped: () => signal.aborted,
    async take(cell, round) {
      const { key, stage } = cell;
      const place = { round, worker: 0, startNs: 0, endNs: 0, referenceNs: 0 };
      const burst = await takeBurst(pool, signal, async (worker) => {
        await context.enter(key.governor);
        place.referenceNs = references.get(key.governor) ?? (await worker.call('reference', null));
        references.set(key.governor, place.referenceNs);
        const request = { experiment: key.experiment, variant: key.variant, stage, runs: cell.runs, warmUps, sliceNs };
        const plannedMs = 'lengthNs' in stage ? stage.lengthNs / 1e6 + OVERRUN_MS : 0;
        place.worker = pool.number;
        place.startNs = journal.elapsedNs();
        const reply = await worker.call('burst', request, timeoutFactorFor(stage.bytes), plannedMs);
        place.endNs = journal.elapsedNs();
        return reply;
      });
      if (!burst) return false;
      if ('reason' in burst) {
        cell.skip(burst.kind, burst.reason);
        return burst.hung ? context.onHang(cell) : undefined;
      }
      // Setting up is free once. A cell that must do it again for lack of memory pays.
      const isSetUpFree = cell.bursts.length === 0 || stage.kind !== 'repeated';
      cell.add(burst, place, isSetUpFree ? burst.setUpNs : 0);
      if (stage.kind === 'episode') Object.assign(stage.shared, burst.shared);
      journal.addBurst(key, place, burst);
    },
    afterRound() {
      references.clear();
      return context.betweenRounds();
    },
  });
}

/** Samples until every cell is precise or out of time. Then the cells of an undecided comparison get further rounds. */
export async function sampleStage(cells: readonly Cell[], effort: Effort, context: StageContext): Promise<void> {
  const { journal, signal, undecided = () => [] } = context;
  const sampler = stageSampler(effort, context);
  await sampler.untilPrecise(cells, { hasTime: (cell) => cell.hasTime, isPrecise: (cell) => effort.stopsWhenPrecise && cell.isPrecise });

  const untilNs = journal.elapsedNs() + effort.furtherNs;
  await untilDecided({
    undecided,
    isStopped: () => signal.aborted,
    async measureLonger(open) {
      const hasTimeFor = (rounds: number): boolean =>
        journal.elapsedNs() + rounds * sum(open.map(({ spentNs, bursts }) => spentNs / bursts.length)) <= untilNs;
      const fewestRounds = (): number => Math.min(...open.map(({ bursts }) => bursts.length));
      let fewest = fewestRounds();
      // A look is worth its chance of a false verdict only with an interval, and half as many rounds again.
      if (!hasTimeFor(Math.max(fewest / 2, MIN_ROUNDS - fewest))) return false;
      for (const cell of open) cell.looks++;
      const wanted = Math.max(ROUNDS_GROWTH * fewest, MIN_ROUNDS);
      const next = (): readonly Cell[] => {
        fewest = fewestRounds();
        return fewest < wanted && hasTimeFor(1) && !open.some(({ isVoid }) => isVoid) ? open : [];
      };
      // A cell that ran out of time first catches up, so that the rounds of a pair stay side by side.
      await sampler.repeat(next, ({ bursts }) => bursts.length === fewest);
      return true;
    },
  });
}
