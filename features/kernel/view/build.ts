// Builds the draft, to learn its errors and its kernels. Only the user's action or edit leads here.
import { messageOf } from '~/core/errors';
import { create } from 'zustand';
import type { Inspection, InspectionRequest } from '../analysis/inspection';
import { BINARY_ONLY, type KernelOptions } from '~/core/session/kernel-options';
import { bridge } from '~/renderer/bridge';
import { deviceOption } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { keepPerTab } from '~/renderer/tab-state';
import { withoutFrame } from '../analysis/next-sweep';
import { revised } from '../analysis/revision';
import { keepDraft, kernelOfTab, useDrafts } from './draft';
import { errorIn, tidied } from './options';

export type Signature = Inspection['kernels'][number];

interface Builds {
  building: boolean;
  /** The latest answer, and the source that it is of. */
  last: { question: string; source: string; inspection: Inspection } | null;
  /** The kernels come from the last build that worked, so that the arguments stay put while an error is mended. */
  kernels: Signature[];
}

/** The pause is long enough that a build does not start between two keys. */
const TYPING_PAUSE_MS = 700;

const UNBUILT: Builds = { building: false, last: null, kernels: [] };

export const useBuilds = create<Builds>(() => UNBUILT);
let pause: number | undefined;
let queue: Promise<unknown> = Promise.resolve();

/** The kernel that the draft names, or else the first. */
export function signatureOf(kernels: readonly Signature[], { name }: KernelOptions): Signature | undefined {
  return kernels.find((kernel) => kernel.name === name) ?? kernels[0];
}

/** The request has only what bears on the build and on the defaults. A field that has an error is left out. */
function requestOf(draft: KernelOptions): InspectionRequest {
  const { source, path, buildOptions, global, defines } = tidied(withoutFrame(draft));
  const sound = [{ global }, { defines }].filter((field) => !errorIn(field));
  return { kernel: Object.assign({ source, path, buildOptions }, ...sound), device: deviceOption() ?? null };
}

function refused(message: string): Inspection {
  const diagnostic = { severity: 'error', message, file: null, line: null, column: null } as const;
  return { built: false, diagnostics: [diagnostic], log: '', kernels: [] };
}

async function inspect(request: InspectionRequest): Promise<Inspection> {
  const error = errorIn({ source: request.kernel.source });
  if (error) return refused(error);
  return bridge.call('inspectKernel', request).catch((failure: unknown) => refused(messageOf(failure)));
}

async function buildNow(again: boolean): Promise<boolean> {
  const { draft, identity } = useDrafts.getState();
  if (useShared.getState().phase !== 'idle' || draft.source === BINARY_ONLY) return false;
  const request = requestOf(draft);
  const question = JSON.stringify(request);
  const { last } = useBuilds.getState();
  if (!again && last?.question === question) return last.inspection.built;

  useBuilds.setState({ building: true });
  const inspection = await inspect(request);
  const now = useDrafts.getState();
  const isWanted = now.identity === identity && JSON.stringify(requestOf(now.draft)) === question;
  useBuilds.setState({
    building: false,
    ...(isWanted && { last: { question, source: draft.source, inspection } }),
    ...(isWanted && inspection.built && { kernels: inspection.kernels }),
  });
  return isWanted && inspection.built;
}

/**
 * Whether the draft, as it still stands, builds. One build runs at a time.
 * `again` is for when nothing here has changed but an included file may have.
 */
export function build({ again = false } = {}): Promise<boolean> {
  window.clearTimeout(pause);
  const { identity } = useDrafts.getState();
  // The kernel of a tab that was shown meanwhile is not what the user asked to build.
  const built = queue.then(() => useDrafts.getState().identity === identity && buildNow(again));
  queue = built;
  return built;
}

function buildSoon(): void {
  window.clearTimeout(pause);
  pause = window.setTimeout(build, TYPING_PAUSE_MS);
}

/** The editor can undo what this does to the source. */
export function replaceDraft(draft: KernelOptions): void {
  keepDraft({ draft, cut: null, replaced: null });
  buildSoon();
}

export function edit(changes: Partial<KernelOptions>): void {
  keepDraft({ draft: { ...useDrafts.getState().draft, ...changes } });
  buildSoon();
}

/** `removed` is the text that the change took out. */
export function editSource(source: string, removed: string): void {
  const before = useDrafts.getState();
  const after = revised(before, source, removed);
  if (after.replaced !== before.replaced) useBuilds.setState(UNBUILT);
  keepDraft(after);
  buildSoon();
}

/** Forgets the last build, for a kernel that is about to be loaded. */
export function forgetBuild(): void {
  useBuilds.setState(UNBUILT);
}

// The tab that a sweep opens has the source that was built just before.
keepPerTab(useBuilds, (left) => {
  const state = useShared.getState();
  const isSwept = state.origin?.source === 'run' && kernelOfTab(state)?.source === left.last?.source;
  return isSwept ? left : UNBUILT;
});

useShared.subscribe(({ tab }, before) => {
  if (tab === before.tab) return;
  window.clearTimeout(pause);
  useBuilds.setState({ building: false });
});
