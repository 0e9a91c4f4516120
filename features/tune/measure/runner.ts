// Checks and times a captured kernel's configurations, as the search asks for them.
import { sum } from 'simple-statistics';
import type { GroupLimits } from '~/core/device';
import type { CapturedFrame } from '~/core/session/captured';
import type { Configuration } from '~/core/session/workbench';
import { estimateMedian, isPrecise, MIN_ROUNDS } from '~/core/stats/estimate';
import { contains } from '~/features/kernel/analysis/local-sizes';
import type { Pace, SearchRunner } from '~/features/kernel/analysis/search';
import { isRefusal } from '~/features/replay/analysis/played';
import type { Player, Variant } from '~/features/replay/measure/player';
import { unboundedFit } from '../analysis/candidates';
import { resized, withLaunches, type Sizing } from '../analysis/changes';
import { guardedSource, outsideCondition, withKernel } from '../analysis/code';
import type { Launch } from '../analysis/steps';
import { launchesOf, timedLaunches, type Target } from '../analysis/targets';
import type { Build } from './builds';
import type { Fault, Inspector } from './inspector';

export type Change = (frame: CapturedFrame) => CapturedFrame;

export interface Entry extends Configuration {
  build: Build;
  /** Both are null for the launches as they were captured. */
  sizing: Sizing | null;
  limits: GroupLimits | null;
}

export interface Context {
  player: Player;
  base: { frame: CapturedFrame; variant: Variant };
  target: Target;
  inspector: Inspector;
  /** No untried configuration is started after the first time, and none is measured for longer after the second. */
  triesUntilMs: number;
  untilMs: number;
  /** Gives the time until which a timing of the whole frame that begins now may go on, while its saving is unclear. */
  confirmsUntilMs(): number;
  onProgress(phase: string, share: number): Promise<void>;
}

const SLICE_NS = { brief: 1e6, full: 5e6, confirming: 5e6 };
const MOST_FULL_ROUNDS = 30;
/** Each crash or hang costs a new worker, and every build again. */
const MOST_CRASHES = 4;
/** So many configurations besides the captured one are tried however slow the builds are. */
const LEAST_TRIES = 2;

/** Gives the function that puts a build and a sizing into a frame. */
export async function changeOf(
  { player, base, target }: Pick<Context, 'player' | 'base' | 'target'>,
  { build, sizing }: Pick<Entry, 'build' | 'sizing'>,
): Promise<Change> {
  const { name, source, code } = build;
  const { global, offset } = target.largest;
  const guarded =
    sizing?.fit === 'guarded' && code && guardedSource(code.tokens, name, outsideCondition(global, offset));
  const text = guarded || (!build.isCaptured && source?.text);
  const stored = text && (await player.add(new TextEncoder().encode(text)));
  const calls = new Set(launchesOf(target, base.frame).map(({ call }) => call));
  return (frame) => {
    const [built, kernel] = stored
      ? withKernel(frame, { name, code: stored, options: source?.options ?? '' })
      : [frame, target.object];
    return withLaunches(built, calls, (launch) =>
      sizing ? resized({ ...launch, kernel }, sizing) : [{ ...launch, kernel }],
    );
  };
}

export class CapturedRunner implements SearchRunner {
  /** These are each entry's samples, round by round. A finalist's are those of the confirmation. */
  readonly rounds = new Map<Entry, number[][]>();
  /** These entries have had their turn. */
  readonly tried = new Set<Entry>();
  rounded = false;
  varies = false;
  private readonly confirming = new Set<Entry>();
  private readonly frames = new Map<Entry, { frame: CapturedFrame; variant: Variant }>();
  /** The checked build has passed these global sizes, of kernels that know nothing of their groups. */
  private readonly covered: { build: Build; globals: number[][] }[] = [];
  private crashes = 0;
  private isConfirmed = false;

  constructor(private readonly context: Context) {}

  elapsedNs(): number {
    return performance.now() * 1e6;
  }

  state(): ReturnType<SearchRunner['state']> {
    const { player, triesUntilMs, untilMs } = this.context;
    if (player.isStopped || (this.isConfirmed && performance.now() > untilMs)) return 'stopped';
    const isLate = this.tried.size > LEAST_TRIES && performance.now() > triesUntilMs;
    return isLate || this.crashes >= MOST_CRASHES ? 'over-error-budget' : 'running';
  }

  standing(entry: Entry): ReturnType<SearchRunner['standing']> {
    const rounds = this.rounds.get(entry) ?? [];
    return {
      hasTime: rounds.length < MOST_FULL_ROUNDS,
      isPrecise: rounds.length >= MIN_ROUNDS && isPrecise(estimateMedian(rounds)),
    };
  }

  report(phase: string, share: number): Promise<void> {
    this.isConfirmed ||= phase === 'confirming' && share >= 1;
    return this.context.onProgress(phase, share);
  }

  async admit(entry: Entry): Promise<boolean> {
    const { target, base, player } = this.context;
    const isFirst = !this.tried.has(entry);
    this.tried.add(entry);
    if (!entry.sizing && entry.build.isCaptured) return true;
    let fault = await this.faultOf(entry, isFirst);
    const { sizing, limits, build } = entry;
    // The kernel's own test may be against another bound than the global size.
    const fit =
      fault &&
      sizing?.fit === 'rounded' &&
      limits &&
      unboundedFit({ target, frame: base.frame, code: build.code, limits });
    if (fit && !player.isStopped) {
      entry.sizing = { ...sizing, fit };
      this.frames.delete(entry);
      fault = await this.faultOf(entry, true);
    }
    if (fault) this.fail(entry, fault);
    return !fault;
  }

