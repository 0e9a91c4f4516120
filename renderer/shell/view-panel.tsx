import { useEffect, useRef, type ReactNode } from 'react';

let isFirstView = true;

interface Props {
  title: string;
  fills?: boolean;
  children: ReactNode;
}

/** Each view gets a new panel, which takes the focus if the last one had it, so that the keys scroll it at once. */
export function ViewPanel({ title, fills, children }: Props): ReactNode {
  const main = useRef<HTMLElement>(null);
  useEffect(() => {
    const isAstray = document.activeElement?.matches('body, .side-list [aria-selected=false]');
    if (isAstray && !isFirstView) main.current?.focus({ preventScroll: true });
    isFirstView = false;
  }, []);
  return (
    <main ref={main} className={fills ? 'fills' : undefined} tabIndex={fills ? -1 : 0}>
      <div role="tabpanel" aria-label={title}>
        {children}
      </div>
    </main>
  );
}
