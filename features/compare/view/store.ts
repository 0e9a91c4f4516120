import { START_TAB, type SharedState } from '~/core/ipc';
import { choose } from '~/renderer/choices';
import { useShared } from '~/renderer/shared-state';
import { useQuery } from '~/renderer/use-query';
import type { SetSessions } from '../analysis/comparison-set';

/** Compare shows the trace on show against the one that it repeated, or the set that the user has gathered. */
export type Subject = 'again' | 'set';

export const SUBJECT_CHOICE = 'compare-subject';

export function showCompare(subject: Subject): void {
  choose({ view: 'compare', [SUBJECT_CHOICE]: subject });
}

export function hasSet({ comparisonSet: set }: SharedState): boolean {
  return set !== undefined && (set.sessions.length + set.problems.length > 0 || set.reading !== null);
}

export function fitsCompare(state: SharedState): boolean {
  return state.tab === START_TAB || state.session?.earlier !== undefined || hasSet(state);
}

/** Gives null until it has been worked out. */
export function useBeforeAndAfter(): SetSessions | null {
  return useQuery(
    'beforeAndAfter',
    null,
    useShared(({ session }) => session),
  );
}
