import { useLayoutEffect, type RefObject } from 'react';

/** If an element goes while the focus is in it, the focus passes to what the selector `heir` finds. */
export function useFocusHeir(ref: RefObject<HTMLElement | null>, heir: string): void {
  useLayoutEffect(() => {
    const element = ref.current;
    return () => {
      if (!element?.contains(document.activeElement)) return;
      // The heir may be a part of the same change of the page.
      queueMicrotask(() => document.querySelector<HTMLElement>(heir)?.focus({ preventScroll: true }));
    };
  }, [ref, heir]);
}
