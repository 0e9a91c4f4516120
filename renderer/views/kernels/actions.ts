import type { KernelOffer } from '../../../core/kernel/from-trace';
import type { KernelOptions } from '../../../core/kernel/options';
import { bridge } from '../../bridge';
import { choose } from '../../choices';
import { startRunWith, useSettings } from '../../settings/store';
import { build, signatureOf, useBuilds, type Signature } from './build';
import { loadDraft, useDrafts } from './draft';
import { errorIn, forParameters, tidied } from './options';
import { showWorkbench } from './pages';

/** What a run would be given: the draft as its fields show it. */
export function kernelOf(draft: KernelOptions, kernels: readonly Signature[]): KernelOptions {
  const signature = signatureOf(kernels, draft);
  return tidied(signature ? { ...forParameters(draft, signature.parameters), name: signature.name } : draft);
}

/** Null unless it builds and its fields are sound, so that nobody gives up a session for a run that cannot start. */
async function readyKernel(): Promise<KernelOptions | null> {
  if (!(await build({ again: true }))) return null;
  const kernel = kernelOf(useDrafts.getState().draft, useBuilds.getState().kernels);
  return errorIn(kernel) ? null : kernel;
}

export async function sweep(): Promise<void> {
  const kernel = await readyKernel();
  if (!kernel) return;
  // A sweep has one figure for each configuration, so it cannot compare governors.
  const governor = useSettings.getState().form.governor === 'performance' ? 'performance' : undefined;
  showWorkbench();
  startRunWith({ experiments: ['kernel'], variants: undefined, governor, kernel });
}

export async function measureFrame(): Promise<void> {
  const kernel = await readyKernel();
  if (!kernel) return;
  choose({ view: 'frame' });
  startRunWith({ experiments: ['frame'], variants: undefined, kernel });
}

async function accept(offer: KernelOffer): Promise<void> {
  showWorkbench();
  if ('reason' in offer) return useDrafts.setState({ refusal: offer.reason });
  loadDraft(offer.kernel, offer.notes);
  await build();
}

export async function openKernelFile(): Promise<void> {
  const offer = await bridge.call('chooseKernelFile', null);
  if (offer) await accept(offer);
}

export async function openTracedKernel(object: number): Promise<void> {
  await accept(await bridge.call('kernelFromTrace', { object }));
}
