// The Board view's pages, and the ways to them from elsewhere.
import { isComparison } from '~/features/governor/analysis';
import { compareOnOwnWork } from '~/features/kernel/view/actions';
import type { SharedState } from '~/core/ipc';
import { choose, chooseForNextRun, useChoice } from '~/renderer/choices';
import { startRunWith } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';

export const PAGES = {
  live: 'live',
  session: 'Recorded in the session',
  dvfs: 'DVFS experiment',
  comparison: 'Governor comparison',
};

export type Page = keyof typeof PAGES;

const CHOICE = 'board-page';

function firstPage({ origin, session }: SharedState): Page {
  if (origin?.source !== 'file' || !session) return 'live';
  return isComparison(session) ? 'comparison' : 'session';
}

export function usePage(): { pages: Page[]; page: Page; setPage(page: Page): void } {
  const hasSession = useShared(({ session }) => session !== null);
  const pages = (Object.keys(PAGES) as Page[]).filter((name) => hasSession || name !== 'session');
  const [page, setPage] = useChoice(CHOICE, pages, useShared(firstPage));
  return { pages, page, setPage };
}

export function showBoardPage(page: Page): void {
  choose({ view: 'board', [CHOICE]: page });
}

export function compareGovernors(): void {
  chooseForNextRun({ view: 'board', [CHOICE]: 'comparison' });
  if (!compareOnOwnWork()) startRunWith({ governor: 'compare' });
}

export function measureDvfs(): void {
  chooseForNextRun({ view: 'board', [CHOICE]: 'dvfs' });
  startRunWith({ experiments: ['dvfs'], variants: undefined });
}
