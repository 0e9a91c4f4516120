// Finds the fastest configuration: trials, then heats that drop the losers, then a final on fresh samples.
import { median } from 'simple-statistics';
import { estimateMedian, isPrecise, medianInterval, MIN_ROUNDS } from '../stats/estimate';
import { randomStream } from './contents';
import { Explorer } from './explorer';
import type { Configuration, Workbench } from './workbench';

/** A "brief" burst is a few launches. The other two are as in any experiment, and "final" ones start a new figure. */
export type Pace = 'brief' | 'full' | 'final';

/** What runs the configurations. Where one cannot go on, the track sets its fate and reason. */
export interface Track {
  /** Launches it once, and tells whether its output is right. */
  admit(entry: Configuration): Promise<boolean>;
  /** Its samples, or null if it failed. */
  burst(entry: Configuration, pace: Pace): Promise<number[] | null>;
  /** By the standard of any experiment's cell. */
  standing(entry: Configuration): { hasTime: boolean; isPrecise: boolean };
  /** Comes while nothing is being timed. */
  report(phase: 'trying' | 'measuring' | 'confirming', share: number): Promise<void>;
  /** Whether to start nothing more: for "stopped" nothing at all, for "weary" no untried configuration. */
  mood(): 'willing' | 'weary' | 'stopped';
  elapsedNs(): number;
}

/** Up to this many configurations are all tried, whatever that takes. */
const ALL_TRIED = 96;
const MIN_TRIED = 40;
/** Beyond those, trials get this share of the time that measuring every configuration in full would take. */
const TRIAL_SHARE = 0.12;
/** How many times slower than the leader a configuration is dropped: after one brief burst, and after two. */
const FAR_BEHIND = 10;
const HOPELESS = 1.6;
const FINALISTS = 4;
/** The fewest that give an interval at the level which five rivals need. */
const MIN_FINAL_ROUNDS = 8;
const MAX_FINAL_ROUNDS = 40;
/** A final that is not yet precise may go on for this share of the time before it. */
const FINAL_SHARE = 0.2;

/** A low guess at what a configuration costs to measure in full: six bursts, each with its warm-ups. */
function fullCostNs(launchNs: number): number {
  return MIN_ROUNDS * Math.min(Math.max(6 * launchNs, 5e6), Math.max(2 * launchNs, 30e6));
}

/** Disturbances only ever add time, so of two rounds the faster is believed. */
function scoreOf(rounds: readonly number[][]): number {
  const medians = rounds.map((round) => median(round));
  return medians.length > 2 ? median(medians) : Math.min(...medians);
}

/** The baseline's time over the pick's. The pick is the luckiest of its `rivals`, so the interval is wider to match. */
function speedUpOf(
  baseline: number[][],
  pick: number[][],
  rivals: number,
): Omit<NonNullable<Workbench['best']>, 'variant' | 'baseline'> {
  const ratio = (a: number[], b: number[]): number => Math.max(median(a), 1) / Math.max(median(b), 1);
  const speedUp = ratio(baseline.flat(), pick.flat());
  const ratios = baseline.slice(0, pick.length).map((round, at) => ratio(round, pick[at] ?? []));
  const interval = medianInterval(ratios, 0.025 / Math.max(rivals, 1));
  return {
    speedUp,
    ciLow: interval && Math.min(interval[0], speedUp),
    ciHigh: interval && Math.max(interval[1], speedUp),
  };
}

/** It updates the entries' fates and figures as it goes. */
export class Contest {
  private rounds = new Map<Configuration, number[][]>();
  private readonly random = randomStream(1);

  /** `seeded` entries go first and reach the final. The first of them that can run is the baseline. */
  constructor(
    private readonly entries: readonly Configuration[],
    private readonly seeded: readonly Configuration[],
    private readonly track: Track,
  ) {}

  async run(exhaustive: boolean): Promise<Workbench['best']> {
    const startNs = this.track.elapsedNs();
    if (exhaustive) await this.measureAll();
    else await this.tryOut();
    const leaders = exhaustive ? this.ranking().slice(0, FINALISTS) : await this.heats();
    return this.final(leaders, (this.track.elapsedNs() - startNs) * FINAL_SHARE);
  }

  private get stopped(): boolean {
    return this.track.mood() === 'stopped';
  }

  private ranking(field: readonly Configuration[] = this.entries): Configuration[] {
    const scores = new Map([...this.rounds].map(([entry, rounds]) => [entry, scoreOf(rounds)]));
    return field.filter((entry) => scores.has(entry)).sort((a, b) => (scores.get(a) ?? 0) - (scores.get(b) ?? 0));
  }

  private score(entry: Configuration | undefined): number {
    return scoreOf((entry && this.rounds.get(entry)) ?? []);
  }

  private async turn(entry: Configuration, pace: Pace): Promise<void> {
    const samples = await this.track.burst(entry, pace);
    if (!samples) {
      if (!this.stopped) this.rounds.delete(entry);
      return;
    }
    const rounds = [...(this.rounds.get(entry) ?? []), samples];
    this.rounds.set(entry, rounds);
    entry.fate = pace === 'final' ? 'finalist' : 'measured';
    entry.medianNs = median(rounds.flat());
  }

  /** One turn each, in an order of its own, so that drift and heat hit all alike. */
  private async round(field: readonly Configuration[], pace: Pace, between?: () => Promise<void>): Promise<void> {
    const order = field.map((entry) => ({ entry, lot: this.random() })).sort((a, b) => a.lot - b.lot);
    for (const { entry } of order) {
      if (!this.stopped && entry.reason === null) await this.turn(entry, pace);
      await between?.();
    }
  }

