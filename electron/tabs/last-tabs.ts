// Remembers the tabs for the next start.
import { isDeepStrictEqual } from 'node:util';
import type { Preferences, Stored } from '../preferences';
import type { Tab } from './tab';
import type { Tabs } from './tabs';

function storedTabs(tabs: Tabs): Stored['tabs'] {
  return tabs.open.flatMap((tab) => {
    const [{ path, madeFrom }, kept] = [tab, tabs.unread.get(tab)?.kept ?? null];
    if (path === null && kept === null) return [];
    const [{ name }, startedAt = ''] = [tabs.entryOf(tab), tabs.startOf(tab)];
    return [{ path, kept, name, startedAt, madeFrom, isShown: tab === tabs.shown }];
  });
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
  tabs.onChange.push(() => {
    const now = storedTabs(tabs);
    if (!isDeepStrictEqual(now, stored)) preferences.set({ tabs: (stored = now) });
  });
  return shown;
}
