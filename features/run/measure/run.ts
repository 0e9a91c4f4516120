import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { performance } from 'node:perf_hooks';
import { mainPower } from '~/core/board';
import { pickDevice, type Device } from '~/core/device';
import type { GovernorControl } from '~/core/governor';
import type { RunSettings, MeasuredSession } from '~/core/session/schema';
import { chooseCpus } from '~/features/board/measure/cpus';
import { readBoard } from '~/features/board/measure/read-board';
import { createSampler } from '~/features/board/measure/sampler';
import { CATALOG } from '~/features/experiments';
import { newSession } from '~/engine/new-session';
import type { Hosting } from '~/engine/supervisor/service';
import { deviceWarnings, survey } from '~/engine/supervisor/survey';
import { WorkerHandle, type LaunchWorker } from '~/engine/supervisor/worker-handle';
import { KERNEL_EXPERIMENT } from '~/features/kernel/measure/sweep-runner';
import type { PrepareContext } from '~/features/kernel/measure/prepare';
import type { StampUse } from '~/engine/worker/event-reader';
import { PREPARATIONS } from '~/features/preparations';
import { GovernorSwitch } from './governor-switch';
import { BoardLog, clocksThatMatter } from './board-log';
import { WorkerPool } from '~/engine/sampler/worker-pool';
import { WarmWorkers } from './warm-workers';
import { Journal, type RunSink } from '~/engine/sampler/journal';
import { LowestClocks } from './lowest-clock';
import { planRun } from './plan';
import { probeTimestamps } from '~/engine/sampler/timestamp-probe';
import { runStages, type StagesContext } from './stages';
import { comparisonWarnings, hostWarnings, pinningWarnings, profilingWarnings } from './warnings';
import type { UserWork } from './preparation';

type Run = Pick<StagesContext, 'journal' | 'governorSwitch' | 'signal'> & { settings: RunSettings; hosting: Hosting };
type Opened = Pick<StagesContext, 'pool' | 'probe'> &
  Pick<PrepareContext, 'throwaway'> & { session: MeasuredSession; device: Device };

/** Finds the device, tries it out, takes hold of the governors, and describes the run to come. */
async function open({ settings, hosting, journal, governorSwitch, signal }: Run, warm?: WarmWorkers): Promise<Opened> {
  const startedAt = new Date().toISOString();
  const cpus = chooseCpus(settings.cpus);

  await journal.update({ fraction: 0, label: 'opening the device' });
  const found = await survey(hosting.launchThrowaway, signal, warm && ((worker) => (warm.prober = worker)));
  const device = pickDevice(found, settings.device);
  const target = { library: found.library ?? '', deviceIndex: device.index, deviceName: device.name, cpus };
  const poolOf = (launch: LaunchWorker, stamps: StampUse, spare?: WorkerHandle, serialises = false): WorkerPool =>
    new WorkerPool(() => launch(found.environment), { ...target, stamps, serialises }, signal, spare);
  if (Object.keys(found.environment).length > 0) await warm?.drop('prober');
  const throwaway = poolOf(hosting.launchThrowaway, 'none', warm?.prober);
  const quiet = warm?.load(new WorkerHandle(hosting.launchWorker(found.environment)), target, signal);
  const probe = await probeTimestamps(throwaway, quiet).catch(async (error: unknown) => {
    if (!warm?.measurer) throw error;
    await warm.drop('measurer'); // The device may take one process at a time.
    return probeTimestamps(throwaway);
  });
  if (probe.harmful) await warm?.drop('measurer'); // A GPU's reset may have taken its context too.
  const warnings = [...deviceWarnings(device, found.devices), ...hostWarnings(hosting.engine, found)];
  if (!signal.aborted) {
    warnings.push(
      ...pinningWarnings(settings.cpus, cpus, throwaway.cpus),
      ...probe.warnings,
      ...profilingWarnings(probe.verdict),
    );
    if (settings.governor) await journal.update({ fraction: 0, label: 'asking to set the governors' });
    await governorSwitch.open();
  }
  const board = readBoard();
  if (settings.governor === 'compare') warnings.push(...comparisonWarnings(board));

  const session: MeasuredSession = {
    ...newSession({ engine: hosting.engine, board, cpus: throwaway.cpus }),
    ...(settings.experiments.includes('kernel') ? { kind: 'sweep', workbench: null } : { kind: 'run' }),
    settings,
    startedAt,
    durationNs: journal.elapsedNs(),
    device,
    experiments: [...CATALOG, KERNEL_EXPERIMENT].filter(({ name }) => settings.experiments.includes(name)),
    timestamps: signal.aborted ? null : probe.verdict,
    warnings: [...warnings, ...(await governorSwitch.review())],
    governors: governorSwitch.outcomes,
    results: [],
    skipped: [],
    comparisons: [],
    energy: [],
    kernels: [],
  };
  return {
    session,
    device,
    probe,
    throwaway: (variables) => poolOf((own) => hosting.launchThrowaway({ ...own, ...variables }), 'none'),
    pool: poolOf(hosting.launchWorker, probe.use, warm?.measurer, probe.verdict.serialises),
  };
}

