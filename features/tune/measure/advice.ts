// Tunes a trace's captured frame for its advice, within a time limit and from the largest kernel down.
import { sum } from 'simple-statistics';
import { messageOf } from '~/core/errors';
import type { KnownDevice } from '~/core/protocol/known-device';
import { hasCapture } from '~/core/session/captured/recording';
import { isOfOtherFrames } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import type { TraceSession } from '~/core/session/schema';
import type { TracePlan } from '~/core/session/trace/launch';
import type { FrameRounds, TunedKernel, Tuning } from '~/core/session/tuning';
import { variantName } from '~/core/session/workbench';
import type { Engine } from '~/engine/host/client';
import { loadCapture } from '~/engine/session-file/capture';
import { isRefusal } from '~/features/replay/analysis/played';
import { withPlayer, type Player } from '~/features/replay/measure/player';
import { sourceOf } from '../analysis/code';
import { frameSaving } from '../analysis/frame-saving';
import { kernelsToAdvise, targetOf, type Target } from '../analysis/targets';
import { readBuilds, type Build } from './builds';
import { Inspector } from './inspector';
import type { Change, Context } from './runner';
import { compareRoundTrips, compareUploads } from './transfers';
import { ANY_SIZES, gridOf, tuneKernel, tuneTogether, type Tuned } from './tune-kernel';

export interface TuningRequest extends Pick<KnownDevice, 'device' | 'access'>, Pick<TracePlan, 'governor'> {
  /** The first is shared out among the kernels, and the second ends all measuring. Both count from now. */
  usualMs: number;
  mostMs: number;
  callsByCore: number[];
  onKernel?(label: string, fraction: number): void;
}

/** A kernel gets the first number of the likeliest sizes at most, and the second more for each second that it has. */
const [LEAST_SIZES, SIZES_PER_SECOND] = [4, 2];
/** A kernel's time goes to trying sizes until the first share of it, and to telling the best apart until the second. */
const [TRYING_SHARE, SEARCH_SHARE] = [0.5, 0.75];
/** Transfers have this share of the time, for each of the two rules. */
const TRANSFER_SHARE = 0.1;
/** A kernel with this share of the frame gets its least turn even after the usual time. There can be only five such. */
const OWED_SHARE = 0.2;
/** The rest of the limit is for what is under way when the usual time ends. */
const MOST_OF_LIMIT = 0.8;
const DIFFERENT = 'A replay of the unchanged frame does not give the captured output.';

/** Whether the captured frame could tell the advice anything. */
export function mayTune(session: Recording['session']): boolean {
  if (!session.trace || !hasCapture(session)) return false;
  const patterns = session.advice?.patterns ?? {};
  return kernelsToAdvise(session.trace).length > 0 || 'upload-once' in patterns || 'needless-round-trip' in patterns;
}

function recordOf(
  target: Target,
  { entries, leftOut, runner, best, confirmed }: Tuned,
  earlier?: TunedKernel,
): TunedKernel {
  const tried = entries.slice(1).filter((entry) => runner.tried.has(entry));
  const refused = tried.filter(({ reason }) => reason !== null);
  const mostShare = best?.atMost ? 1 - 1 / best.atMost : null;
  const all = [...new Set([...(earlier?.tried ?? []), ...tried.map(({ variant }) => variant)])];
  return {
    ...{ ...target.launch, kernel: target.row.name, tried: all },
    refused: Math.min((earlier?.refused ?? 0) + refused.length, all.length),
    untried: leftOut + entries.length - 1 - tried.length,
    mostShare,
    best: best && confirmed && { change: confirmed.change, rounds: confirmed.rounds, speedUp: best.speedUp },
    reason:
      entries[0]!.reason ?? (refused.length === all.length ? (refused[0]?.reason ?? earlier?.reason ?? null) : null),
  };
}

/** A measuring that was cut short, or that could not tell, does not replace one that could. */
function better(now: TunedKernel, earlier: TunedKernel | undefined): TunedKernel {
  const isDecided = ({ best, mostShare }: TunedKernel): boolean =>
    best ? frameSaving(best.rounds).verdict !== 'cannot tell' : mostShare !== null;
  return earlier && isDecided(earlier) && !isDecided(now) ? earlier : now;
}

