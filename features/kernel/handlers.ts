import { dirname, join } from 'node:path';
import { InputError } from '~/core/errors';
import { START_TAB } from '~/core/ipc';
import { hasCapture } from '~/core/session/captured/recording';
import type { KernelOptions } from '~/core/session/kernel-options';
import { measuredOf } from '~/core/session/kinds';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { ALL_FILES } from '~/electron/dialogs';
import { KERNEL_EXTENSIONS } from '~/electron/incoming-files';
import type { Tab } from '~/electron/tabs/tab';
import { loadCapture } from '~/engine/session-file/capture';
import { writeOutput } from '~/engine/session-file/output-file';
import { kernelFromCapture, originOf, rowOfKernel } from '~/features/tune/measure/offer';
import type { KernelOffer } from './analysis/from-trace';
import { SAMPLE } from './analysis/sample';
import type { calls } from './calls';
import type { jobs } from './jobs';
import { includesFor } from './measure/includes';
import { readKernelFile } from './measure/kernel-file';
import { StartDraft } from './measure/start-draft';

const FILTERS = [{ name: 'OpenCL C', extensions: KERNEL_EXTENSIONS }, ALL_FILES];
const DATA_FILTERS = [ALL_FILES, { name: 'NumPy arrays', extensions: ['npy'] }];

const REPLACE = {
  title: 'Edited kernel',
  message: 'Replace the kernel that you edited?',
  detail: 'Your edit is in no sweep and in no file of its own.',
};
const NOT_KEPT = {
  title: 'Unsaved kernel',
  message: 'Save the kernel that you typed before closing?',
  detail: 'It is on the Start tab, and could not be kept for the next start.',
};

async function tracedOffer({ analysis, tabs }: WindowContext, object: number, call: number): Promise<KernelOffer> {
  const { recording } = tabs.shown;
  const { session, trace: data } = recording ?? {};
  const row = session?.trace && data && rowOfKernel(session, data, object);
  if (!recording || !session?.trace || !data || !row) return { reason: 'The trace has no launch of this kernel.' };
  const captured = hasCapture(session) && kernelFromCapture(session, data, await loadCapture(recording), row);
  if (captured) return { kernel: captured, notes: [] };
  const offer = await analysis.jobs<typeof jobs>(recording)('kernelFromTrace', { recording, object, call });
  if ('reason' in offer) return offer;
  const traced = { ...originOf(session, row, call), local: offer.kernel.alsoLocal?.split('x').map(Number) };
  return { ...offer, kernel: { ...offer.kernel, traced } };
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { push, tasks, dialogs, preferences, machine, tabs, workspace } = context;
  const onStart = new StartDraft();
  /** These sources came from a file or a trace, or went to a file. */
  const elsewhere = new Set([SAMPLE.source]);
  const draftOf = (tab: Tab): KernelOptions | undefined =>
    (tab === tabs.start ? onStart.kernel : tab.session?.draft) ?? undefined;
  const markStart = (): void => tabs.start.set({ savesKernel: true });

  function isOnlyCopy(tab: Tab): boolean {
    const { source = '' } = draftOf(tab) ?? {};
    const isSwept = tabs.open.some(({ session }) => measuredOf(session)?.settings.kernel?.source === source);
    return source.trim() !== '' && !isSwept && !elsewhere.has(source);
  }

  const mayReplace = async (tab: Tab): Promise<boolean> => !isOnlyCopy(tab) || dialogs.confirm(REPLACE, 'Replace');

  async function saveSource({ source, name, path }: KernelOptions): Promise<boolean> {
    const defaultPath = path ?? join(preferences.folder, `${/^\w+$/.exec(name ?? '')?.[0] ?? 'kernel'}.cl`);
    const chosen = await dialogs.pathToWrite({
      title: 'Save the kernel',
      defaultPath,
      label: 'OpenCL C',
      extension: 'cl',
    });
    if (chosen === null) return false;
    await writeOutput(chosen, 'source', source);
    elsewhere.add(source);
    return true;
  }
  workspace.saveStart = async () => void (onStart.kernel && (await saveSource(onStart.kernel)));

  /** A file goes to the workbench on show if `isHere`, and else to that of the Start tab. */
  async function openFile(path: string, isHere: boolean): Promise<void> {
    if (!isHere) await workspace.show(START_TAB);
    await tasks.inTurn('open the kernel', async () => {
      const kernel = await readKernelFile(path);
      if (!(await mayReplace(tabs.shown))) return;
      elsewhere.add(kernel.source);
      push('command', { name: 'kernel', args: kernel });
    });
  }

  return {
    calls: {
      inspectKernel(request) {
        const engine = machine.engine();
        // A build needs no data.
        const includes = includesFor(engine, { ...request.kernel, args: [] });
        return engine.call('inspectKernel', { ...request, includes });
      },
      keepDraft({ tab, draft }) {
        if (tab !== tabs.shown.id) return;
        if (tab !== START_TAB) return tabs.shown.typed({ draft: draft ?? undefined });
        if (!onStart.kernel) markStart();
        onStart.typed(draft ?? SAMPLE);
      },
      draftSwept({ tab: id }) {
        const tab = tabs.open.find((each) => each.id === id);
        if (tab?.session?.trace && tab.session.draft) tab.set({ broughtKernel: tab.session.draft });
        tab?.dropDraft();
      },
      recallDraft() {
        if (onStart.kernel) markStart();
        return onStart.kernel;
      },
      saveKernelFile: async (kernel) => void (await tasks.inTurn('save the kernel', () => saveSource(kernel))),
      async chooseKernelFile({ isHere }) {
        const [path] = await dialogs.pathsToOpen({ title: 'Open a kernel', filters: FILTERS });
        if (!path) return;
        preferences.folder = dirname(path);
        await openFile(path, isHere);
      },
      async chooseDataFile() {
        const [path = null] = await dialogs.pathsToOpen({ title: 'Choose the data', filters: DATA_FILTERS });
        return path;
      },
      async kernelFromTrace({ object, call }) {
        const brought = await tasks.inTurn('tune the kernel', async () => {
          const tab = tabs.shown;
          const offer = await tasks.busyWith('Finding the kernel’s launches…', () =>
            tracedOffer(context, object, call),
          );
          if ('reason' in offer) throw new InputError(offer.reason);
          elsewhere.add(offer.kernel.source);
          const edited = draftOf(tab);
          if (edited && edited.traced?.call === offer.kernel.traced?.call) return { ...offer, kernel: edited };
          if (!(await mayReplace(tab))) return null;
          if (edited) tab.typed({ draft: undefined });
          tab.set({ broughtKernel: offer.kernel });
          return offer;
        });
        return brought ?? null;
      },
    },
    files: { workbench: ([path]) => openFile(path!, false) },
    async mayClose() {
      const { kernel } = onStart;
      if (!kernel || onStart.isKept() || !isOnlyCopy(tabs.start)) return true;
      const mayClose = await tasks.inTurn('save the kernel', async () => {
        const choice = await dialogs.askToSave(NOT_KEPT);
        return choice === 'save' ? saveSource(kernel) : choice === 'discard';
      });
      return mayClose ?? false;
    },
  };
}
