// The client's side of advice: it finds the patterns in a finished trace, and has the engine measure them.
import { REMEDIES } from '~/core/diagnostics/remedies';
import { performance } from 'node:perf_hooks';
import { undecidedRequests, withMoreRounds } from '../analysis/longer';
import { benchmarkWithId, hasRounds, STOPPED, type AdviceRecord } from '~/core/session/advice';
import { withPatterns, withAdvice } from '../analysis/record';
import type { Device } from '~/core/device';
import { messageOf } from '~/core/errors';
import type { KnownDevice } from '~/core/protocol/known-device';
import type { RequestArgs, RequestReply } from '~/core/protocol/requests';
import { quotedSecretsMask } from '~/core/secrets';
import type { Recording } from '~/core/session/events';
import type { TraceSession } from '~/core/session/schema';
import { untilDecided } from '~/core/stats/sampler';
import type { TracePlan } from '~/core/session/trace/launch';
import type { TraceData } from '~/core/session/trace';
import type { Tuning } from '~/core/session/tuning';
import { mayTune, type TuningRequest } from '~/features/tune/measure/advice';
import { USUAL_SECONDS } from '../analysis/measure-fixes';
import { limitsOf } from './limits';

type Measure = (args: RequestArgs<'measureAdvice'>) => Promise<RequestReply<'measureAdvice'>>;

export interface Measuring {
  /** The program ran on after its recording, and has been ended since. */
  hasEnded?: boolean;
  plan: TracePlan;
  /** The traced device, if the engine found it too. */
  known: KnownDevice | undefined;
  /** Whether the user has asked to stop. */
  isSkipped(): boolean;
  onAdvising?(recording: Recording): Promise<void>;
  /** If given, it does the work of `withPatterns` elsewhere than on this thread. */
  findPatterns?(recording: Recording): Promise<ReturnType<typeof withPatterns>>;
  measure: Measure;
  /** It tunes the captured frame, if the trace has one. */
  tune?(recording: Recording, request: TuningRequest): Promise<Tuning>;
}

const CORE_SAMPLES = 10_000;

/** Whether a machine's device is of the same kind as one that a program used. */
export function isAlike(used: Device, { name, platform }: Device): boolean {
  return name.trim() === used.name.trim() && platform.trim() === used.platform.trim();
}

/** Counts each core's calls, in an even sample of the loop's. */
export function callsByCore({ calls, frames }: TraceData): number[] {
  const [firstNs = 0, lastNs = 0] = [frames.startNs[0], frames.endNs.at(-1)];
  const counts: number[] = [];
  for (let call = 0; call < calls.core.length; call += 1 + Math.floor(calls.core.length / CORE_SAMPLES)) {
    const [core, atNs] = [calls.core[call]!, calls.startNs[call]!];
    if (core >= 0 && atNs >= firstNs && atNs <= lastNs) counts[core] = (counts[core] ?? 0) + 1;
  }
  return Array.from(counts, (count = 0) => count);
}

/**
 * Has the engine measure those requests for a trace, and gives what its session keeps of that. `session` has the patterns.
 * A comparison that cannot be told for its noise is measured for longer.
 */
export async function measured(
  { session, trace }: { session: TraceSession; trace: TraceData },
  given: Omit<RequestArgs<'measureAdvice'>, 'callsByCore' | 'frameNs'>,
  { measure, isSkipped }: Pick<Measuring, 'measure' | 'isSkipped'>,
): Promise<Pick<AdviceRecord, 'benchmarks' | 'cpus' | 'unmeasured' | 'durationNs'>> {
  const beganMs = performance.now();
  const spentMs = (): number => performance.now() - beganMs;
  const args = { ...given, callsByCore: callsByCore(trace), frameNs: session.trace.frames.busyNs };
  const first = await measure(args);
  const firstMs = spentMs();
  let { benchmarks } = first;
  await untilDecided({
    undecided: () =>
      undecidedRequests({ ...session, advice: session.advice && { ...session.advice, benchmarks } }, args.requests),
    isStopped: isSkipped,
    async measureLonger(requests) {
      // The figures so far stand, whatever goes wrong now.
      const more = await measure({ ...args, requests: [...requests], earlier: { firstMs, spentMs: spentMs() } }).catch(
        () => null,
      );
      const before = benchmarks;
      benchmarks = before.map((each) => withMoreRounds(each, benchmarkWithId(more?.benchmarks ?? [], each.id)));
      return benchmarks.some((each, at) => each !== before[at]);
    },
  });
  const unmeasured = benchmarks.some(hasRounds) ? null : (Object.values(benchmarks[0]?.lacks ?? {})[0] ?? null);
  return { benchmarks, cpus: first.cpus, unmeasured, durationNs: Math.round(spentMs() * 1e6) };
}

