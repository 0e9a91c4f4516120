import { useEffect, type ReactNode } from 'react';
import { viewKeys } from '~/core/menus';
import { bridge } from '../bridge';
import type { View } from '../view';
import { arrowKeys } from './roving';

const onKeyDown = arrowKeys('ArrowUp', 'ArrowDown', { isFollowed: true });

interface Props {
  views: readonly View[];
  current: string;
  onPick(id: string): void;
}

export function SideList({ views, current, onPick }: Props): ReactNode {
  useEffect(() => void bridge.call('listViews', { views: views.map(({ id, title }) => ({ id, title })) }), [views]);
  return (
    <nav aria-label="Views of the session">
      <div className="side-list" role="tablist" aria-label="Views" aria-orientation="vertical" onKeyDown={onKeyDown}>
        {views.map(({ id, title }, index) => (
          <button
            key={id}
            role="tab"
            aria-selected={id === current}
            aria-keyshortcuts={viewKeys(index)?.replace('Ctrl', 'Control')}
            title={viewKeys(index)}
            tabIndex={id === current ? 0 : -1}
            onClick={() => onPick(id)}
          >
            {title}
          </button>
        ))}
      </div>
    </nav>
  );
}
