// Runs the doctor on the machine that the window measures, and gives that machine's engine its driver settings.
import { basename, dirname, join } from 'node:path';
import { windowMessage } from '~/core/diagnostics/refusal';
import type { DriverSettings } from '~/core/driver-settings';
import { START_TAB } from '~/core/ipc';
import { writeBundle } from './measure/bundle/write';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import type { calls } from './calls';
import type { Examination } from './requests';

const TITLE = 'Save a bundle for a bug report';

async function saveBundle({ feed, tasks, dialogs, machine, preferences }: WindowContext): Promise<void> {
  await tasks.inTurn('save the bundle', async () => {
    const defaultPath = join(preferences.folder, 'clgauge-bundle.tar.gz');
    const path = await dialogs.pathToWrite({ title: TITLE, defaultPath, label: 'Bundles', extension: 'tar.gz' });
    // It loads the driver, which would disturb a measurement.
    if (path === null || feed.state.phase !== 'idle') return;
    await tasks.busyWith('Gathering the bundle', async () =>
      writeBundle(path, (await machine.engine().call('bundle', null)).entries),
    );
    preferences.folder = dirname(path);
    await dialogs.inform({
      title: TITLE,
      message: `Saved ${basename(path)}`,
      detail:
        "Attach it to your report. It holds the drivers' answers, the board's files that clgauge reads, versions and a " +
        'log. Names, home folders and serial numbers are left out.',
    });
  });
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { feed, tasks, machine, preferences, workspace, push } = context;
  const address = (): string => feed.state.remote?.address ?? '';
  const remembered = (): DriverSettings => new Map(Object.entries(preferences.read().drivers)).get(address()) ?? {};
  let departures = 0;
  machine.onStart.push((engine) => engine.tell('driverSettings', remembered()));
  machine.onLeave.push(() => {
    departures++;
    feed.set({ examination: null });
  });

  async function ask(): Promise<Examination> {
    try {
      return await machine.engine().call('examine', null);
    } catch (error) {
      return { checks: [{ id: 'engine', status: 'problem', message: windowMessage(error) }], settings: null };
    }
  }

  /** It takes its turn, so no measurement starts while a driver is being tried. */
  async function examine(task: string, prepare?: () => Promise<void>): Promise<void> {
    await tasks.inTurn(task, async () => {
      const { phase, remote } = feed.state;
      if (phase !== 'idle' || (remote && remote.status !== 'connected')) return;
      const before = departures;
      await tasks.busyWith('Checking…', async () => {
        await prepare?.();
        const examination = await ask();
        if (departures === before) feed.set({ examination });
      });
    });
  }

  async function lookAgain(changes: DriverSettings): Promise<void> {
    if (Object.keys(changes).length > 0) {
      preferences.set({ drivers: { ...preferences.read().drivers, [address()]: { ...remembered(), ...changes } } });
      await machine.engine().call('driverSettings', changes);
    }
    await machine.scan();
  }

  async function showDoctor(): Promise<void> {
    await workspace.show(START_TAB);
    if (feed.state.tab !== START_TAB || feed.state.phase !== 'idle') return;
    push('command', { name: 'view', args: 'doctor' });
    // The view asks for its first checks by itself.
    if (feed.state.examination) await examine('check the machine');
  }

  return {
    calls: {
      showDoctor: () => void showDoctor(),
      examine: () => examine('check the machine'),
      examineAgain: (changes) => examine('check the machine again', () => lookAgain(changes)),
      saveBundle: () => void saveBundle(context),
    },
    menu: { doctor: showDoctor, bundle: () => saveBundle(context) },
  };
}
