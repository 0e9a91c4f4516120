import type { Board } from '~/core/board';
import type { Session } from '~/core/session/schema';
import { isComparison } from '~/features/governor/analysis';

export const PAGES = {
  live: 'live',
  session: 'Recorded in the session',
  dvfs: 'DVFS experiment',
  comparison: 'Governor comparison',
};

export type Page = keyof typeof PAGES;

/** Every board has a track for throttling, even one that cannot tell. */
function hasReadings({ domains, tracks, throttled }: Board): boolean {
  return domains.length > 0 || throttled !== null || tracks.some(({ quantity }) => quantity !== 'throttled');
}

/** Lists the pages that a tab with this session can fill. */
export function pagesFor(session: Session | null): Page[] {
  const fits: Record<Page, boolean> = {
    live: true,
    session: session !== null && hasReadings(session.board),
    dvfs: session?.kind === 'run' && session.settings.experiments.includes('dvfs'),
    comparison: session !== null && isComparison(session),
  };
  return (Object.keys(PAGES) as Page[]).filter((page) => fits[page]);
}

/** Start always lists the Board view, which says why a machine has no clocks. */
export function listsBoard(session: Session | null, live: Board | null): boolean {
  if (!session || pagesFor(session).length > 1) return true;
  return live !== null && (hasReadings(live) || Boolean(live.tuning.maliPowerPolicy ?? live.tuning.deepIdle?.length));
}
