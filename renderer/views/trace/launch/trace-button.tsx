import type { ReactNode } from 'react';
import { openLaunchForm, useCanTrace } from './store';

export function TraceButton({ primary = false }: { primary?: boolean }): ReactNode {
  return (
    <button
      className={primary ? 'primary' : undefined}
      title="Ctrl+T"
      disabled={!useCanTrace()}
      onClick={openLaunchForm}
    >
      Trace a program
    </button>
  );
}
