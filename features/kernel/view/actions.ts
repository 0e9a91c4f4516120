import { capturedTraceOf, type SharedState } from '~/core/ipc';
import { BINARY_ONLY, type KernelOptions } from '~/core/session/kernel-options';
import type { Workbench } from '~/core/session/workbench';
import { sweepGovernor, tune } from '~/features/replay/view/actions';
import { includedFiles } from '~/features/trace/analysis/program-sources';
import { bridge } from '~/renderer/bridge';
import { choose, chooseForNextRun } from '~/renderer/choices';
import { deviceOption, startRunWith } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { checkKernelOptions } from '../analysis/check';
import { longerSweep, withoutFrame } from '../analysis/next-sweep';
import { kernelNamesIn } from '../analysis/revision';
import { adviceOf } from '../report/standing';
import { build, forgetBuild, signatureOf, useBuilds, type Signature } from './build';
import { keepDraft, kernelOfTab, loadDraft, noteSending, sweptKernel, useDrafts } from './draft';
import { errorIn, forParameters, isSame, overrideError, overrideOf, tidied } from './options';

/** What a run would be given: the draft as its fields show it. */
export function kernelOf(draft: KernelOptions, kernels: readonly Signature[]): KernelOptions {
  const signature = draft.traced?.captured ? undefined : signatureOf(kernels, draft);
  return tidied(signature ? { ...forParameters(draft, signature.parameters), name: signature.name } : draft);
}

/** Gives the first error in the draft's fields. */
export function obstacleIn(draft: KernelOptions, kernels: readonly Signature[]): string | undefined {
  if (draft.traced?.captured) return errorIn(draft);
  const parameters = signatureOf(kernels, draft)?.parameters ?? [];
  const errors = parameters.map((parameter, index) => overrideError(parameter, overrideOf(draft, parameter, index)));
  return errors.find(Boolean) ?? errorIn(kernelOf(draft, kernels));
}

/** Gives null unless it builds and its fields are sound. */
async function readyKernel(): Promise<KernelOptions | null> {
  const { draft: before, identity } = useDrafts.getState();
  // A captured source may need headers that only the traced machine has. Its binary can still be swept.
  const needsNoBuild = before.traced?.captured && (before.source === BINARY_ONLY || includedFiles(before.source)[0]);
  const built = needsNoBuild || (await build({ again: true }));
  const [now, { kernels }] = [useDrafts.getState(), useBuilds.getState()];
  if (now.identity !== identity) return null;
  if (built && !obstacleIn(now.draft, kernels)) return kernelOf(now.draft, kernels);
  document.querySelector('.diagnostics, [aria-invalid=true]')?.scrollIntoView({ block: 'nearest' });
  return null;
}

function startSweep(kernel: KernelOptions): void {
  const { traced, source, fastMaths = false, ...options } = kernel;
  if (!traced?.captured)
    return startRunWith({ experiments: ['kernel'], variants: undefined, governor: sweepGovernor(), kernel });
  tune({ ...options, ...(source !== BINARY_ONLY && { source }), fastMaths, call: traced.call });
}

export async function sweep(): Promise<void> {
  const kernel = await readyKernel();
  if (!kernel) return;
  noteSending();
  startSweep(kernel);
}

export function measureLonger(swept: KernelOptions, workbench: Workbench): void {
  startSweep(longerSweep(swept, workbench));
}

/** A frame takes one configuration: what a sweep of this very kernel advises, or else the first. */
function narrowed(given: KernelOptions): KernelOptions {
  const state = useShared.getState();
  const [swept, workbench] = [sweptKernel(state), state.session?.workbench];
  const isSwept = swept && (swept === given || isSame(kernelOf(swept, useBuilds.getState().kernels), given));
  const best = isSwept && workbench ? adviceOf(workbench) : undefined;
  // A frame runs on the global size that was given.
  const advised = best?.globalChange ? { ...best, local: null } : best;
  const kernel = tidied(withoutFrame(given));
  const { builds, locals } = checkKernelOptions(kernel);
  const defines = Object.entries(advised?.defines ?? builds[0] ?? {}).map(([name, value]) => `${name}=${value}`);
  // Without a global size the frame has a grid of its own, which the sweep's local size need not divide.
  const local = advised && kernel.global ? advised.local?.join('x') : (kernel.alsoLocal ?? locals?.[0]?.join('x'));
  return { ...kernel, defines, local, alsoLocal: undefined };
}

function startFrame(kernel: KernelOptions, options: { governor?: string } = {}): void {
  // Sizes alone would leave the kernel without a width and a height.
  startRunWith({ experiments: ['frame'], variants: undefined, sizes: undefined, kernel: narrowed(kernel), ...options });
}

export async function measureFrame(): Promise<void> {
  const kernel = await readyKernel();
  if (!kernel) return;
  chooseForNextRun({ view: 'frame' });
  startFrame(kernel);
}

/** Says whether the tab on show has measured the user's kernel, or a captured frame that is still at hand. */
export function hasOwnMeasurement(state: SharedState): boolean {
  return sweptKernel(state) !== undefined || (!state.session?.trace && capturedTraceOf(state) !== null);
}

/** Compares the governors on that. A captured kernel is measured in its own frame. */
export function compareOnOwnWork(): void {
  const state = useShared.getState();
  const [kernel, trace] = [sweptKernel(state), capturedTraceOf(state)];
  if (trace !== null) void bridge.call('replay', { trace, device: deviceOption(), governor: 'compare' });
  else if (kernel) startFrame(kernel, { governor: 'compare' });
}

export function openKernelFile(): void {
  const state = useShared.getState();
  void bridge.call('chooseKernelFile', { isHere: kernelOfTab(state) !== undefined });
}

/** A file that has the workbench's traced kernel is taken as an edit of it. */
export async function acceptFile(file: KernelOptions): Promise<void> {
  const { draft } = useDrafts.getState();
  const isEdit = draft.traced && kernelNamesIn(file.source).includes(draft.name ?? '');
  const kernel = isEdit ? { ...draft, source: file.source, path: file.path } : file;
  forgetBuild();
  loadDraft(kernel);
  keepDraft({ draft: kernel });
  choose({ view: 'workbench' });
  await build();
}
