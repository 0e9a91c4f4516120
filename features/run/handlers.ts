import { mainPower } from '~/core/board';
import { pickDevice } from '~/core/device';
import { DeviceError, InputError } from '~/core/errors';
import type { ExperimentInfo, RunSettings } from '~/core/session/schema';
import { parseRunOptions } from '~/core/settings';
import type { StageOutline, StageTime } from '~/core/stage-times';
import { printable } from '~/core/text';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { isAlike } from '~/features/advice/measure/after-trace';
import { Spool } from '~/features/recovery/measure/spool';
import { expectedTime, RunForecast } from './analysis/expected-time';
import { longerSettings } from './analysis/longer';
import type { calls } from './calls';

/** The times of so many devices are remembered. */
const MOST_DEVICES = 8;

interface Planned {
  stages: StageOutline[];
  times: StageTime[];
  remember(times: readonly StageTime[]): void;
}

/** Gives a run's stages, and what stages have taken on its device. */
async function plan({ feed, machine, preferences }: WindowContext, settings: RunSettings): Promise<Planned | null> {
  const { liveBoard, remote } = feed.state;
  const survey = feed.state.machine?.survey;
  if (!survey) return null;
  const device = pickDevice(survey, settings.device);
  const metered = liveBoard !== null && mainPower(liveBoard) !== null;
  const stages = await machine.engine().call('outline', { settings, device, metered });
  const key = [remote?.address, device.platform, device.name].filter(Boolean).join(', ');
  return {
    stages,
    times: preferences.read().runTimes.find((each) => each.device === key)?.stages ?? [],
    remember(times) {
      const others = preferences.read().runTimes.filter((each) => each.device !== key);
      preferences.set({ runTimes: [{ device: key, stages: [...times] }, ...others].slice(0, MOST_DEVICES) });
    },
  };
}

async function run(
  context: WindowContext,
  settingsFor: (catalog: readonly ExperimentInfo[]) => RunSettings,
): Promise<void> {
  const { feed, analysis, machine, recorder, tabs } = context;
  const engine = machine.engine();
  const settings = settingsFor(await engine.catalog);
  // No plan knows how long the user's own kernel takes. Whatever is wrong with a plan, the run itself reports.
  const planning = settings.kernel ? null : plan(context, settings).catch(() => null);
  const [planned] = await Promise.all([planning, feed.paint(), analysis.endIfIdle()]);
  if (!recorder.handOver(engine)) return;
  const [spool, tab] = [new Spool({ warn: tabs.warn }), tabs.create()];
  const forecast = planned && new RunForecast(planned.stages, planned.times, settings.governor !== null);
  const { session } = await spool.run(engine, settings, {
    onEvent: (_event, recording) => tabs.showRecorded(tab, recording, spool),
    onProgress(progress) {
      if (!forecast) return feed.set({ progress });
      // A stage that Stop cut short must not pass for a quick one.
      if (feed.state.phase !== 'stopping') feed.set({ progress: forecast.follow(progress) });
    },
    onPause: () => feed.paint(),
  });
  // A driver that fails or hangs says nothing of how long the next run will take.
  if (!forecast || session.skipped.some(({ kind }) => kind === 'failed')) return;
  if (session.status === 'complete') forecast.endStage(session.durationNs);
  planned.remember(forecast.times);
}

async function runLonger(context: WindowContext, experiments: readonly string[]): Promise<void> {
  const { session, origin } = context.feed.state;
  if (session?.kind !== 'run') return;
  const question = {
    title: 'Measure longer',
    message: 'Run the kernel that is in this file?',
    detail: 'A kernel is a program. Run it only if you trust where the file came from.',
  };
  const isForeign = origin?.source === 'file' && session.settings.kernel !== null && experiments.includes('frame');
  if (isForeign && !(await context.dialogs.confirm(question, 'Run it'))) return;
  await context.workspace.start('running', 'measure longer', () =>
    run(context, (catalog) => {
      const { machine, remote } = context.feed.state;
      if (session.host.remote && !remote)
        throw new InputError(`This run was made on ${printable(session.host.remote)}. Connect to that board first.`);
      const device = machine?.survey?.devices.find((each) => isAlike(session.device, each));
      if (!device) throw new DeviceError(`This run measured ${printable(session.device.name)}, which is not here.`);
      const known = experiments.filter((each) => catalog.some(({ name }) => name === each));
      return longerSettings(session.settings, known, device.index);
    }),
  );
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { workspace, machine, recorder } = context;
  return {
    calls: {
      run: (options) =>
        workspace.start('running', 'start the run', () => run(context, (catalog) => parseRunOptions(options, catalog))),
      runLonger: ({ experiments }) => runLonger(context, experiments),
      async expectedTime(options) {
        if (recorder.underWay) return null;
        try {
          const planned = await plan(context, parseRunOptions(options, await machine.engine().catalog));
          return planned && expectedTime(planned.stages, planned.times);
        } catch {
          return null;
        }
      },
    },
  };
}
