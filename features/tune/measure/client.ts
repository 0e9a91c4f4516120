// Tunes a trace's kernels, and gives a sweep. With a capture they run on their real data, in their frame.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { pickDevice } from '~/core/device';
import { InputError } from '~/core/errors';
import { applyRunEvent, type Recording, type SessionEvent } from '~/core/session/events';
import { hasCapture } from '~/core/session/captured/recording';
import type { MeasuredSession, RunSettings, TraceSession } from '~/core/session/schema';
import { emptyTables } from '~/core/session/tables';
import type { TraceData } from '~/core/session/trace';
import type { Together } from '~/core/session/tuning';
import type { Workbench } from '~/core/session/workbench';
import { parseRunOptions, type RunOptions } from '~/core/settings';
import { listed, printable } from '~/core/text';
import type { Engine } from '~/engine/host/client';
import { loadCapture } from '~/engine/session-file/capture';
import { callsByCore, isAlike } from '~/features/advice/measure/after-trace';
import { bandwidthOf } from '~/features/kernel/analysis/why-slow';
import { KERNEL_EXPERIMENT } from '~/features/kernel/measure/sweep-runner';
import { withPlayer } from '~/features/replay/measure/player';
import type { RunObserver } from '~/features/run/measure/client';
import { cellsOf } from '../analysis/cells';
import { chosenKernels, targetOf, type TracedKernel } from '../analysis/targets';
import { readBuilds } from './builds';
import { capturedKernel, originOf, rowOfKernel } from './offer';
import { jobOf, sweepCaptured, type Swept, type TuneOptions } from './sweep-captured';
import { sweepTraced } from './sweep-traced';
import { tuneTogether } from './tune-kernel';

export interface TuneRequest extends Pick<RunOptions, 'device' | 'cpus' | 'governor'> {
  /** `name` or `call`, a launch's row of `calls`, picks the kernel. Without either, all that matter are tuned. */
  kernel?: TuneOptions & { call?: number };
}

/** The window draws this often while a sweep goes on. */
const UPDATE_MS = 700;

function kernelsFor(
  session: TraceSession,
  data: TraceData,
  wanted: NonNullable<TuneRequest['kernel']>,
): TracedKernel[] {
  const kernels = chosenKernels(session.trace, wanted, (call) =>
    rowOfKernel(session, data, data.calls.object[call] ?? -1),
  );
  // A macro may make the name of a kernel that was picked by its launch.
  const words = wanted.call === undefined ? wanted.source?.split(/\W+/) : undefined;
  const edited = kernels.filter(({ row }) => words?.includes(row.name) ?? true);
  const labels = kernels.map(({ row }) => printable(row.label));
  if (edited.length === 0) throw new InputError(`The edited source does not have ${listed(labels, 'or')}.`);
  const { args, global, unchecked } = wanted;
  if (new Set(edited.map(({ row }) => row.name)).size > 1 && (args?.length || global || unchecked?.length)) {
    throw refusal(
      (inWindow) =>
        `Arguments and a global size are for one kernel. Choose ${listed(labels, 'or')} with ${settingName(inWindow, 'name')}.`,
    );
  }
  return edited;
}

