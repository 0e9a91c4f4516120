import { DeviceError, InputError } from '~/core/errors';
import { isAlike } from '~/features/advice/measure/after-trace';
import type { ExperimentInfo, RunSettings } from '~/core/session/schema';
import { printable } from '~/core/text';
import { parseRunOptions } from '~/core/settings';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { Spool } from '~/features/recovery/measure/spool';
import { longerSettings } from './analysis/longer';
import type { calls } from './calls';

async function run(
  { feed, analysis, machine, recorder, tabs }: WindowContext,
  settingsFor: (catalog: readonly ExperimentInfo[]) => RunSettings,
): Promise<void> {
  await Promise.all([feed.paint(), analysis.endIfIdle()]);
  const engine = machine.engine();
  const settings = settingsFor(await engine.catalog);
  if (!recorder.handOver(engine)) return;
  const [spool, tab] = [new Spool({ warn: tabs.warn }), tabs.create()];
  await spool.run(engine, settings, {
    onEvent: (_event, recording) => tabs.showRecorded(tab, recording, spool),
    onProgress: (progress) => feed.set({ progress }),
    onPause: () => feed.paint(),
  });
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
  const { workspace } = context;
  return {
    calls: {
      run: (options) => workspace.start('running', 'start the run', () => run(context, (catalog) => parseRunOptions(options, catalog))),
      runLonger: ({ experiments }) => runLonger(context, experiments),
    },
  };
}
