import './timeline.css';
import type { ReactNode } from 'react';
import { choose } from '~/renderer/choices';
import { isTracing, useShared } from '~/renderer/shared-state';
import { ProgramLine } from './program-line';
import { TimelinePanel } from './timeline-panel';

/** The timeline leads only while a program runs. A user who has begun to work in it stays there afterwards. */
function stay(): void {
  if (isTracing(useShared.getState())) choose({ view: 'trace' });
}

export function TimelineView(): ReactNode {
  const trace = useShared(({ session }) => session?.trace);
  if (!trace) return null;
  return (
    <div
      className="timeline-view"
      onPointerDownCapture={stay}
      onWheelCapture={stay}
      onKeyDownCapture={({ ctrlKey }) => ctrlKey || stay()}
    >
      <ProgramLine trace={trace} />
      <TimelinePanel trace={trace} />
    </div>
  );
}