  async burst(entry: Entry, pace: Pace): Promise<number[] | null> {
    const { player, base, target } = this.context;
    const parts: number[][] = [];
    for (const { step, weight } of timedLaunches(target, base.frame)) {
      for (const timed of await this.timed(entry, step)) {
        const burst = await player.timeLaunch(timed.variant, timed.step, {
          sliceNs: SLICE_NS[pace],
          launch: timed.launch,
        });
        if (isRefusal(burst)) {
          this.crashes += Number(burst.refused === 'failed' || burst.refused === 'hung');
          return this.fail(entry, { fate: 'failed', reason: burst.reason });
        }
        parts.push(burst.launchNs.map((ns) => ns * weight));
      }
    }
    const runs = Math.min(...parts.map(({ length }) => length));
    const samples = Array.from({ length: runs }, (_, at) => Math.round(sum(parts.map((part) => part[at]!))));
    if (pace === 'confirming' && !this.confirming.has(entry)) this.rounds.delete(entry);
    if (pace === 'confirming') this.confirming.add(entry);
    this.rounds.set(entry, [...(this.rounds.get(entry) ?? []), samples]);
    return samples;
  }

  async frameOf(entry: Entry): Promise<Context['base']> {
    const { player, base } = this.context;
    if (!entry.sizing && entry.build.isCaptured) return base;
    if (!this.frames.has(entry)) {
      const frame = (await changeOf(this.context, entry))(base.frame);
      this.frames.set(entry, { frame, variant: player.variant(frame) });
    }
    return this.frames.get(entry)!;
  }

  /** Other sizes for the captured build need no frame of their own, so the data before the launch are kept. */
  private async timed(
    entry: Entry,
    step: number,
  ): Promise<{ variant: Variant; step: number; launch?: Partial<Launch> }[]> {
    const { base } = this.context;
    const captured = base.frame.steps[step] as Launch;
    if (entry.build.isCaptured && entry.sizing?.fit !== 'guarded') {
      return (entry.sizing ? resized(captured, entry.sizing) : [captured]).map(({ global, local, offset, args }) => ({
        ...{ variant: base.variant, step },
        launch: { global, local, offset, args },
      }));
    }
    const { frame, variant } = await this.frameOf(entry);
    return frame.steps.flatMap(({ kind, call }, at) =>
      kind === 'launch' && call === captured.call ? { variant, step: at } : [],
    );
  }

  /** The same work-items do the same work, whatever their groups, in a kernel that never asks about those. */
  private isSameWork({ build, sizing }: Entry): boolean {
    const { local, args } = this.context.target.largest;
    if (!build.isCaptured || sizing?.fit === 'rounded' || sizing?.fit === 'given') return false;
    if (build.code) return !build.code.hints.knowsLocalSize;
    // A kernel that lets the driver choose cannot depend on the size of its groups, but its local memory may limit them.
    return !local && this.context.target.row.localBytes === 0 && args.every(({ kind }) => kind !== 'local');
  }

  /** A data race need not show in one play, so the output is compared again for a finalist. */
  private async faultOf(entry: Entry, isFirst: boolean): Promise<Fault | null> {
    const { inspector } = this.context;
    const needsProof = isFirst && !this.isSameWork(entry);
    const overrun = needsProof ? await this.overrunOf(entry) : null;
    if (overrun) return overrun;
    const { frame, variant } = await this.frameOf(entry);
    const output = await inspector.output(variant);
    if ('fate' in output) return output;
    if (output.kind === 'different') return { fate: 'wrong-output', reason: `In the whole frame, ${output.detail}.` };
    this.rounded ||= output.kind === 'rounding';
    this.varies ||= output.kind === 'varies';
    if (!needsProof) return null;
    return (
      (output.kind === 'varies' ? await inspector.faultAfterLaunch(frame, 'captured') : null) ??
      (await inspector.faultAfterLaunch(frame, 'cleared')) ??
      inspector.faultAfterLaunch(frame, 'varied')
    );
  }

  private async overrunOf({ build, sizing: given, limits }: Entry): Promise<Fault | null> {
    const { inspector, target, base } = this.context;
    const { code, source } = build;
    if (!code || !source) {
      return {
        fate: 'failed',
        reason: 'It cannot be shown to stay within its memory, since its source cannot be read.',
      };
    }
    // A guard or a second launch leaves the work-items as they were, and the checked build has neither.
    const sizing =
      given?.fit === 'guarded' || given?.fit === 'split' ? { ...given, local: null, fit: 'same' as const } : given;
    const globals = launchesOf(target, base.frame).map(
      (launch) => (sizing ? resized(launch, sizing)[0]! : launch).global,
    );
    const isByItem = !code.hints.knowsLocalSize && !code.hints.knowsGlobalSize;
    const covers = (done: (typeof this.covered)[number]): boolean =>
      done.build === build && done.globals.every((global, at) => contains(global, globals[at]!));
    if (isByItem && this.covered.some(covers)) return null;
    const fault = await inspector.overrun(code, source.options, sizing, limits?.freeLocalBytes ?? 0);
    if (!fault) this.covered.push({ build, globals });
    return fault;
  }

  private fail(entry: Entry, fault: Fault): null {
    if (!this.context.player.isStopped) Object.assign(entry, fault, { medianNs: null });
    else this.tried.delete(entry);
    return null;
  }
}
