import { dialog } from 'electron';
import { dirname, join } from 'node:path';
import { messageOf } from '~/core/errors';
import type { WindowContext, WindowHandlers } from '~/electron/context';
import { ALL_FILES } from '~/electron/dialogs';
import { KERNEL_EXTENSIONS } from '~/electron/incoming-files';
import { writeOutput } from '~/engine/session-file/output-file';
import { includesFor } from './measure/includes';
import type { KernelOffer } from './analysis/from-trace';
import type { calls } from './calls';
import type { jobs } from './jobs';
import { readKernelFile } from './measure/kernel-file';

const FILTERS = [{ name: 'OpenCL C', extensions: KERNEL_EXTENSIONS }, ALL_FILES];
const DATA_FILTERS = [ALL_FILES, { name: 'NumPy arrays', extensions: ['npy'] }];

async function offerOf(path: string): Promise<KernelOffer> {
  try {
    return { kernel: await readKernelFile(path), notes: [] };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}

async function mayDiscard(context: WindowContext, source: string, detail?: string): Promise<boolean> {
  const choice = await context.dialogs.askToSave({
    title: 'Unsaved kernel',
    message: 'Save the kernel that you typed before closing?',
    detail: detail ?? `It is not in the session on show. It begins:\n\n${source.trim().slice(0, 160)}`,
  });
  if (choice !== 'save') return choice === 'discard';
  const { canceled, filePath } = await dialog.showSaveDialog(context.window, {
    title: 'Save the kernel',
    defaultPath: join(context.preferences.folder, 'kernel.cl'),
    filters: FILTERS,
    properties: ['showOverwriteConfirmation'],
  });
  if (canceled || !filePath) return false;
  return writeOutput(filePath, 'source', source).then(
    () => true,
    (error: unknown) => mayDiscard(context, source, messageOf(error)),
  );
}

export function createHandlers(context: WindowContext): WindowHandlers<typeof calls> {
  const { push, tasks, analysis, dialogs, preferences, machine, tabs } = context;
  /** What was typed into the workbench and is in no session. */
  let unswept: string[] = [];
  let isAsking = false;
  return {
    calls: {
      inspectKernel(request) {
        const engine = machine.engine();
        // A build needs no data.
        const includes = includesFor(engine, { ...request.kernel, args: [] });
        return engine.call('inspectKernel', { ...request, includes });
      },
      unsweptKernels: ({ sources }) => void (unswept = sources),
      recallKernels: () => unswept,
      async chooseKernelFile() {
        const [path] = await dialogs.pathsToOpen({ title: 'Open a kernel', filters: FILTERS });
        if (!path) return null;
        preferences.folder = dirname(path);
        return offerOf(path);
      },
      async chooseDataFile() {
        const [path = null] = await dialogs.pathsToOpen({ title: 'Choose the data', filters: DATA_FILTERS });
        return path;
      },
      kernelFromTrace(launch) {
        const { recording } = tabs.shown;
        const job = analysis.jobs<typeof jobs>(recording);
        return tasks.busyWith('Finding the kernel’s launches…', () => job('kernelFromTrace', { recording, ...launch }));
      },
    },
    files: { workbench: async ([path]) => push('command', { name: 'kernel', args: await offerOf(path!) }) },
    async mayClose() {
      if (isAsking) return false;
      isAsking = true;
      try {
        for (const source of unswept) if (!(await mayDiscard(context, source))) return false;
        return true;
      } finally {
        isAsking = false;
      }
    },
  };
}
