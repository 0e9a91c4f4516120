import { dialog, type BrowserWindow } from 'electron';
import { dirname } from 'node:path';
import { messageOf } from '../core/errors';
import type { KernelOffer } from '../core/kernel/from-trace';
import { readKernelFile } from '../engine/workbench/kernel-file';

const FILTERS = [
  { name: 'OpenCL C', extensions: ['cl', 'ocl', 'opencl'] },
  { name: 'All files', extensions: ['*'] },
];

let folder = process.cwd();

/** Null if the user cancelled. */
export async function chooseKernelFile(window: BrowserWindow): Promise<KernelOffer | null> {
  const { canceled, filePaths } = await dialog.showOpenDialog(window, {
    title: 'Open a kernel',
    defaultPath: folder,
    filters: FILTERS,
    properties: ['openFile'],
  });
  const [path] = filePaths;
  if (canceled || !path) return null;
  folder = dirname(path);
  try {
    return { kernel: await readKernelFile(path), notes: [] };
  } catch (error) {
    return { reason: messageOf(error) };
  }
}
