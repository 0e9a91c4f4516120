// Finds the fastest configuration: a brief trial of each, a race that drops the losers, and a confirmation on fresh samples.
import { median } from 'simple-statistics';
import { estimateMedian, isPrecise, MIN_ROUNDS } from '~/core/stats/estimate';
import { Sampler, shuffledOrder, untilDecided } from '~/core/stats/sampler';
import { randomStream } from './contents';
import { Explorer } from './explorer';
import { compareFinalists, FIRST_LOOK, LATER_LOOK, speedUpOf } from './speed-up';
import type { Best, Configuration } from '~/core/session/workbench';

/** A "brief" burst is a few launches. The other two are as in any experiment, and "confirming" ones start a new figure. */
export type Pace = 'brief' | 'full' | 'confirming';

/** What runs the configurations. Where one cannot go on, the runner sets its fate and reason. */
export interface SearchRunner {
  /** Launches it once, and tells whether its output is right. */
  admit(entry: Configuration): Promise<boolean>;
  /** Gives its samples, or null if it failed. */
  burst(entry: Configuration, pace: Pace): Promise<number[] | null>;
  /** Judges it as any experiment's cell is judged. */
  standing(entry: Configuration): { hasTime: boolean; isPrecise: boolean };
  /** Comes while nothing is being timed. */
  report(phase: 'trying' | 'measuring' | 'confirming', share: number): Promise<void>;
  /** Whether to start nothing more: for "stopped" nothing at all, for "over-error-budget" no untried configuration. */
  state(): 'running' | 'over-error-budget' | 'stopped';
  elapsedNs(): number;
}

/** Up to this many configurations are all tried, whatever that takes. */
const ALL_TRIED = 96;
const MIN_TRIED = 40;
/** Beyond those, trials get this share of the time that measuring every configuration in full would take. */
const TRIAL_SHARE = 0.12;
/** How many times slower than the leader a configuration is dropped: after one brief burst, and after two. */
const FAR_BEHIND = 10;
const BEHIND = 1.6;
const FINALISTS = 4;
/** The fewest rounds that give an interval at the level which five comparisons need. */
const MIN_CONFIRMING_ROUNDS = 8;
const MAX_CONFIRMING_ROUNDS = 40;
/** A confirmation that is not yet precise may go on for this share of the time before it. */
const CONFIRMING_SHARE = 0.2;

/** A confirmation that cannot tell goes on to so many rounds, for as long again as the sweep has taken, or else `leastNs`. */
interface Look {
  rounds: number;
  leastNs: number;
}

/** A sweep of a few sizes is soon over, which is no reason to give up. An exhaustive one is what the user tries next. */
const LATER_LOOKS: Record<'usual' | 'exhaustive', Look[]> = {
  usual: [
    { rounds: 32, leastNs: 5e9 },
    { rounds: 96, leastNs: 0 },
  ],
  exhaustive: [
    { rounds: 96, leastNs: 30e9 },
    { rounds: 384, leastNs: 30e9 },
  ],
};

/** Gives how many times the rounds and the time a sweep may take. Four times as many rounds halve an interval. */
export function longerBy(longer = 0): number {
  return 4 ** longer;
}

/** A low guess at what a configuration costs to measure in full: six bursts, each with its warm-ups. */
function fullCostNs(launchNs: number): number {
  return MIN_ROUNDS * Math.min(Math.max(6 * launchNs, 5e6), Math.max(2 * launchNs, 30e6));
}

/** Disturbances only ever add time, so of two rounds the faster is believed. */
function scoreOf(rounds: readonly number[][]): number {
  const medians = rounds.map((round) => median(round));
  return medians.length > 2 ? median(medians) : Math.min(...medians);
}

/** It updates the entries' fates and figures as it goes. */
export class Search {
  private rounds = new Map<Configuration, number[][]>();
  private readonly random = randomStream(1);

  /** `seeded` entries go first and reach the confirmation. The first of them that can run is the baseline. */
  constructor(
    private readonly entries: readonly Configuration[],
    private readonly seeded: readonly Configuration[],
    private readonly runner: SearchRunner,
  ) {}

  async run(exhaustive: boolean, longer = 0): Promise<Best | null> {
    const startNs = this.runner.elapsedNs();
    if (exhaustive) await this.measureAll();
    else await this.tryOut();
    const leaders = exhaustive ? this.ranking().slice(0, FINALISTS) : await this.race();
    const field = await this.confirm(
      leaders,
      (this.runner.elapsedNs() - startNs) * CONFIRMING_SHARE,
      MIN_CONFIRMING_ROUNDS * longerBy(longer),
    );
    const times = longerBy(longer - 1);
    const looks =
      longer > 0
        ? LATER_LOOKS.exhaustive.map(({ rounds, leastNs }) => ({ rounds: rounds * times, leastNs: leastNs * times }))
        : LATER_LOOKS[exhaustive ? 'exhaustive' : 'usual'];
    return this.decide(field, looks, this.runner.elapsedNs() - startNs);
  }