/** Builds and tries the user's kernel before there is a session, so that a fault in it is an error and replaces nothing. */
async function prepareUserWork(
  { settings, journal, signal }: Run,
  { pool, device, throwaway }: Opened,
): Promise<UserWork[]> {
  const { kernel, experiments } = settings;
  if (!kernel) return [];
  const works: UserWork[] = [];
  try {
    for (const { prepare } of PREPARATIONS.filter(({ experiment }) => experiments.includes(experiment))) {
      works.push(await prepare(kernel, settings, { pool, journal, device, signal, throwaway }));
    }
    return works;
  } catch (error) {
    await pool.retire();
    if (signal.aborted) return [];
    throw error;
  }
}

async function measure(
  { settings, journal, governorSwitch, signal }: Run,
  opened: Opened,
  works: readonly UserWork[],
): Promise<void> {
  const { session, device, pool, probe } = opened;
  const { board, host } = session;
  const sampler = createSampler();
  const watched = clocksThatMatter(board, device, host.cpus);
  // Which cores an unpinned worker keeps busy is for their load to tell.
  const lowest = new LowestClocks(board, host.cpus ? watched : clocksThatMatter(board, device, []));
  const boardLog = new BoardLog({
    read: () => sampler.read(),
    elapsedNs: journal.elapsedNs,
    record: (clocks) => journal.add({ clocks }),
    watched,
    onLoaded: (readings) => lowest.add(readings),
  });
  const power = board.power.find(({ id }) => id === mainPower(board));
  const meter = power ? { label: power.label, wattsBetween: boardLog.wattsBetween.bind(boardLog, power.id) } : null;
  const comparing = settings.governor === 'compare';
  const context = { pool, journal, boardLog, governorSwitch, meter, comparing, probe, signal };
  const plan = planRun(settings, device, meter !== null);
  for (const work of works) work.adapt?.(plan);
  try {
    for (const work of works) await work.run?.(context);
    await runStages(plan, context);
  } finally {
    boardLog.close();
    await pool.retire();
  }
  for (const warning of lowest.warnings(settings.governor === null)) journal.tell({ type: 'warning', warning });
}

/** Measures a device from start to end. Throws without a session if it cannot begin. */
export async function run(
  settings: RunSettings,
  hosting: Hosting,
  sink: RunSink,
  governors: GovernorControl,
): Promise<void> {
  if (settings.experiments.includes('kernel') && settings.governor === 'compare') {
    throw refusal(
      (inWindow) =>
        `A sweep cannot compare governors. Use ${settingName(inWindow, 'governor', 'performance')}, or none.`,
    );
  }
  const { signal } = sink;
  const startedMs = performance.now();
  const journal = new Journal(sink, () => Math.round((performance.now() - startedMs) * 1e6));
  const governorSwitch = new GovernorSwitch(governors, settings.governor);
  const thisRun = { settings, hosting, journal, governorSwitch, signal };
  // A thread could not be ended if the probe took the driver down.
  const warm = hosting.engine === 'child' ? new WarmWorkers() : undefined;
  try {
    const opened = await open(thisRun, warm);
    const works = await prepareUserWork(thisRun, opened);
    opened.session.warnings.push(...works.flatMap(({ warnings = [] }) => warnings));
    journal.tell({ type: 'started', session: opened.session });
    journal.addStamps(-1, opened.probe.rows);
    await measure(thisRun, opened, works);
  } finally {
    await Promise.all([governorSwitch.close(), warm?.close()]);
  }
  for (const warning of await governorSwitch.review()) journal.tell({ type: 'warning', warning });
  journal.tell({ type: 'finished', status: signal.aborted ? 'stopped' : 'complete', elapsedNs: journal.elapsedNs() });
}