/** Rejects only if the sweep could not start, or for a fault in the options. A stop keeps what has been measured. */
export async function tuneTrace(
  engine: Engine,
  recording: Recording,
  request: TuneRequest,
  observer: RunObserver = {},
): Promise<Recording<MeasuredSession>> {
  const { session: traced, trace: data } = recording;
  if (!traced.trace || !data) throw new InputError('The session holds no trace, so it has no kernels to take.');
  const { call, ...options } = request.kernel ?? {};
  const kernels = kernelsFor(traced, data, { ...options, call });
  const { cpus, governor } = request;
  const settings = parseRunOptions(
    { experiments: ['kernel'], kernel: { source: '' }, cpus, governor, device: request.device },
    [],
  );
  if (settings.governor === 'compare')
    throw refusal(
      (inWindow) =>
        `A sweep cannot compare governors. Use ${settingName(inWindow, 'governor', 'performance')}, or none.`,
    );

  // The session's own variables are not used: a file from elsewhere could have them load code of its choosing.
  const found = await engine.call('survey', null);
  const alike = found.devices.find((each) => traced.device && isAlike(traced.device, each));
  const device = (settings.device === null && alike) || pickDevice(found, settings.device);
  const asTraced = (why: string | null): Promise<Recording<MeasuredSession>> =>
    sweepTraced(
      engine,
      {
        trace: { header: traced.trace, tables: data },
        kernels,
        options,
        why,
        originOf: (row) => originOf(traced, row),
      },
      { ...settings, device: String(device.index) },
      observer,
    );
  if (!hasCapture(traced)) return asTraced(null);
  const capture = await loadCapture(recording);
  const targets = kernels.flatMap((kernel) => targetOf(kernel, capture.frame, data) ?? []);
  if (targets.length === 0) return asTraced('The captured frame does not launch it.');
  const absent = kernels.filter(({ row }) => !targets.some((target) => target.row === row));
  const jobs = targets.map((target) => jobOf(capture, target, options));

  const startedMs = performance.now();
  const elapsedNs = (): number => Math.round((performance.now() - startedMs) * 1e6);
  const access = { library: found.library ?? '', environment: found.environment };
  await readBuilds(
    engine,
    { device, access },
    jobs.flatMap(({ builds }) => builds),
  );
  const offered = capturedKernel(traced, capture, targets[0]!);
  const kernel: RunSettings['kernel'] = { ...options, ...offered, source: options.source ?? offered.source };
  const sweep = { tables: emptyTables() } as Recording<MeasuredSession>;
  const tell = (event: SessionEvent): void => {
    sweep.session = applyRunEvent(sweep.session ?? null, event);
    observer.onEvent?.(event, sweep);
  };
  const done: Swept[] = [];
  const show = (all: Workbench[], together?: Together): void => {
    const [first, ...otherWorkbenches] = all;
    const notes = absent.map(
      ({ row }) => `${printable(row.label)} is left out, since the captured frame does not launch it.`,
    );
    tell({
      type: 'workbench',
      workbench: { ...first!, notes: [...first!.notes, ...notes] },
      otherWorkbenches,
      together,
    });
  };

  let [isStarted, shownMs, fraction] = [false, -Infinity, 0];
  const isForeign = !traced.device || !isAlike(traced.device, device) || traced.device.driver !== device.driver;
  const playing = {
    ...{ capture, device, access, governor: settings.governor, frameNs: traced.trace.frames.busyNs },
    ...{ cpus: settings.cpus, callsByCore: isForeign ? [] : callsByCore(data), isForeign },
  };
  const { isStopped, warnings } = await withPlayer(engine, playing, async (player) => {
    const started: MeasuredSession = {
      ...{ ...player.session, kind: 'sweep', workbench: null, settings: { ...settings, kernel }, device },
      ...{ host: { ...player.session.host, remote: engine.address }, warnings: [...found.warnings] },
      ...{ experiments: [KERNEL_EXPERIMENT], results: [], skipped: [], comparisons: [], energy: [], kernels: [] },
    };
    for (const [at, job] of jobs.entries()) {
      if (player.isStopped) break;
      const swept = await sweepCaptured(
        player,
        capture,
        job,
        { options, isOneOfSeveral: jobs.length > 1 },
        async (workbench, phase, share) => {
          if (performance.now() - shownMs < UPDATE_MS) return;
          // A fault in the options shows before there is a session, so that it replaces nothing.
          if (!isStarted && workbench.configurations.length > 0) tell({ type: 'started', session: started });
          isStarted ||= workbench.configurations.length > 0;
          if (isStarted) show([...done.map((each) => each.workbench), workbench]);
          const own = phase === 'trying' ? 0.75 * share : phase === 'building' || share === 0 ? 0 : 0.85;
          fraction = Math.max(fraction, (at + own) / jobs.length);
          observer.onProgress?.({ fraction, activity: phase, label: `${phase} ${printable(job.target.row.label)}` });
          await observer.onPause?.();
          shownMs = performance.now();
        },
      );
      if (!isStarted) tell({ type: 'started', session: started });
      isStarted = true;
      done.push(swept);
      const { entries, runner } = swept.tuned;
      const measured = entries.map((entry) => ({ ...entry, rounds: runner.rounds.get(entry) ?? [] }));
      tell({
        type: 'cells',
        ...cellsOf(swept.workbench, measured, sweep.tables, settings.governor),
        elapsedNs: elapsedNs(),
      });
      show(done.map(({ workbench }) => workbench));
    }
    const confirmed = options.args?.length
      ? []
      : done.flatMap(({ context, tuned }) => (tuned.confirmed ? { context, ...tuned.confirmed } : []));
    const together =
      confirmed[0] && !player.isStopped && (await tuneTogether(confirmed, confirmed[0].context.confirmsUntilMs()));
    if (together)
      show(
        done.map(({ workbench }) => workbench),
        together,
      );
    if (!isStarted) tell({ type: 'started', session: started });
    return { isStopped: player.isStopped, warnings: player.session.warnings };
  });
  for (const warning of warnings) tell({ type: 'warning', warning });
  if (!isStopped) {
    const answers = await engine.call('explainKernels', {
      device,
      access,
      kernels: done.map(({ question }) => question),
    });
    const explained = done.map(({ workbench, question: { bytes, ns } }, at) => {
      const { copyBytesPerSecond: copy, compiler } = answers[at] ?? {};
      return {
        ...workbench,
        ...(copy && ns && { bandwidth: bandwidthOf(bytes, ns, copy) }),
        ...(compiler && { compiler }),
      };
    });
    show(explained);
  }
  tell({ type: 'finished', status: isStopped ? 'stopped' : 'complete', elapsedNs: elapsedNs() });
  return sweep;
}