  private get stopped(): boolean {
    return this.runner.state() === 'stopped';
  }

  private ranking(field: readonly Configuration[] = this.entries): Configuration[] {
    const scores = new Map([...this.rounds].map(([entry, rounds]) => [entry, scoreOf(rounds)]));
    return field.filter((entry) => scores.has(entry)).sort((a, b) => (scores.get(a) ?? 0) - (scores.get(b) ?? 0));
  }

  private score(entry: Configuration | undefined): number {
    return scoreOf((entry && this.rounds.get(entry)) ?? []);
  }

  private async turn(entry: Configuration, pace: Pace): Promise<void> {
    const samples = await this.runner.burst(entry, pace);
    if (!samples) {
      if (!this.stopped) this.rounds.delete(entry);
      return;
    }
    const rounds = [...(this.rounds.get(entry) ?? []), samples];
    this.rounds.set(entry, rounds);
    entry.fate = pace === 'confirming' ? 'finalist' : 'measured';
    entry.medianNs = median(rounds.flat());
  }

  private sampler(
    pace: Pace,
    after: { turn?(round: number): Promise<void>; round?(round: number): Promise<void> } = {},
  ): Sampler<Configuration> {
    return new Sampler({
      order: (field) => shuffledOrder(field, this.random),
      isStopped: () => this.stopped,
      take: async (entry, round) => {
        if (entry.reason === null) await this.turn(entry, pace);
        await after.turn?.(round);
      },
      afterRound: after.round,
    });
  }

  private async measureAll(): Promise<void> {
    const { runner, entries } = this;
    const field: Configuration[] = [];
    for (const [at, entry] of entries.entries()) {
      if (entry.reason === null && runner.state() === 'running' && (await runner.admit(entry))) {
        field.push(entry);
        await this.turn(entry, 'full');
      }
      await runner.report('trying', at / entries.length);
    }
    const turn = (round: number): Promise<void> => runner.report('measuring', (round + 1) / (round + 1 + MIN_ROUNDS));
    await this.sampler('full', { turn }).untilPrecise(field, {
      hasTime: (entry) => entry.reason === null && runner.standing(entry).hasTime,
      isPrecise: (entry) => runner.standing(entry).isPrecise,
    });
  }

  private async tryOut(): Promise<void> {
    const { runner, entries } = this;
    const open = entries.filter(({ reason }) => reason === null);
    const placed = open.filter((entry): entry is Configuration & { local: number[] } => entry.local !== null);
    const explorer = new Explorer<Configuration & { local: number[] }>(placed);
    const queue = [...new Set([...this.seeded, ...open.filter(({ local }) => !local)])];
    const startNs = runner.elapsedNs();
    let [tried, fullNs] = [0, 0];
    for (let entry; runner.state() === 'running' && (entry = queue.shift() ?? explorer.next());) {
      // One that another's fault has ruled out costs nothing, and must not use up the trials.
      if (entry.reason !== null) {
        explorer.learn(entry as (typeof placed)[number], null);
        continue;
      }
      const beforeNs = runner.elapsedNs();
      const admitted = await runner.admit(entry);
      fullNs += runner.elapsedNs() - beforeNs;
      if (admitted) await this.turn(entry, 'brief');
      const ns = this.rounds.has(entry) ? this.score(entry) : null;
      fullNs += ns === null ? 0 : fullCostNs(ns);
      explorer.learn(entry as (typeof placed)[number], ns);

      const spent = (runner.elapsedNs() - startNs) / ((TRIAL_SHARE * fullNs * open.length) / ++tried);
      const mayEnd = open.length > ALL_TRIED && queue.length === 0 && this.rounds.size >= FINALISTS;
      const done = Math.max(tried / open.length, mayEnd ? Math.min(spent, tried / MIN_TRIED) : 0);
      await runner.report('trying', Math.min(done, 1));
      if (mayEnd && done >= 1) return;
    }
  }

