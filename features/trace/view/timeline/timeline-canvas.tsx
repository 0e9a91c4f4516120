import { useEffect, useMemo, useRef, useState, type ReactNode } from 'react';
import { counted } from '~/core/text';
import type { Outline, LaneGroup } from '../../analysis/timeline/model';
import { listen } from './input';
import { layoutOf } from './layout';
import { useTimeline } from './store';
import { Surface } from './surface';
import { REACH, TrackButtons } from './track-buttons';

export function TimelineCanvas({ outline, windowHeight }: { outline: Outline; windowHeight: number }): ReactNode {
  const canvas = useRef<HTMLCanvasElement>(null);
  const scroller = useRef<HTMLDivElement>(null);
  const surface = useRef<Surface>(null);
  const [nearTop, setNearTop] = useState(0);
  const choices = useTimeline((state) => state.tracks);
  const layout = useMemo(() => layoutOf(outline, choices, windowHeight), [outline, choices, windowHeight]);
  const summoned = useTimeline((state) => state.summoned);

  useEffect(() => {
    const life = new AbortController();
    surface.current = new Surface(canvas.current!, scroller.current!, life.signal);
    listen(surface.current, life.signal);
    // The keys work at once, unless the user is going through the side list with them.
    if (document.activeElement?.matches('body, main, .side-list [aria-selected=false]')) canvas.current?.focus();
    return () => life.abort();
  }, []);
  useEffect(() => surface.current?.show(outline, layout), [outline, layout]);
  useEffect(() => {
    if (!summoned) return;
    canvas.current?.focus({ preventScroll: true });
    surface.current?.scrollToLane(useTimeline.getState().selection?.place.lane ?? 0);
    useTimeline.setState({ summoned: false });
  }, [summoned]);

  const count = (wanted: LaneGroup['kind']): string =>
    counted(outline.laneGroups.filter(({ kind }) => kind === wanted).length, wanted);
  const shown = [count('thread'), count('queue'), ...outline.counters.map(({ name }) => name)];
  return (
    <div
      className="timeline"
      ref={scroller}
      tabIndex={-1}
      style={{ scrollPaddingTop: layout.pinnedHeight }}
      onScroll={({ currentTarget }) => {
        // The buttons of pinned tracks undo the scrolling.
        currentTarget.style.setProperty('--scrolled', `${currentTarget.scrollTop}px`);
        setNearTop(REACH * Math.floor(currentTarget.scrollTop / REACH));
      }}
    >
      <div style={{ height: layout.height }}>
        <canvas ref={canvas} tabIndex={0} role="application" aria-label={`Timeline of ${shown.join(', ')}`} />
        <TrackButtons layout={layout} nearTop={nearTop} />
      </div>
    </div>
  );
}