  private async measureAll(): Promise<void> {
    const { track, entries } = this;
    const field: Configuration[] = [];
    for (const [at, entry] of entries.entries()) {
      if (entry.reason === null && track.mood() === 'willing' && (await track.admit(entry))) {
        field.push(entry);
        await this.turn(entry, 'full');
      }
      await track.report('trying', at / entries.length);
    }
    for (let round = 1; !this.stopped; round++) {
      const live = field.filter((entry) => entry.reason === null && track.standing(entry).hasTime);
      if (live.every((entry) => track.standing(entry).isPrecise)) return;
      await this.round(live, 'full', () => track.report('measuring', round / (round + MIN_ROUNDS)));
    }
  }

  private async tryOut(): Promise<void> {
    const { track, entries } = this;
    const open = entries.filter(({ reason }) => reason === null);
    const placed = open.filter((entry): entry is Configuration & { local: number[] } => entry.local !== null);
    const explorer = new Explorer<Configuration & { local: number[] }>(placed);
    const queue = [...new Set([...this.seeded, ...open.filter(({ local }) => !local)])];
    const startNs = track.elapsedNs();
    let [tried, fullNs] = [0, 0];
    for (let entry; track.mood() === 'willing' && (entry = queue.shift() ?? explorer.next());) {
      const beforeNs = track.elapsedNs();
      const admitted = entry.reason === null && (await track.admit(entry));
      fullNs += track.elapsedNs() - beforeNs;
      if (admitted) await this.turn(entry, 'brief');
      const ns = this.rounds.has(entry) ? this.score(entry) : null;
      fullNs += ns === null ? 0 : fullCostNs(ns);
      explorer.learn(entry as (typeof placed)[number], ns);

      const spent = (track.elapsedNs() - startNs) / ((TRIAL_SHARE * fullNs * open.length) / ++tried);
      const mayEnd = open.length > ALL_TRIED && queue.length === 0 && this.rounds.size >= FINALISTS;
      const done = Math.max(tried / open.length, mayEnd ? Math.min(spent, tried / MIN_TRIED) : 0);
      await track.report('trying', Math.min(done, 1));
      if (mayEnd && done >= 1) return;
    }
  }

  /** Halves the field every two rounds. */
  private async heats(): Promise<Configuration[]> {
    // The trials came one after another, so a slow spell may have hit some alone. Those with any hope go again.
    const tried = this.ranking();
    const farNs = FAR_BEHIND * this.score(tried[0]);
    const hopeful = tried.filter(
      (entry, at) => at < Math.max(tried.length / 2, MIN_TRIED) && this.score(entry) <= farNs,
    );
    if (tried.length > FINALISTS) await this.round(hopeful, 'brief', () => this.track.report('measuring', 0));

    const ranking = this.ranking();
    const limitNs = HOPELESS * this.score(ranking[0]);
    const most = Math.min(Math.max(this.entries.length / 12, 3 * FINALISTS), 6 * FINALISTS);
    let field = ranking.filter((entry, at) => at < FINALISTS || (at < most && this.score(entry) <= limitNs));
    for (let heat = 1; !this.stopped; heat++) {
      for (const entry of this.rounds.keys()) if (!field.includes(entry)) entry.fate = 'dropped';
      if (field.length <= FINALISTS) break;
      for (let round = 0; round < 2; round++) await this.round(field, 'brief');
      field = this.ranking(field).slice(0, Math.max(Math.ceil(field.length / 2), FINALISTS));
      await this.track.report('measuring', Math.min(heat / 3, 1));
    }
    return field;
  }

  private async final(leaders: readonly Configuration[], allowanceNs: number): Promise<Workbench['best']> {
    const { track } = this;
    const seeded = this.seeded.filter((entry) => this.rounds.has(entry));
    const first = seeded.length > 0 ? seeded : this.entries.filter((entry) => this.rounds.has(entry)).slice(0, 1);
    const field: Configuration[] = [];
    // A race need not show in one launch, so those that may be recommended are checked again.
    for (const entry of new Set([...first, ...leaders]))
      if (!this.stopped && (await track.admit(entry))) field.push(entry);

    this.rounds = new Map();
    const endNs = track.elapsedNs() + allowanceNs;
    const unsure = (): boolean => [...this.rounds.values()].some((rounds) => !isPrecise(estimateMedian(rounds)));
    for (let round = 0; round < MAX_FINAL_ROUNDS && !this.stopped; round++) {
      if (round >= MIN_FINAL_ROUNDS && !(unsure() && track.elapsedNs() < endNs)) break;
      await this.round(field, 'final');
      await track.report('confirming', Math.min(round / MIN_FINAL_ROUNDS, 1));
    }

    const finishers = field.filter((entry) => this.rounds.has(entry));
    const [baseline] = finishers;
    const [pick] = [...finishers].sort((a, b) => (a.medianNs ?? 0) - (b.medianNs ?? 0));
    if (!baseline || !pick || field.some((entry) => entry.reason === null && !finishers.includes(entry))) return null;
    const [baselineRounds = [], pickRounds = []] = [baseline, pick].map((entry) => this.rounds.get(entry));
    return {
      variant: pick.variant,
      baseline: baseline.variant,
      ...speedUpOf(baselineRounds, pickRounds, finishers.length - 1),
    };
  }
}
