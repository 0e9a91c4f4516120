import { MAX_TITLE_CHARACTERS } from './caption';
import type { Session } from './schema';

/** "Quick run", "Trace of camera". */
export function kindOf(session: Session): string {
  const { kind, trace, settings } = session;
  if (kind === 'trace') return `Trace of ${trace.settings.command[0]?.split('/').at(-1) || 'a program'}`;
  if (kind === 'sweep') return 'Sweep of a kernel';
  if (session.replay) return 'Replay of a frame';
  return settings.quick ? 'Quick run' : 'Full run';
}

/** What to call a session in a list: its title, or else what was measured. */
export function subjectOf(session: Session): string {
  const { title, kind, device } = session;
  const measured = kind === 'trace' ? kindOf(session) : `${kindOf(session)} on ${device.name}`;
  return (title.trim() || measured).slice(0, MAX_TITLE_CHARACTERS);
}
