import { useEffect, useRef, type KeyboardEvent, type ReactNode } from 'react';
import { goToFound, search, useTimeline } from './store';

function onKey({ key, shiftKey }: KeyboardEvent): void {
  if (key === 'Enter') void goToFound(shiftKey ? -1 : 1);
  else if (key === 'Escape') void search('');
}

export function SearchBox(): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const text = useTimeline((state) => state.search);
  const found = useTimeline((state) => state.found);
  useEffect(() => {
    const focus = ({ key, ctrlKey }: globalThis.KeyboardEvent): void => {
      if (!ctrlKey || key.toLowerCase() !== 'f') return;
      input.current?.focus();
      input.current?.select();
    };
    addEventListener('keydown', focus);
    return () => removeEventListener('keydown', focus);
  }, []);
  const count = found?.count.toLocaleString('en-US');
  const selected = useTimeline(({ selection }) => selection?.item.row);
  const position = found?.match?.call === selected && found?.match?.position.toLocaleString('en-US');
  return (
    <div className="row search" role="search">
      <span className="hint" role="status">
        {found && (position ? `${position} of ${count}` : `${count} found`)}
      </span>
      <input
        ref={input}
        type="text"
        aria-label="Search the timeline"
        placeholder="Find a call or kernel"
        title="Ctrl+F. It finds errors too. A name in double quotes must match in full."
        maxLength={1000}
        value={text}
        onChange={({ target }) => void search(target.value)}
        onKeyDown={onKey}
      />
      {text && (
        <>
          <button aria-label="Previous" title="Shift+Enter" disabled={!found?.count} onClick={() => void goToFound(-1)}>
            ‹
          </button>
          <button aria-label="Next" title="Enter" disabled={!found?.count} onClick={() => void goToFound(1)}>
            ›
          </button>
        </>
      )}
    </div>
  );
}
