// Brings a traced kernel into the workbench.
import { hasCapture } from '~/core/session/captured/recording';
import type { KernelOptions } from '~/core/session/kernel-options';
import { bridge } from '~/renderer/bridge';
import { choose } from '~/renderer/choices';
import { useShared } from '~/renderer/shared-state';
import { namedArguments } from '../analysis/named-arguments';
import { build, forgetBuild, useBuilds } from './build';
import { isTraceOpen, loadDraft, useDrafts } from './draft';

export async function openTracedKernel(object: number, call: number): Promise<void> {
  const offer = await bridge.call('kernelFromTrace', { object, call });
  if (!offer || !isTraceOpen(useShared.getState(), offer.kernel)) return;
  const { kernel, notes } = offer;
  forgetBuild();
  loadDraft(kernel, notes);
  choose({ view: 'workbench' });
  await build();
  const { draft } = useDrafts.getState();
  const signature = useBuilds.getState().kernels.find(({ name }) => name === draft.name);
  // Whatever the user has typed into the arguments stays as it is.
  if (!signature || !draft.args?.every((text) => /^\d+=./.test(text)) || draft.args !== kernel.args) return;
  useDrafts.setState({ draft: { ...draft, args: namedArguments(draft.args, signature.parameters) } });
}

/** This kernel is to be brought in from the trace that repeats its own. */
let awaited: KernelOptions | null = null;

export function traceWithCapture(kernel: KernelOptions): void {
  awaited = kernel;
  void bridge.call('traceAgain', { edit: false, capture: true });
}

useShared.subscribe(({ phase, session }, before) => {
  if (!awaited || phase !== 'idle' || before.phase === 'idle') return;
  const { name, traced } = awaited;
  awaited = null;
  if (!session?.trace || !hasCapture(session) || session.earlier?.session.startedAt !== traced?.trace) return;
  const row = session.trace.kernels.find((each) => each.name === name);
  if (row) void openTracedKernel(row.object, row.call);
});
