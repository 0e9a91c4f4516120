// Ties the workbench's draft to a kernel of a captured frame, whose arguments and data a sweep then takes.
import { capturedTraceOf } from '~/core/ipc';
import type { KernelOptions } from '~/core/session/kernel-options';
import { useShared } from '~/renderer/shared-state';
import { useDrafts, type CapturedKernel } from './draft';
import { tidied } from './options';

/** The tie holds only while the window has that trace. */
export function capturedKernel(): CapturedKernel | null {
  const { captured } = useDrafts.getState();
  return captured?.trace === capturedTraceOf(useShared.getState()) ? captured : null;
}

export function useCapturedKernel(): CapturedKernel | null {
  const captured = useDrafts((drafts) => drafts.captured);
  return captured?.trace === useShared(capturedTraceOf) ? captured : null;
}

/** The captured build options stay, and the user's follow them after a space. */
export function addedOptions({ offered }: CapturedKernel, { buildOptions = '' }: KernelOptions): string {
  return buildOptions.slice((offered.buildOptions ?? '').length + 1);
}

export function withAddedOptions({ offered }: CapturedKernel, typed: string): string {
  return `${offered.buildOptions ?? ''} ${typed}`;
}

/** Gives what the user has changed. The capture has the rest, and knows it better. */
export function changesTo(captured: CapturedKernel, draft: KernelOptions): Partial<KernelOptions> {
  const { offered } = captured;
  const before = tidied({ ...offered, buildOptions: undefined });
  const now = tidied({ ...draft, name: offered.name, args: offered.args, buildOptions: addedOptions(captured, draft) });
  const keys = Object.keys(now) as (keyof KernelOptions)[];
  const changed = keys.filter((key) => JSON.stringify(now[key]) !== JSON.stringify(before[key]));
  return Object.fromEntries(changed.map((key) => [key, now[key]]));
}
