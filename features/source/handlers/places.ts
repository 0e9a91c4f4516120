// Says where a file that a trace names may be.
import { dirname, isAbsolute, join, normalize } from 'node:path';
import type { Stored } from '~/electron/preferences';
import type { TracedFile } from '../analysis/traced-files';

export type Move = Stored['movedSources'][number];

/** A build's folder is seldom deeper in its project than build/release/bin. */
const MOST_FOLDERS_UP = 3;

/**
 * A relative path in debug information starts from where the compiler ran, which is at or above the program as a rule.
 * A script's starts from where the program ran, which is the first of `folders`.
 */
export function tracedPlaces({ path, module }: TracedFile, folders: readonly string[]): string[] {
  if (isAbsolute(path)) return [path];
  const above = Array.from({ length: MOST_FOLDERS_UP + 1 }, (_, up) => '../'.repeat(up));
  const nearModule = module && isAbsolute(module) ? above.map((up) => join(dirname(module), up)) : [];
  return [...new Set([...nearModule, ...folders].map((folder) => join(folder, path)))];
}

/** What the two paths share at their ends has moved as a whole, so the file's siblings are found too. */
export function moveOf(scope: string, traced: string, chosen: string): Move {
  const [from, to] = [normalize(traced).split('/'), chosen.split('/')];
  while (from.length > 0 && to.length > 1 && from.at(-1) === to.at(-1)) {
    from.pop();
    to.pop();
  }
  const isRenamed = to.join('/') === chosen;
  const joined = (parts: string[]): string => parts.map((part) => `${part}/`).join('');
  return isRenamed ? { scope, from: normalize(traced), to: chosen } : { scope, from: joined(from), to: joined(to) };
}

/** No place is outside the folder that the user has pointed to. */
export function movedPlaces(scope: string, traced: string, moves: readonly Move[]): string[] {
  const path = normalize(traced);
  return moves.flatMap(({ from, to, ...move }) => {
    if (move.scope !== scope) return [];
    if (!to.endsWith('/')) return path === from ? [to] : [];
    const place = join(to, path.slice(from.length));
    return path.startsWith(from) && place.startsWith(to) ? [place] : [];
  });
}
