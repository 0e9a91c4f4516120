import type { KeyBinding } from '@codemirror/view';
import { COMMANDS } from '~/core/menus';

/** Gives one spelling for CodeMirror's "Shift-Mod-k" and a menu's "Ctrl+Shift+K". */
function spelling(keys: string): string {
  return keys
    .toLowerCase()
    .replace('mod', 'ctrl')
    .split(/[-+](?!$)/)
    .sort()
    .join(' ');
}

/** Ctrl+Enter sweeps. */
const TAKEN = new Set(['Ctrl+Enter', ...Object.values(COMMANDS).flatMap(({ keys }) => keys ?? [])].map(spelling));

/** An editor hears a key before the menu does, so it must leave the window's own keys alone. */
export function withoutWindowKeys(bindings: readonly KeyBinding[]): KeyBinding[] {
  return bindings.filter(({ key }) => !key || !TAKEN.has(spelling(key)));
}
