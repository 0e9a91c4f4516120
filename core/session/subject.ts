import { listed } from '../text';
import { MAX_TITLE_CHARACTERS } from './caption';
import type { Session } from './schema';

/** An interpreter's name says nothing, so its script's stands for it. */
function programName(command: readonly string[]): string {
  const [program = '', ...operands] = command.map((word) => word.slice(word.lastIndexOf('/') + 1));
  const script =
    /^(python[\d.]*|(ba|da)?sh|env)$/.test(program) && operands.find((word) => /^[\w.-]+\.(py|sh)$/.test(word));
  return script || program || 'a program';
}

/** "Quick run", "Trace of camera". */
export function kindOf(session: Session): string {
  const { kind, trace, settings } = session;
  if (kind === 'trace') return `Trace of ${programName(trace.settings.command)}`;
  if (kind === 'sweep') return `Sweep of ${session.workbench?.kernel ?? settings.kernel?.name ?? 'a kernel'}`;
  if (session.replay) return 'Replay of a frame';
  if (settings.effort) return `Longer run of ${listed(settings.experiments)}`;
  return settings.quick ? 'Quick run' : 'Full run';
}

/** What to call a session in a list: its title, or else what was measured. */
export function subjectOf(session: Session): string {
  const { title, kind, device } = session;
  const measured = kind === 'trace' ? kindOf(session) : `${kindOf(session)} on ${device.name}`;
  return (title.trim() || measured).slice(0, MAX_TITLE_CHARACTERS);
}