/** Measures the proxies, and then tunes a captured frame. Where the user gives a limit, the proxies get at most half. */
export async function measuredAndTuned(
  recording: Recording<TraceSession> & { trace: TraceData },
  given: Parameters<typeof measured>[1],
  measuring: Pick<Measuring, 'measure' | 'isSkipped' | 'tune'>,
): Promise<Awaited<ReturnType<typeof measured>> & Pick<AdviceRecord, 'tuning'>> {
  if (!measuring.tune || !mayTune(recording.session)) return measured(recording, given, measuring);
  const beganMs = performance.now();
  const { seconds, usualMs, mostMs } = limitsOf({ seconds: given.seconds });
  const halved = { ...given, seconds: usualMs === mostMs ? seconds / 2 : undefined };
  const proxies =
    given.requests.length > 0
      ? await measured(
          recording,
          given.seconds === undefined && seconds / 2 > USUAL_SECONDS ? given : halved,
          measuring,
        )
      : { benchmarks: [], cpus: null, unmeasured: null, durationNs: 0 };
  if (measuring.isSkipped()) return proxies;
  const leftMs = beganMs + mostMs - performance.now();
  const { device, access, governor } = given;
  const time = {
    usualMs: Math.min(given.seconds === undefined ? USUAL_SECONDS * 1000 : Infinity, leftMs),
    mostMs: leftMs,
  };
  const tuning = await measuring.tune(recording, {
    device,
    access,
    governor,
    callsByCore: callsByCore(recording.trace),
    ...time,
  });
  return { ...proxies, tuning, durationNs: Math.round((performance.now() - beganMs) * 1e6) };
}

/** Never rejects: whatever goes wrong here, the trace is kept. */
export async function adviseAfterTrace(traced: Recording, measuring: Measuring): Promise<Recording> {
  const { plan, known } = measuring;
  const { recording, requests } = await (measuring.findPatterns?.(traced).catch((error: unknown) => ({
    recording: withAdvice(traced, { unmeasured: messageOf(error) }),
    requests: [],
  })) ?? withPatterns(traced));
  const isIdle = requests.length === 0 && !mayTune(recording.session);
  if (isIdle || !recording.session.trace || !recording.trace) return recording;
  const without = (unmeasured: string): Recording => withAdvice(recording, { unmeasured });
  if (!plan.advice) return without(REMEDIES.adviceOff.terminal);
  const { trace } = recording.session;
  // A paused program that has ended may be a service, which is started again at once.
  if (plan.pid !== undefined || (trace.window && !trace.exit && !measuring.hasEnded))
    return without('Measuring would have disturbed the running program.');
  if (!known) {
    return without(
      `clgauge cannot open ${recording.session.device?.name ?? 'the device'}, which the program used. If the program ` +
        `or a script chooses its driver through variables, ${REMEDIES.sameDriver.terminal}.`,
    );
  }

  try {
    if (!measuring.isSkipped()) await measuring.onAdvising?.(without('It is being measured now.'));
    if (measuring.isSkipped()) return without(STOPPED);
    const access = { ...known.access, environment: { ...plan.settings.environment, ...known.access.environment } };
    const args = { requests, device: known.device, access, governor: plan.governor };
    return withAdvice(
      recording,
      await measuredAndTuned({ ...recording, session: recording.session, trace: recording.trace }, args, measuring),
    );
  } catch (error) {
    return without(quotedSecretsMask(plan.settings)(messageOf(error)));
  }
}
