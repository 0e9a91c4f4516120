import type { MeasuredSession, Session } from './schema';

/** Gives the session if it is a run or a sweep, and otherwise null. */
export function measuredOf(session: Session | null): MeasuredSession | null {
  return session?.kind === 'trace' ? null : session;
}

/** Gives when the trace began whose frame or kernel a session has measured, if there is one. */
export function madeFromOf(session: Session): string | undefined {
  if (session.kind === 'trace') return undefined;
  return session.settings.kernel?.traced?.trace ?? (session.kind === 'run' ? session.replay?.trace : undefined);
}
