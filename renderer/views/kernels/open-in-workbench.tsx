import type { ReactNode } from 'react';
import { useIsMeasuring } from '../../shared-state';
import { openTracedKernel } from './actions';

/** `object` is the kernel's row in the trace's `objects`. */
export function OpenInWorkbench({ object }: { object: number }): ReactNode {
  return (
    <button className="small" disabled={useIsMeasuring()} onClick={() => void openTracedKernel(object)}>
      Open in workbench
    </button>
  );
}
