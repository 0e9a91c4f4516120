import type { ReactNode } from 'react';
import { canReplay, capturedTraceOf } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { backToTrace, openReplayForm } from './actions';

export function ReplayButton({ label }: { label: string }): ReactNode {
  const isReady = useShared(canReplay);
  if (useShared(capturedTraceOf) === null) return null;
  return (
    <button disabled={!isReady} title={COMMANDS.replay.keys} onClick={openReplayForm}>
      {label}
    </button>
  );
}

export function BackToTraceButton(): ReactNode {
  const measuring = useIsMeasuring();
  if (useShared(({ traceBehind }) => traceBehind === null)) return null;
  return (
    <button disabled={measuring} onClick={() => void backToTrace()}>
      Back to the trace
    </button>
  );
}
