import type { Session } from '~/core/session/schema';
import { isComparison } from '~/features/governor/analysis';

export const PAGES = {
  live: 'live',
  session: 'Recorded in the session',
  dvfs: 'DVFS experiment',
  comparison: 'Governor comparison',
};

export type Page = keyof typeof PAGES;

/** Lists the pages that a tab with this session can fill. */
export function pagesFor(session: Session | null): Page[] {
  const fits: Record<Page, boolean> = {
    live: true,
    session: session !== null && session.board.domains.length + session.board.tracks.length > 0,
    dvfs: session?.kind === 'run' && session.settings.experiments.includes('dvfs'),
    comparison: session !== null && isComparison(session),
  };
  return (Object.keys(PAGES) as Page[]).filter((page) => fits[page]);
}
