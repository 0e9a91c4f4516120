// The buttons that fold and pin the tracks. They lie over the names, which the canvas draws.
import { useState, type KeyboardEvent, type ReactNode } from 'react';
import { RULER, type TimelineLayout, type Track } from './layout';
import { fold, pin } from './store';
import { Icon } from '~/renderer/parts/icon';

/** Of many tracks, only those within so many pixels of the part in sight have buttons. */
export const REACH = 400;

function onKeyDown(event: KeyboardEvent<HTMLElement>): void {
  const buttons = [...event.currentTarget.querySelectorAll('button')];
  const step = { ArrowUp: -2, ArrowDown: 2, ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!step) return;
  event.preventDefault();
  buttons[buttons.findIndex((button) => button === document.activeElement) + step]?.focus();
}

/** `nearTop` is how far the tracks are scrolled, to within `REACH`. */
export function TrackButtons({ layout, nearTop }: { layout: TimelineLayout; nearTop: number }): ReactNode {
  const [current, setCurrent] = useState('');
  const tracks = layout.tracks.filter(
    ({ id, top, height, isPinned }) =>
      isPinned || id === current || (top + height > nearTop - REACH && top < nearTop + innerHeight + 2 * REACH),
  );
  const entry = tracks.find(({ id }) => id === current) ?? tracks[0];
  // What has scrolled under the ruler and the pinned tracks is cut off.
  const clipOf = ({ top }: Track): string => `inset(calc(var(--scrolled, 0px) + ${layout.pinnedHeight - top}px) 0 0)`;
  const labelOf = ({ kind, name, detail }: Track): string => (kind === 'ranges' ? `${name} of ${detail}` : name);
  return (
    <div className="track-buttons" role="toolbar" aria-label="Tracks" aria-orientation="vertical" onKeyDown={onKeyDown}>
      {tracks.map((track) => (
        <div
          key={track.id}
          className={track.isPinned ? 'pinned' : undefined}
          style={{ top: track.top, height: track.height, clipPath: track.isPinned ? undefined : clipOf(track) }}
          onFocus={() => setCurrent(track.id)}
        >
          <span
            style={{ top: track.kind === 'clocks' || track.isPinned ? RULER - layout.height : layout.pinnedHeight }}
          >
            <button
              tabIndex={track === entry ? 0 : -1}
              aria-label={labelOf(track)}
              aria-expanded={!track.isFolded}
              title={[track.name, track.detail].filter(Boolean).join('\n')}
              onClick={() => fold(track.id, !track.isFolded)}
            >
              <Icon path={track.isFolded ? 'M4.5 2.5 8 6 4.5 9.5' : 'M2.5 4.5 6 8l3.5-3.5'} />
            </button>
            <button
              tabIndex={-1}
              aria-label={`Pin ${labelOf(track)}`}
              aria-pressed={track.wantsPin}
              title={track.wantsPin ? 'Unpin' : 'Pin to the top'}
              onClick={() => pin(track.id, !track.wantsPin)}
            >
              <Icon path="M4 1h4v4l1.5 2.5h-7L4 5zM6 7.5V11.5" />
            </button>
          </span>
        </div>
      ))}
    </div>
  );
}
