// What is typed into the workbench. It outlives the view, and every session.
import { create } from 'zustand';
import type { SharedState } from '../../../core/ipc';
import type { KernelOptions } from '../../../core/kernel/options';
import { useShared } from '../../shared-state';
import { isSame } from './options';
import { SAMPLE } from './sample';

interface Drafts {
  draft: KernelOptions;
  /** Rises whenever the draft is replaced by another, rather than edited. */
  generation: number;
  edited: boolean;
  /** Edited drafts that another kernel took the place of, the latest last. */
  setAside: KernelOptions[];
  /** What a trace could not bring. */
  notes: string[];
  /** Why the last file or traced kernel could not be opened. */
  refusal: string | null;
}

export const useDrafts = create<Drafts>(() => ({
  draft: SAMPLE,
  generation: 0,
  edited: false,
  setAside: [],
  notes: [],
  refusal: null,
}));

/** Shows another kernel, and builds nothing. What the user had typed is set aside, never dropped. */
export function loadDraft(kernel: KernelOptions, notes: string[] = []): void {
  useDrafts.setState(({ draft, generation, edited, setAside }) => ({
    draft: kernel,
    generation: generation + 1,
    edited: false,
    setAside: edited && !isSame(draft, kernel) ? [...setAside, draft] : setAside,
    notes,
    refusal: null,
  }));
}

export function takeSetAside(): KernelOptions | undefined {
  const { setAside } = useDrafts.getState();
  useDrafts.setState({ setAside: setAside.slice(0, -1) });
  return setAside.at(-1);
}

export function bringBack(): void {
  const kernel = takeSetAside();
  if (!kernel) return;
  loadDraft(kernel);
  useDrafts.setState({ edited: true });
}

/** Saving an opened file again does not change this. */
export function openedFileOf({ origin, session }: SharedState): string | undefined {
  return origin?.source === 'file' ? session?.startedAt : undefined;
}

useShared.subscribe((state, before) => {
  const kernel = state.session?.settings.kernel;
  const file = openedFileOf(state);
  if (kernel && file && file !== openedFileOf(before)) loadDraft(kernel);
});
