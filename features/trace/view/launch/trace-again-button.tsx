import './launch.css';
import type { ReactNode } from 'react';
import { COMMANDS } from '~/core/menus';
import { bridge } from '~/renderer/bridge';
import { useCanTrace } from './store';

export function TraceAgainButton({ primary = false }: { primary?: boolean }): ReactNode {
  const both = { className: primary ? 'primary' : undefined, disabled: !useCanTrace() };
  return (
    <span className="trace-again">
      <button
        {...both}
        title={`Repeats the launch, and compares the two traces (${COMMANDS['trace-again'].keys})`}
        onClick={() => void bridge.call('traceAgain', { edit: false })}
      >
        Trace again
      </button>
      <button
        {...both}
        aria-label="Change the launch first"
        title="Change the launch first"
        onClick={() => void bridge.call('traceAgain', { edit: true })}
      >
        …
      </button>
    </span>
  );
}
