import type { ReactNode } from 'react';
import { canReplay, capturedTraceOf } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { useShared } from '~/renderer/shared-state';
import { openReplayForm } from './actions';

export function ReplayButton({ label }: { label: string }): ReactNode {
  const isReady = useShared(canReplay);
  if (useShared(capturedTraceOf) === null) return null;
  return (
    <button disabled={!isReady} title={COMMANDS.replay.keys} onClick={openReplayForm}>
      {label}
    </button>
  );
}
