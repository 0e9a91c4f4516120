// What the user is looking at belongs to a tab, and is as they left it when they come back.
import type { StoreApi } from 'zustand';
import { useShared } from './shared-state';

/** Gives each tab its own state of this store. A tab that has not been shown yet gets what `first` gives. */
export function keepPerTab<State>(store: StoreApi<State>, first: (left: State) => State): void {
  const kept = new Map<number, State>();
  useShared.subscribe(({ tab, tabs }, before) => {
    if (tab !== before.tab) {
      kept.set(before.tab, store.getState());
      store.setState(kept.get(tab) ?? first(store.getState()), true);
    }
    if (tabs === before.tabs) return;
    for (const { id } of before.tabs) if (!tabs.some((each) => each.id === id)) kept.delete(id);
  });
}
