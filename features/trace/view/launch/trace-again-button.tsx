import type { ReactNode } from 'react';
import { COMMANDS } from '~/core/menus';
import { bridge } from '~/renderer/bridge';
import { useCanTrace } from './store';

export function TraceAgainButton({ primary = false }: { primary?: boolean }): ReactNode {
  return (
    <button
      className={primary ? 'primary' : undefined}
      title={`Repeats the launch, and compares it with this one (${COMMANDS['trace-again'].keys})`}
      disabled={!useCanTrace()}
      onClick={() => void bridge.call('traceAgain', { edit: false })}
    >
      Trace again
    </button>
  );
}
