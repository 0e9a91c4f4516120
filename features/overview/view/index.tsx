import './overview.css';
import type { ReactNode } from 'react';
import { RunInProgress } from '~/features/run/view/in-progress';
import { useIsRunning } from '~/features/run/view/running';
import { useSide } from '~/features/run/view/side-picker';
import { useShared } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { RunOverview } from './run-overview';
import { TraceOverview } from './trace-overview';
import { Welcome } from './welcome';

function Body({ views }: { views: readonly View[] }): ReactNode {
  const trace = useShared(({ session }) => (session?.kind === 'trace' ? session : null));
  const run = useSide().session;
  const isRunning = useIsRunning();
  if (isRunning) return <RunInProgress />;
  if (trace) return <TraceOverview session={trace} />;
  return run && <RunOverview session={run} views={views} />;
}

export const views: View[] = [
  { id: 'welcome', title: 'Welcome', fits: ({ session }) => session === null, Body: Welcome },
  {
    id: 'overview',
    title: 'Overview',
    // A sweep and a replay have leading views of their own.
    fits: ({ session }) => session?.kind === 'trace' || (session?.kind === 'run' && !session.replay),
    Body,
  },
];
