// What each tab has in its workbench. The main process keeps every edit, in the tab's session or for the Start tab.
import { create } from 'zustand';
import type { SharedState } from '~/core/ipc';
import type { KernelOptions } from '~/core/session/kernel-options';
import { measuredOf } from '~/core/session/kinds';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';
import { keepPerTab } from '~/renderer/tab-state';
import type { Revision } from '../analysis/revision';
import { SAMPLE } from '../analysis/sample';
import { isSame } from './options';

interface Drafts extends Revision {
  /** Stands for one text with its undo history, and is replaced when another is loaded. */
  identity: object;
  /** These say what a trace could not bring. */
  notes: string[];
}

/** Gives the kernel that the session's results are of. */
export function sweptKernel({ session }: SharedState): KernelOptions | undefined {
  return measuredOf(session)?.settings.kernel ?? undefined;
}

/** Gives the kernel that a tab's workbench starts with, if it has one of its own. */
export function kernelOfTab(state: SharedState): KernelOptions | undefined {
  return state.session?.draft ?? state.broughtKernel ?? sweptKernel(state);
}

function fresh(draft: KernelOptions, notes: string[] = []): Drafts {
  return { draft, notes, identity: {}, cut: null, replaced: null };
}

export const useDrafts = create<Drafts>(() => fresh(SAMPLE));

keepPerTab(useDrafts, () => fresh(kernelOfTab(useShared.getState()) ?? SAMPLE));

/** This is the draft that was last sent to be swept, with its tab. */
let sent: { tab: number; source: string } | null = null;
const sweptFrom = new Set<number>();

export function noteSending(): void {
  sent = { tab: useShared.getState().tab, source: useDrafts.getState().draft.source };
}

// An edit goes with its sweep, so the tab that it was made in shows the source of its own results again.
useShared.subscribe((state, before) => {
  if (state.tab !== before.tab && sweptFrom.delete(state.tab))
    useDrafts.setState(({ draft }) => ({ draft: kernelOfTab(state) ?? draft }));
  if (!sent || state.phase !== 'idle' || before.phase === 'idle') return;
  if (state.tab !== sent.tab && state.session?.workbench && sweptKernel(state)?.source === sent.source) {
    sweptFrom.add(sent.tab);
    void bridge.call('draftSwept', { tab: sent.tab });
  }
  sent = null;
});

/** Shows another kernel, and builds nothing. */
export function loadDraft(kernel: KernelOptions, notes?: string[]): void {
  useDrafts.setState(fresh(kernel, notes));
}

/** Takes the user's change. A draft that is as it was swept need not be kept. */
export function keepDraft(changes: Pick<Revision, 'draft'> | Revision): void {
  useDrafts.setState(changes);
  const [state, { draft }] = [useShared.getState(), changes];
  const swept = sweptKernel(state);
  void bridge.call('keepDraft', { tab: state.tab, draft: swept && isSame(swept, draft) ? null : draft });
}

export function useIsCaptured(): boolean {
  return useDrafts(({ draft }) => draft.traced?.captured !== undefined);
}

/** Says whether the trace that a kernel came from is on show, or open in another tab. */
export function isTraceOpen({ session, traceBehind }: SharedState, { traced }: KernelOptions): boolean {
  return traced !== undefined && [session?.startedAt, traceBehind].includes(traced.trace);
}
