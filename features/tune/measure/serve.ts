import type { KnownDevice } from '~/core/protocol/known-device';
import { timeoutFactorFor, WorkerPool } from '~/engine/sampler/worker-pool';
import type { Service, Supervisor } from '~/engine/supervisor/service';
import type { WorkerHandle } from '~/engine/supervisor/worker-handle';
import { askMaliCompiler } from '~/features/kernel/measure/explain';
import type { requests } from '../requests';

/** Asks each question of a throwaway worker. One that fails gives null, and costs the others nothing. */
async function answers<Question, Answer>(
  pool: WorkerPool,
  questions: readonly Question[],
  ask: (worker: WorkerHandle, question: Question) => Promise<Answer>,
): Promise<(Answer | null)[]> {
  const all: (Answer | null)[] = [];
  for (const question of questions) {
    try {
      all.push(await ask(await pool.ready(), question));
    } catch {
      all.push(null);
      await pool.retire();
    }
  }
  await pool.retire();
  return all;
}

export function serve(supervisor: Supervisor): Service<typeof requests> {
  const poolOf = (
    { device, access }: Pick<KnownDevice, 'device' | 'access'>,
    signal: AbortSignal,
    variables = {},
  ): WorkerPool => {
    const environment = { ...access.environment, ...variables, CLGAUGE_TRACE_SPOOL: '' };
    const target = { library: access.library, deviceIndex: device.index, deviceName: device.name, cpus: null };
    return new WorkerPool(() => supervisor.hosting.launchThrowaway(environment), { ...target, stamps: 'none' }, signal);
  };
  return {
    handlers: {
      takenBranches: (args) =>
        supervisor.job((signal) =>
          answers(poolOf(args, signal), args.questions, (worker, question) => worker.call('takenBranches', question)),
        ),
      explainKernels: (args) =>
        supervisor.job(async (signal) => {
          const copies = await answers(poolOf(args, signal), args.kernels, async (worker, { bytes }) =>
            bytes > 0 ? worker.call('timeCopy', { bytes, deviceTimed: false }, 3 * timeoutFactorFor(bytes)) : null,
          );
          const context = {
            device: args.device,
            signal,
            throwaway: (variables: object) => poolOf(args, signal, variables),
          };
          const explained = [];
          for (const [at, { build }] of args.kernels.entries()) {
            const compiler = build && (await askMaliCompiler(context, build));
            explained.push({ copyBytesPerSecond: copies[at] ?? null, ...(compiler && { compiler }) });
          }
          return explained;
        }),
    },
  };
}
