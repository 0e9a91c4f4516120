import type { ReactNode } from 'react';
import { bridge } from '../bridge';

/** Shows what only root can do, for the user to copy. */
export function Commands({ caption, text }: { caption?: string; text: string }): ReactNode {
  return (
    <span className="commands" role="group" aria-label={caption ?? 'Command'}>
      {caption && <span className="caption">{caption}</span>}
      <code tabIndex={0}>{text}</code>
      <button className="small" onClick={() => void bridge.call('copy', { text })}>
        Copy
      </button>
    </span>
  );
}
