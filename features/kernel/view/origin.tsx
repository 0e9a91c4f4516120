// Where a kernel came from, and what it is swept on.
import type { ReactNode } from 'react';
import { hasCapture } from '~/core/session/captured/recording';
import type { KernelOptions } from '~/core/session/kernel-options';
import { bridge } from '~/renderer/bridge';
import { Notice } from '~/renderer/parts/notice';
import { Tip } from '~/renderer/parts/tip';
import { useCanRun } from '~/renderer/settings/store';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { withoutFrame } from '../analysis/next-sweep';
import { traceWithCapture } from './from-trace';
import { edit } from './build';
import { isTraceOpen, useDrafts } from './draft';

export function useIsTraceOpen(kernel: KernelOptions): boolean {
  return useShared((state) => isTraceOpen(state, kernel));
}

function ClosedTrace({ draft }: { draft: KernelOptions }): ReactNode {
  const measuring = useIsMeasuring();
  const actions = (
    <>
      <button className="small" disabled={measuring} onClick={() => void bridge.call('open', null)}>
        Open the trace…
      </button>
      <button className="small" disabled={measuring} onClick={() => edit(withoutFrame(draft))}>
        Use made-up data
      </button>
    </>
  );
  return (
    <Notice tone="warning" title="Its trace is not open" action={actions}>
      The captured data is in that trace.
    </Notice>
  );
}

export function DataNotice(): ReactNode {
  const draft = useDrafts((drafts) => drafts.draft);
  const notes = useDrafts((drafts) => drafts.notes);
  const isOpen = useIsTraceOpen(draft);
  const isLeftOut = useShared(({ session }) => session !== null && hasCapture(session));
  const canRun = useCanRun();
  if (!draft.traced) return null;
  if (draft.traced.captured) return isOpen ? null : <ClosedTrace draft={draft} />;
  const actions = (
    <>
      <Tip about="What the trace lacks">{notes.join(' ')}</Tip>
      {isOpen && !isLeftOut && (
        <button className="small" disabled={!canRun} onClick={() => traceWithCapture(draft)}>
          Trace again with a capture
        </button>
      )}
    </>
  );
  return (
    <Notice tone="note" action={actions}>
      {isLeftOut && 'The captured frame does not launch this kernel. '}
      Sizes and numbers are the program’s, but the contents of buffers and images are made up.
    </Notice>
  );
}
