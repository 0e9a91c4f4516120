import { defaultKeymap, historyKeymap } from '@codemirror/commands';
import { searchKeymap } from '@codemirror/search';
import { expect, test } from 'vitest';
import { COMMANDS } from '~/core/menus';
import { withoutWindowKeys } from './keys';

test('an editor gives up only the keys that the window has a use for', () => {
  const all = [...defaultKeymap, ...historyKeymap, ...searchKeymap];
  const kept = withoutWindowKeys(all);
  const dropped = all.filter((binding) => !kept.includes(binding)).map(({ key }) => key);
  expect(dropped.sort()).toEqual(['Ctrl-m', 'Mod-Enter', 'Mod-d', 'Mod-g']);
});

test('no two commands have the same keys', () => {
  const keys = Object.values(COMMANDS).flatMap((command) => command.keys ?? []);
  expect(keys).toEqual([...new Set(keys)]);
});
