import { advise } from '../analysis/advise';
import type { Advice } from '../analysis/finding';
import type { SharedState } from '~/core/ipc';
import type { Session } from '~/core/session/schema';
import { useShared } from '~/renderer/shared-state';

const known = new WeakMap<Session, Advice>();

function adviceOf({ session, phase }: SharedState): Advice | null {
  if (!session || phase === 'advising' || (phase !== 'idle' && session.status === 'running')) return null;
  if (!known.has(session)) known.set(session, advise(session, undefined, true));
  return known.get(session) ?? null;
}

/** Gives the advice for the whole session on show, with both sides of a comparison. Null while it is still being measured. */
export function useAdvice(): Advice | null {
  return useShared(adviceOf);
}
