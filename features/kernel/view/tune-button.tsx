import type { ReactNode } from 'react';
import { useIsMeasuring } from '~/renderer/shared-state';
import { openTracedKernel } from './from-trace';

/** `object` is the kernel's row in the trace's `objects`, and `call` its launch's in `calls`. */
export function TuneButton({ object, call }: { object: number; call: number }): ReactNode {
  return (
    <button
      className="small tune-button"
      title="Open it in the workbench"
      disabled={useIsMeasuring()}
      onClick={() => void openTracedKernel(object, call)}
    >
      Tune
    </button>
  );
}