  /** Gives the leaders. */
  private async race(): Promise<readonly Configuration[]> {
    // The trials came one after another, so a slow spell may have hit some alone. Those with any hope go again.
    const tried = this.ranking();
    const farNs = FAR_BEHIND * this.score(tried[0]);
    const hopeful = tried.filter(
      (entry, at) => at < Math.max(tried.length / 2, MIN_TRIED) && this.score(entry) <= farNs,
    );
    const turn = (): Promise<void> => this.runner.report('measuring', 0);
    if (tried.length > FINALISTS) await this.sampler('brief', { turn }).round(hopeful);

    const ranking = this.ranking();
    const limitNs = BEHIND * this.score(ranking[0]);
    const most = Math.min(Math.max(this.entries.length / 12, 3 * FINALISTS), 6 * FINALISTS);
    const starters = ranking.filter((entry, at) => at < FINALISTS || (at < most && this.score(entry) <= limitNs));
    return this.sampler('brief').race(starters, {
      survivors: FINALISTS,
      rank: (field) => this.ranking(field),
      onField: (field, cuts) => {
        for (const entry of this.rounds.keys()) if (!field.includes(entry)) entry.fate = 'dropped';
        return this.runner.report('measuring', Math.min(cuts / 3, 1));
      },
    });
  }

  /** Gives the finalists, with the baseline first. */
  private async confirm(
    leaders: readonly Configuration[],
    allowanceNs: number,
    leastRounds: number,
  ): Promise<Configuration[]> {
    const { runner } = this;
    const seeded = this.seeded.filter((entry) => this.rounds.has(entry));
    const first = seeded.length > 0 ? seeded : this.entries.filter((entry) => this.rounds.has(entry)).slice(0, 1);
    const field: Configuration[] = [];
    // A data race need not show in one launch, so those that may be recommended are checked again.
    for (const entry of new Set([...first, ...leaders]))
      if (!this.stopped && (await runner.admit(entry))) field.push(entry);

    this.rounds = new Map();
    const endNs = runner.elapsedNs() + allowanceNs;
    const unsure = (): boolean => [...this.rounds.values()].some((rounds) => !isPrecise(estimateMedian(rounds)));
    const sampler = this.sampler('confirming', {
      round: (round) => runner.report('confirming', Math.min(round / leastRounds, 1)),
    });
    const wantsRound = (rounds: number): boolean =>
      rounds < leastRounds || (rounds < MAX_CONFIRMING_ROUNDS && unsure() && runner.elapsedNs() < endNs);
    await sampler.repeat(() => (wantsRound(sampler.rounds) ? field : []));
    return field;
  }

  private compare(field: readonly Configuration[], tailShare: number): Best | null {
    const running = field.filter(({ reason }) => reason === null);
    if (!running.every((entry) => this.rounds.has(entry))) return null;
    const finalists = running.map((entry) => ({ variant: entry.variant, rounds: this.rounds.get(entry) ?? [] }));
    return compareFinalists(finalists, tailShare);
  }

  /** Where the verdict hangs on a wide interval, the baseline and all that may yet beat it are measured longer. */
  private async decide(field: readonly Configuration[], looks: Look[], allowanceNs: number): Promise<Best | null> {
    const { runner } = this;
    const startNs = runner.elapsedNs();
    let best = this.compare(field, FIRST_LOOK);
    await untilDecided({
      undecided: () => (best?.verdict === 'cannot tell' ? field : []),
      isStopped: () => this.stopped,
      measureLonger: async (_, look) => {
        const { rounds: wanted, leastNs } = looks[look - 2] as Look;
        const hasTime = (): boolean => runner.elapsedNs() - startNs < Math.max(allowanceNs, leastNs);
        const baseline =
          this.rounds.get(field.find(({ variant }) => variant === best?.baseline) as Configuration) ?? [];
        if (!hasTime()) return false;
        if (baseline.length >= wanted) return true;
        const hopeful = field.filter((entry) => {
          const rounds = this.rounds.get(entry) ?? [];
          // Rounds are paired by their number, so one that has sat some out stays out.
          if (rounds.length !== baseline.length) return false;
          return (speedUpOf(baseline, rounds, LATER_LOOK / field.length).ciHigh ?? 1) >= 1;
        });
        const sampler = this.sampler('confirming', { round: () => runner.report('confirming', 1) });
        await sampler.repeat(() => (baseline.length + sampler.rounds < wanted && hasTime() ? hopeful : []));
        const later = this.compare(field, LATER_LOOK);
        // Too few more rounds give no interval at the stricter level, and then they decide nothing.
        best =
          later?.atMost === null ? { ...(this.compare(field, FIRST_LOOK) ?? later), verdict: 'cannot tell' } : later;
        return true;
      },
    });
    return best;
  }
}
