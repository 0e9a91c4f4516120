import type { ReactNode } from 'react';
import { useShared } from '~/renderer/shared-state';
import { ProgramLine } from './program-line';
import { TimelinePanel } from './timeline-panel';

export function TimelineView(): ReactNode {
  const trace = useShared(({ session }) => session?.trace);
  if (!trace) return null;
  return (
    <>
      <ProgramLine trace={trace} />
      <TimelinePanel trace={trace} />
    </>
  );
}
