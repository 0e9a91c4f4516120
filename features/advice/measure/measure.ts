// The supervisor's side of advice: it measures the benchmarks that the rules ask for, within a time limit.
import { performance } from 'node:perf_hooks';
import { STOPPED, notRun, type Benchmark, type BenchmarkRequest } from '~/core/session/advice';
import { messageOf } from '~/core/errors';
import type { GovernorControl } from '~/core/governor';
import { USUAL_SECONDS } from '../analysis/measure-fixes';
import type { RunMessage } from '~/core/protocol/messages';
import type { RequestArgs, RequestReply } from '~/core/protocol/requests';
import { findCoreKinds } from '~/features/board/measure/core-kinds';
import { readTopology } from '~/features/board/measure/topology';
import { GovernorSwitch } from '~/features/run/measure/governor-switch';
import { WorkerPool } from '~/engine/sampler/worker-pool';
import type { LaunchWorker } from '~/engine/supervisor/worker-handle';
import { runBenchmark } from './benchmark';
import { limitsOf } from './limits';

interface AdviceSink {
  send(message: RunMessage): void;
  signal: AbortSignal;
}

type MeasureArgs = RequestArgs<'measureAdvice'>;

/** The most of the time left that a benchmark may take while others wait. A hang then costs that benchmark alone. */
const MOST_OF_REST = 2 / 3;
const LABELS = { first: 'measuring what would help on this device', further: 'measuring for longer what is unclear' };

/** The kind of core that made most of the program's calls. Null where all cores are alike. */
export function tracedCpus(callsByCore: readonly number[]): number[] | null {
  const callsOn = (cpus: number[]): number => cpus.reduce((sum, cpu) => sum + (callsByCore[cpu] ?? 0), 0);
  return findCoreKinds(readTopology())?.reduce((most, kind) => (callsOn(kind) > callsOn(most) ? kind : most)) ?? null;
}

async function runAll(
  requests: readonly BenchmarkRequest[],
  pool: Pick<WorkerPool, 'ready' | 'retire' | 'clear'>,
  { send, signal }: AdviceSink,
  clock: { usualLeftMs(): number; leftMs(): number; share: string; stretch: number; frameNs: number; label: string },
): Promise<Benchmark[]> {
  const benchmarks: Benchmark[] = [];
  for (const [at, request] of requests.entries()) {
    send({ type: 'progress', progress: { fraction: at / requests.length, activity: 'measuring', label: clock.label } });
    const waiting = requests.length - 1 - at;
    const turn = new AbortController();
    const end = (reason: unknown): void => {
      turn.abort(reason);
      void pool.retire();
    };
    const onAbort = (): void => end(signal.reason);
    signal.addEventListener('abort', onAbort);
    let timer: NodeJS.Timeout | undefined;
    try {
      await pool.ready();
      if (waiting > 0) timer = setTimeout(() => end(clock.share), clock.leftMs() * MOST_OF_REST);
      benchmarks.push(
        await runBenchmark(request, {
          pool,
          signal: turn.signal,
          nowMs: () => performance.now(),
          shareMs: () => clock.usualLeftMs() / (waiting + 1),
          mostMs: () => clock.leftMs() / (waiting + 1),
          stretch: clock.stretch,
          frameNs: clock.frameNs,
        }),
      );
      if (waiting > 0) await pool.clear(1);
    } catch (error) {
      const reason = signal.aborted ? String(signal.reason) : messageOf(error);
      return [...benchmarks, ...requests.slice(at).map((rest) => notRun(rest, reason))];
    } finally {
      clearTimeout(timer);
      signal.removeEventListener('abort', onAbort);
    }
  }
  return benchmarks;
}

/** `launch` starts processes, whatever the host: only a process can be ended on time, or crash and spare the trace. */
export async function measureAdvice(
  { requests, device, access, callsByCore, governor, frameNs, seconds: asked, earlier }: MeasureArgs,
  launch: LaunchWorker,
  sink: AdviceSink,
  governors: GovernorControl,
): Promise<RequestReply<'measureAdvice'>> {
  const { seconds, usualMs, mostMs } = limitsOf({ seconds: asked, earlier });
  if (earlier && mostMs <= 0) return { benchmarks: [], cpus: null };
  const beganMs = performance.now();
  const leftOf = (ms: number) => (): number => beganMs + ms - performance.now();
  const leftMs = leftOf(mostMs);
  const stretch = Math.max((asked ?? 0) / USUAL_SECONDS, 1);
  const end = new AbortController();
  const timer = setTimeout(() => end.abort(`The ${seconds} s for measuring ran out.`), leftMs());
  if (sink.signal.aborted) end.abort(STOPPED);
  sink.signal.addEventListener('abort', () => end.abort(STOPPED), { once: true });

  const target = { library: access.library, deviceIndex: device.index, deviceName: device.name };
  // A trace around this one must not record the proxies.
  const start = (): ReturnType<LaunchWorker> => launch({ ...access.environment, CLGAUGE_TRACE_SPOOL: '' });
  const pool = new WorkerPool(start, { ...target, cpus: tracedCpus(callsByCore), stamps: 'none' }, end.signal);
  const governorSwitch = new GovernorSwitch(governors, governor);
  try {
    await governorSwitch.open();
    const share = `The driver hung, or was too slow for its share of the ${seconds} s for measuring.`;
    const clock = {
      usualLeftMs: leftOf(usualMs),
      leftMs,
      share,
      stretch,
      frameNs,
      label: LABELS[earlier ? 'further' : 'first'],
    };
    const benchmarks = await runAll(requests, pool, { ...sink, signal: end.signal }, clock);
    return { benchmarks, cpus: pool.cpus };
  } finally {
    clearTimeout(timer);
    await Promise.all([pool.retire(), governorSwitch.close()]);
  }
}