async function tune(
  player: Player,
  base: Context['base'],
  { session, jobs }: { session: TraceSession; jobs: readonly { target: Target; build: Build }[] },
  { usualEndMs, onKernel }: { usualEndMs: number } & Pick<TuningRequest, 'onKernel'>,
  tuning: Tuning,
): Promise<void> {
  const check = await player.check(base.variant);
  if (isRefusal(check) || check.verdict === 'different') {
    tuning.reason = isRefusal(check) ? check.reason : DIFFERENT;
    return;
  }
  const leftMs = (): number => usualEndMs - performance.now();
  const replay = { player, base, confirmsUntilMs: () => performance.now() + TRANSFER_SHARE * leftMs() };
  const { patterns = {} } = session.advice ?? {};
  if ('upload-once' in patterns) tuning.uploads = await compareUploads(replay);
  if ('needless-round-trip' in patterns) tuning.roundTrips = await compareRoundTrips(replay);

  const confirmed: { context: Context; rounds: FrameRounds; apply: Change }[] = [];
  for (const [at, { target, build }] of jobs.entries()) {
    if (player.isStopped || (at > 0 && leftMs() <= 0 && target.ns < OWED_SHARE * session.trace.frames.busyNs)) break;
    onKernel?.(target.row.label, at / jobs.length);
    const shareMs = (Math.max(leftMs(), 0) * target.ns) / sum(jobs.slice(at).map((each) => each.target.ns));
    const startMs = performance.now();
    const context: Context = {
      ...{ player, base, target, onProgress: async () => {} },
      inspector: new Inspector(player, base, target, build.code?.parameters ?? [], []),
      triesUntilMs: startMs + TRYING_SHARE * shareMs,
      untilMs: startMs + SEARCH_SHARE * shareMs,
      confirmsUntilMs: () => Math.max(startMs + shareMs, performance.now() + (1 - SEARCH_SHARE) * shareMs),
    };
    const earlier = tuning.kernels.find(({ label }) => label === target.row.label);
    const best = earlier?.best ? variantName({ ...gridOf(target, earlier.best.change), defines: {} }) : null;
    const tuned = await tuneKernel(context, {
      ...{ builds: [build], sizesFor: ANY_SIZES, exhaustive: false },
      most: LEAST_SIZES + Math.floor((SIZES_PER_SECOND * shareMs) / 1000),
      earlier: earlier && { tried: earlier.tried, best },
    });
    const record = better(recordOf(target, tuned, earlier), earlier);
    tuning.kernels = earlier
      ? tuning.kernels.map((each) => (each === earlier ? record : each))
      : [...tuning.kernels, record];
    if (record === earlier) continue;
    if (tuning.together?.calls.includes(record.call)) tuning.together = null;
    if (tuned.confirmed) confirmed.push({ context, ...tuned.confirmed });
  }
  if (!player.isStopped) tuning.together = (await tuneTogether(confirmed, usualEndMs)) ?? tuning.together;
}

/** It adds to what the session knows already. It never rejects: what goes wrong is the record's `reason`. */
export async function tuneForAdvice(engine: Engine, recording: Recording, request: TuningRequest): Promise<Tuning> {
  const { session, trace: data } = recording;
  const { device, access, governor, callsByCore, usualMs, mostMs, onKernel } = request;
  const beganMs = performance.now();
  const blank = { kernels: [], together: null, uploads: null, roundTrips: null };
  const tuning: Tuning = { ...(session.advice?.tuning ?? blank), reason: null };
  if (!session.trace || !data) return tuning;
  if (isOfOtherFrames(session.trace)) {
    return {
      ...blank,
      reason: 'The frames were marked anew, so a saving in the captured one would not be that of a frame.',
    };
  }
  try {
    const capture = await loadCapture(recording);
    const jobs = kernelsToAdvise(session.trace).flatMap((kernel) => {
      const target = targetOf(kernel, capture.frame, data);
      if (!target) {
        const { label, name, call, global, local } = kernel.row;
        const launch = {
          label,
          call,
          global: global.length > 0 ? global : [1],
          local,
          offset: null,
          launches: 1,
          workSizes: 1,
        };
        const nothing = { tried: [], refused: 0, untried: 0, mostShare: null, best: null };
        const absent = { ...launch, ...nothing, kernel: name, reason: 'The captured frame does not launch it.' };
        tuning.kernels = [...tuning.kernels.filter((each) => each.label !== label), absent];
        return [];
      }
      const build: Build = {
        name: kernel.row.name,
        source: sourceOf(capture, target.object),
        defines: {},
        isCaptured: true,
        code: null,
      };
      return [{ target, build }];
    });
    await engine.job(
      () => {},
      () =>
        readBuilds(
          engine,
          { device, access },
          jobs.map(({ build }) => build),
        ),
    );
    if (engine.skipsRest) return tuning;
    const playing = { capture, device, access, governor, callsByCore, frameNs: session.trace.frames.busyNs };
    await withPlayer(engine, playing, async (player) => {
      const end = (): void => {
        tuning.reason = 'The time for measuring ran out.';
        player.stop();
      };
      const timer = setTimeout(end, beganMs + mostMs - performance.now());
      const base = { frame: capture.frame, variant: player.variant(capture.frame) };
      const time = { usualEndMs: beganMs + Math.min(usualMs, MOST_OF_LIMIT * mostMs), onKernel };
      await tune(player, base, { session, jobs }, time, tuning).finally(() => clearTimeout(timer));
    });
  } catch (error) {
    tuning.reason = messageOf(error);
  }
  return tuning;
}
