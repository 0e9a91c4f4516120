import type { ReactNode } from 'react';

export function ProvisionalKey(): ReactNode {
  return <p className="hint">Hollow points and grey bars are provisional.</p>;
}
