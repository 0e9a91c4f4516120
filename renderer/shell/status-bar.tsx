import { measuredOf } from '~/core/session/kinds';
import type { ReactNode } from 'react';
import { deviceTypeLabel } from '~/core/device';
import type { Session } from '~/core/session/schema';
import { callCount } from '~/core/session/trace';
import { counted } from '~/core/text';
import { useShared } from '../shared-state';

const STATUS_TEXT: Record<Session['status'], string> = {
  running: 'Unfinished',
  complete: 'Complete',
  stopped: 'Stopped early',
  failed: 'Ended by a failure',
};

function statusOf({ status, trace, warnings }: Session, measuring: boolean): string {
  if (measuring) return trace ? (trace.window ? 'Recording' : 'Tracing') : 'Measuring; drawn between rounds';
  if (warnings.some(({ code }) => code === 'recovered')) return 'Cut short, and recovered';
  return status === 'complete' && trace?.complete === false ? 'Incomplete' : STATUS_TEXT[status];
}

/** Says whose figures are on show, which need not be the device in the picker. */
export function StatusBar(): ReactNode {
  const session = useShared((state) => state.session);
  const origin = useShared((state) => state.origin);
  const tabName = useShared(({ tabs, tab }) => tabs.find(({ id }) => id === tab)?.name);
  const measuring = useShared(({ phase }) => phase !== 'idle') && session?.status === 'running';
  const advising = useShared(({ phase }) => phase === 'advising');
  const failed = measuredOf(session)?.skipped.filter(({ kind }) => kind === 'failed').length ?? 0;
  return (
    <footer className="status-bar" aria-label="Session on show">
      {session && origin ? (
        <>
          <span className="clipped">
            {origin.fileName ?? tabName}
            {origin.unsaved && ' (unsaved)'}
          </span>
          <span className="clipped">
            {session.device ? `${deviceTypeLabel(session.device)}: ${session.device.name}` : 'No device used'} on{' '}
            {session.host.name}
          </span>
          <span className="spacer" />
          {failed > 0 && <span className="alarm">{counted(failed, 'measurement')} failed</span>}
          <span>
            {session.trace ? counted(callCount(session.trace), 'call') : counted(session.results.length, 'result')}
          </span>
          <span role="status">{advising ? 'Measuring advice' : statusOf(session, measuring)}</span>
        </>
      ) : (
        <span>No session</span>
      )}
    </footer>
  );
}
