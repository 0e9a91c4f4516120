import { checkKernelOptions } from '../analysis/check';
import type { KernelOffer } from '../analysis/from-trace';
import { namedArguments } from '../analysis/named-arguments';
import type { KernelOptions } from '~/core/session/kernel-options';
import { capturedTraceOf } from '~/core/ipc';
import { sweepGovernor, tune } from '~/features/replay/view/actions';
import { includedFiles } from '~/features/trace/analysis/program-sources';
import { bridge } from '~/renderer/bridge';
import { chooseForNextRun } from '~/renderer/choices';
import { startRunWith } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { build, signatureOf, useBuilds, type Signature } from './build';
import { capturedKernel, changesTo } from './captured';
import { loadDraft, useDrafts, type CapturedKernel, type DraftOrigin } from './draft';
import { errorIn, forParameters, isSame, overrideError, overrideOf, tidied } from './options';
import { showKernelsPage } from './pages';
import { adviceOf } from '../report/standing';

/** What a run would be given: the draft as its fields show it. */
export function kernelOf(draft: KernelOptions, kernels: readonly Signature[]): KernelOptions {
  const signature = signatureOf(kernels, draft);
  return tidied(signature ? { ...forParameters(draft, signature.parameters), name: signature.name } : draft);
}

/** Gives the first error in the draft's fields. */
export function obstacleIn(draft: KernelOptions, kernels: readonly Signature[]): string | undefined {
  const parameters = signatureOf(kernels, draft)?.parameters ?? [];
  const errors = parameters.map((parameter, index) => overrideError(parameter, overrideOf(draft, parameter, index)));
  return errors.find(Boolean) ?? errorIn(kernelOf(draft, kernels));
}

/** Earlier results may have pushed the errors out of sight. */
function showErrors(): void {
  document.querySelector('.bench')?.scrollIntoView({ block: 'nearest' });
}

/** Null unless it builds and its fields are sound, so that nobody gives up a session for a run that cannot start. */
async function readyKernel(): Promise<KernelOptions | null> {
  const built = await build({ again: true });
  const [{ draft }, { kernels }] = [useDrafts.getState(), useBuilds.getState()];
  if (built && !obstacleIn(draft, kernels)) return kernelOf(draft, kernels);
  showErrors();
  return null;
}

/** Only an edited source must build here. The captured one may need headers that only its capture has. */
async function sweepCaptured(captured: CapturedKernel): Promise<void> {
  const isEdited = useDrafts.getState().draft.source !== captured.offered.source;
  const isUnbuilt = isEdited && !(await build({ again: true })) && includedFiles(captured.offered.source).length === 0;
  const { draft, captured: now } = useDrafts.getState();
  if (now !== captured) return;
  if (isUnbuilt || errorIn(draft)) return showErrors();
  useDrafts.setState({ captured: { ...captured, sent: draft } });
  showKernelsPage('workbench');
  tune({ ...changesTo(captured, draft), fastMaths: draft.fastMaths ?? false, call: captured.call });
}

export async function sweep(): Promise<void> {
  const captured = capturedKernel();
  if (captured) return sweepCaptured(captured);
  const kernel = await readyKernel();
  if (!kernel) return;
  showKernelsPage('workbench');
  startRunWith({ experiments: ['kernel'], variants: undefined, governor: sweepGovernor(), kernel });
}

/** A frame takes one configuration: what a sweep of this very kernel advises, or else the first. */
function narrowed(kernel: KernelOptions): KernelOptions {
  const { session } = useShared.getState();
  const isSwept =
    session &&
    !session.trace &&
    session.settings.kernel &&
    isSame(kernelOf(session.settings.kernel, useBuilds.getState().kernels), kernel);
  const best = isSwept && session.workbench ? adviceOf(session.workbench) : undefined;
  // A frame runs on the global size that was given.
  const advised = best?.globalChange ? { ...best, local: null } : best;
  const { builds, locals } = checkKernelOptions(kernel);
  const defines = Object.entries(advised?.defines ?? builds[0] ?? {}).map(([name, value]) => `${name}=${value}`);
  // Without a global size the frame has a grid of its own, which the sweep's local size need not divide.
  const local = advised && kernel.global ? advised.local?.join('x') : (kernel.alsoLocal ?? locals?.[0]?.join('x'));
  return { ...kernel, defines, local, alsoLocal: undefined };
}

export async function measureFrame(): Promise<void> {
  const kernel = await readyKernel();
  if (!kernel) return;
  chooseForNextRun({ view: 'frame' });
  // Sizes alone would leave the kernel without a width and a height.
  startRunWith({ experiments: ['frame'], variants: undefined, sizes: undefined, kernel: narrowed(kernel) });
}

export async function acceptKernel(offer: KernelOffer, origin?: DraftOrigin): Promise<void> {
  showKernelsPage('workbench');
  if ('reason' in offer) return useDrafts.setState({ refusal: offer.reason });
  loadDraft(offer.kernel, offer.notes, origin);
  await build();
}

export async function openKernelFile(): Promise<void> {
  const offer = await bridge.call('chooseKernelFile', null);
  if (offer) await acceptKernel(offer);
}

export async function openTracedKernel(object: number, call: number): Promise<void> {
  const trace = capturedTraceOf(useShared.getState());
  const offer = await bridge.call('kernelFromTrace', { object, call });
  if (trace === null) await acceptKernel(offer, { isTraced: true });
  else if ('kernel' in offer) {
    // The notes tell of what is made up, and here nothing is.
    await acceptKernel({ ...offer, notes: [] }, { isTraced: true, captured: { trace, call, offered: offer.kernel } });
  } else {
    // There is no source to show, but the captured binary can be swept.
    showKernelsPage('workbench');
    return tune({ call });
  }
  const { draft } = useDrafts.getState();
  const signature = useBuilds.getState().kernels.find(({ name }) => name === draft.name);
  // Whatever was typed into the arguments during the build stays as it is.
  if (!signature || !('kernel' in offer) || draft.args !== offer.kernel.args) return;
  useDrafts.setState({ draft: { ...draft, args: namedArguments(draft.args ?? [], signature.parameters) } });
}
