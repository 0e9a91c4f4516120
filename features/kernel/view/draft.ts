// What is typed into the workbench. It outlives the view, and every session.
import { measuredOf } from '~/core/session/kinds';
import { create } from 'zustand';
import type { SharedState } from '~/core/ipc';
import type { KernelOptions } from '~/core/session/kernel-options';
import { bridge } from '~/renderer/bridge';
import { useShared } from '~/renderer/shared-state';
import { isSame } from './options';
import { SAMPLE } from './sample';

export interface CapturedKernel {
  /** The trace began at this time, and `call` is the row of one of the kernel's launches in it. */
  trace: string;
  call: number;
  /** This is the draft as the trace gave it. */
  offered: KernelOptions;
  /** These are the draft as it was last sent to be swept, and as the sweep on show had it. */
  sent?: KernelOptions;
  swept?: KernelOptions;
}

interface Drafts {
  draft: KernelOptions;
  /** Rises whenever the draft is replaced by another, rather than edited. */
  generation: number;
  edited: boolean;
  /** The source as it came from a file, a trace or a session, where it still is. */
  original: string | null;
  /** Edited drafts that another kernel took the place of, the latest last. */
  setAside: KernelOptions[];
  captured: CapturedKernel | null;
  /** The draft came from a trace, which has its buffers' sizes but not their contents. */
  isTraced: boolean;
  /** What a trace could not bring. */
  notes: string[];
  /** Why the last file or traced kernel could not be opened. */
  refusal: string | null;
}

export type DraftOrigin = Partial<Pick<Drafts, 'captured' | 'isTraced'>>;

export const useDrafts = create<Drafts>(() => ({
  draft: SAMPLE,
  generation: 0,
  edited: false,
  original: SAMPLE.source,
  setAside: [],
  captured: null,
  isTraced: false,
  notes: [],
  refusal: null,
}));

/** Shows another kernel, and builds nothing. What the user had typed is set aside, never dropped. */
export function loadDraft(kernel: KernelOptions, notes: string[] = [], origin: DraftOrigin = {}): void {
  useDrafts.setState(({ draft, generation, edited, setAside }) => ({
    draft: kernel,
    generation: generation + 1,
    edited: false,
    original: kernel.source,
    setAside: edited && !isSame(draft, kernel) ? [...setAside, draft] : setAside,
    captured: null,
    isTraced: false,
    ...origin,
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
  useDrafts.setState({ edited: true, original: null });
}

/** Brings back what was typed into a page that crashed. The first was the one on show. */
export function restoreDrafts(sources: readonly string[]): void {
  const [draft, ...setAside] = sources.map((source) => ({ source }));
  if (!draft) return;
  loadDraft(draft);
  useDrafts.setState({ edited: true, original: null, setAside });
}

/** Saving an opened file again does not change this. */
export function openedFileOf({ origin, session }: SharedState): string | undefined {
  return origin?.source === 'file' ? session?.startedAt : undefined;
}

/** The main process asks about drafts that were never swept before the window closes. */
function reportUnswept(): void {
  const { draft, original, setAside } = useDrafts.getState();
  const safe = [original, SAMPLE.source, measuredOf(useShared.getState().session)?.settings.kernel?.source];
  const typed = new Set([draft, ...setAside].map(({ source }) => source));
  void bridge.call('unsweptKernels', { sources: [...typed].filter((text) => text.trim() && !safe.includes(text)) });
}

useDrafts.subscribe(reportUnswept);

useShared.subscribe((state, before) => {
  if (state.session?.startedAt !== before.session?.startedAt) {
    const { captured } = useDrafts.getState();
    if (captured)
      useDrafts.setState({ captured: { ...captured, swept: state.traceBehind ? captured.sent : undefined } });
    reportUnswept();
  }
  const kernel = measuredOf(state.session)?.settings.kernel;
  const file = openedFileOf(state);
  if (kernel && file && file !== openedFileOf(before)) loadDraft(kernel);
});
