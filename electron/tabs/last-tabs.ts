// Remembers the tabs for the next start.
import { isDeepStrictEqual } from 'node:util';
import { maskProse } from '~/core/secrets';
import type { Preferences, Stored } from '../preferences';
import type { Tab } from './tab';
import type { Tabs } from './tabs';

function canComeBack(tabs: Tabs, tab: Tab): boolean {
  return tab === tabs.start || tab.path !== null || Boolean(tabs.unread.get(tab)?.kept);
}

function storedTabs(tabs: Tabs, shown: Tab): Stored['tabs'] {
  return tabs.open
    .filter((tab) => canComeBack(tabs, tab))
    .map((tab) => ({
      path: tab.path,
      kept: tabs.unread.get(tab)?.kept ?? null,
      name: maskProse(tabs.nameOf(tab)),
      startedAt: tabs.startOf(tab) ?? '',
      madeFrom: tab.madeFrom,
      isShown: tab === shown,
    }));
}

/** Lists the last window's tabs without reading their files, and follows the strip from now on. It gives the one that was on show. */
export function restoreTabs(tabs: Tabs, preferences: Preferences): Tab | undefined {
  let stored = preferences.read().tabs;
  const restored = stored.map(({ path, kept, name, startedAt, madeFrom }) => {
    const tab = Object.assign(tabs.create(), { path, madeFrom });
    tabs.unread.set(tab, { name, startedAt, kept });
    tabs.add(tab);
    return tab;
  });
  const shown = restored[stored.findIndex(({ isShown }) => isShown)];
  let toShow = tabs.start;
  tabs.onChange.push(() => {
    // A measurement's new tab changes nothing here, so the file is not written while anything is timed.
    if (canComeBack(tabs, tabs.shown)) toShow = tabs.shown;
    const now = storedTabs(tabs, toShow);
    if (!isDeepStrictEqual(now, stored)) preferences.set({ tabs: (stored = now) });
  });
  return shown;
}
