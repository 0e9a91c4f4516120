// Measures the fixes of the trace on show, if this is the machine and the moment for it.
import { hostname } from 'node:os';
import { basename } from 'node:path';
import { InputError } from '~/core/errors';
import { canMeasureFixes, type RemoteBoard } from '~/core/ipc';
import type { Recording } from '~/core/session/events';
import type { Session } from '~/core/session/schema';
import { listed, printable } from '~/core/text';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { countFigures, nextSeconds } from './analysis/measure-fixes';
import type { calls } from './calls';
import type { jobs } from './jobs';
import type { Measuring } from './measure/after-trace';
import { adviseLater } from './measure/later';

const TASK = 'measure the fixes';

/** Two machines may have devices of one name, and still give other figures. */
function checkMachine({ name, remote }: Session['host'], board: RemoteBoard | null): void {
  if (remote && !board)
    throw new InputError(`This trace was made on ${printable(remote)}. Connect to that board, and measure there.`);
  if (!remote && board && name === hostname())
    throw new InputError(`This trace was made on this computer. Disconnect from ${board.address}, and measure here.`);
}

export function patternFinder({ analysis }: WindowContext): Measuring['findPatterns'] {
  return async (recording) => {
    const found = await analysis.jobs<typeof jobs>(recording)('findPatterns', recording);
    // Measuring comes next.
    await analysis.endIfIdle();
    // With the same object for its tables, the trace's timeline is not indexed again.
    return { ...found, recording: { ...found.recording, trace: recording.trace } };
  };
}

async function measure(context: WindowContext, before: Recording): Promise<void> {
  const { feed, machine, tabs, recorder } = context;
  const isStopping = (): boolean => feed.state.phase === 'stopping';
  await feed.paint();
  const engine = machine.engine();
  if (!recorder.handOver(engine)) return;
  const after = await adviseLater(before, engine, {
    seconds: nextSeconds(before.session),
    isStopped: isStopping,
    findPatterns: patternFinder(context),
    onProgress(progress) {
      // A Stop that came while the device was being looked for found nothing to stop.
      if (isStopping()) return void engine.stop();
      // This comes between two fixes.
      feed.set({ progress });
      feed.flush();
    },
  });
  if (after === before) throw new InputError('This trace shows nothing that clgauge has a fix to measure for.');
  if (!isStopping() || countFigures(before.session, after.session).fresh > 0) tabs.shown.reworked(after);
}

async function measureIfAllowed(context: WindowContext): Promise<void> {
  const { feed, tasks, dialogs, machine, tabs, recorder } = context;
  await tasks.inTurn(TASK, async () => {
    const { shown } = tabs;
    if (!shown.recording || !canMeasureFixes(feed.state)) return;
    const { remote } = feed.state;
    checkMachine(shown.recording.session.host, remote);
    const paused = await machine.engine().call('pausedPrograms', null);
    const names = paused.map(({ pid, settings }) => `${printable(basename(settings.command[0] ?? ''))} (pid ${pid})`);
    const question = {
      title: 'Measure the fixes',
      message: `Measure while ${listed(names)} ${names.length > 1 ? 'are' : 'is'} running?`,
      detail: 'The measuring and a running program slow each other, so the savings may be wrong.',
    };
    if (paused.length > 0 && !(await dialogs.confirm(question, 'Measure anyway'))) return;
    const { recording } = shown;
    if (canMeasureFixes(feed.state) && feed.state.remote === remote)
      recorder.begin('advising', () =>
        measure(context, recording).catch((error: unknown) => tasks.report(TASK, error)),
      );
  });
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const measureFixes = (): Promise<void> => measureIfAllowed(context);
  return { calls: { measureFixes }, menu: { 'measure-fixes': measureFixes } };
}
