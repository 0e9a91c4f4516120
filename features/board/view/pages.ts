// The Board view's pages, and the ways to them from elsewhere.
import { useShallow } from 'zustand/react/shallow';
import { compareOnOwnWork, hasOwnMeasurement } from '~/features/kernel/view/actions';
import type { SharedState } from '~/core/ipc';
import { choose, chooseForNextRun, useChoice } from '~/renderer/choices';
import { startRunWith } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { pagesFor, type Page } from './page-list';

export type { Page };

const CHOICE = 'board-page';

function firstPage({ origin, session }: SharedState): Page {
  if (origin?.source !== 'file' || !session) return 'live';
  const pages = pagesFor(session);
  return (['comparison', 'session'] as const).find((page) => pages.includes(page)) ?? 'live';
}

export function usePage(): { pages: Page[]; page: Page; setPage(page: Page): void } {
  const pages = useShared(useShallow(({ session }) => pagesFor(session)));
  const [page, setPage] = useChoice(CHOICE, pages, useShared(firstPage));
  return { pages, page, setPage };
}

export function showBoardPage(page: Page): void {
  choose({ view: 'board', [CHOICE]: page });
}

export function compareGovernors(): void {
  chooseForNextRun({ view: 'board', [CHOICE]: 'comparison' });
  if (hasOwnMeasurement(useShared.getState())) compareOnOwnWork();
  else startRunWith({ governor: 'compare' });
}

export function measureDvfs(): void {
  chooseForNextRun({ view: 'board', [CHOICE]: 'dvfs' });
  startRunWith({ experiments: ['dvfs'], variants: undefined });
}
