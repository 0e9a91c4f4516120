import type { ReactNode } from 'react';

/** A button's picture, on a grid of 12 by 12. The button has the name. */
export function Icon({ path }: { path: string }): ReactNode {
  return (
    <svg viewBox="0 0 12 12" aria-hidden>
      <path d={path} />
    </svg>
  );
}
