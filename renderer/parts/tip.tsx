import './tip.css';
import { useId, useRef, type ReactNode } from 'react';
import { useShared } from '../shared-state';

declare global {
  /** Chromium takes these options, which TypeScript's own declarations lack. */
  interface HTMLElement {
    togglePopover(options: { force: boolean; source: HTMLElement }): boolean;
  }
}

/** A small ⓘ whose note shows under the pointer or the keyboard's focus, until Escape. `about` names it for a screen reader. */
export function Tip({ about, children }: { about: string; children: ReactNode }): ReactNode {
  const id = useId();
  const [button, note] = [useRef<HTMLButtonElement>(null), useRef<HTMLSpanElement>(null)];
  const toggle = (force: boolean): void => {
    const options = { force, source: button.current! };
    note.current?.togglePopover(options);
  };
  if (!children) return null;
  return (
    <span
      className="tip"
      data-screen-only
      // Nothing follows the pointer during a run.
      onMouseEnter={() => useShared.getState().phase === 'idle' && toggle(true)}
      onMouseLeave={() => toggle(button.current!.matches(':focus-visible'))}
    >
      <button
        ref={button}
        type="button"
        aria-label={`About ${about}`}
        aria-describedby={id}
        onFocus={() => toggle(true)}
        onClick={() => toggle(true)}
        onBlur={() => toggle(false)}
      />
      <span ref={note} id={id} role="tooltip" popover="hint">
        {children}
      </span>
    </span>
  );
}
