import type { SharedState } from '~/core/ipc';
import { choose, useChoice } from '~/renderer/choices';
import { useShared } from '~/renderer/shared-state';

export const PAGES = { fill: 'Fill', image: 'Image', workbench: 'Workbench' };

export type Page = keyof typeof PAGES;

const NAMES = Object.keys(PAGES) as Page[];
const CHOICE = 'kernels-page';

function firstPage({ session }: SharedState): Page {
  if (!session || session.trace || session.settings.kernel) return 'workbench';
  return NAMES.find((name) => session.settings.experiments.includes(name)) ?? 'workbench';
}

export function usePage(): [Page, (page: Page) => void] {
  return useChoice(CHOICE, NAMES, useShared(firstPage));
}

export function showKernelsPage(page: Page): void {
  choose({ view: 'kernels', [CHOICE]: page });
}
