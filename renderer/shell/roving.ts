import type { KeyboardEvent } from 'react';

/** Gives the handler with which arrow keys move through a list of tabs. With `isFollowed` a move also picks the tab. */
export function arrowKeys(
  back: string,
  on: string,
  { isFollowed }: { isFollowed: boolean },
): (event: KeyboardEvent<HTMLElement>) => void {
  return (event) => {
    const tabs = [...event.currentTarget.querySelectorAll<HTMLElement>('[role=tab]')];
    const at = tabs.findIndex((tab) => tab === document.activeElement);
    const to = { [on]: (at + 1) % tabs.length, [back]: at - 1, Home: 0, End: -1 }[event.key];
    if (to === undefined) return;
    event.preventDefault();
    tabs.at(to)?.focus();
    if (isFollowed) tabs.at(to)?.click();
  };
}
