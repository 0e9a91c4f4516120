// What the Source view is to show, for each tab.
import { create } from 'zustand';
import type { OwnPlace, Site } from '~/core/session/trace/sites';
import { choose } from '~/renderer/choices';
import { keepPerTab } from '~/renderer/tab-state';

/** A place in the user's code, such as a site, or a kernel by its row in the trace's `objects`. */
export type SourceTarget = OwnPlace | Site | { kernel: number };

export const useSource = create<{ target: SourceTarget | null }>(() => ({ target: null }));

keepPerTab(useSource, () => ({ target: null }));

/** Opens the Source view at a line or a kernel. */
export function showSource(target: SourceTarget): void {
  useSource.setState({ target });
  choose({ view: 'source' });
}
