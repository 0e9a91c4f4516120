// Whether root may rely on a path: nobody else must be able to replace it, or a folder above it.
import { existsSync, lstatSync, realpathSync, type Stats } from 'node:fs';
import { dirname } from 'node:path';
import { listed, printable, shellWord } from '~/core/text';

const OTHERS_WRITE = 0o022;

export interface Distrust {
  message: string;
  /** It ends in the command that mends the fault, where one is safe to give. */
  fix: string;
  command?: string;
}

/** Lists a path's folders from the root down. What does not exist yet is left out, since root will make it. */
function ancestry(path: string): string[] {
  const above = path === '/' ? [] : ancestry(dirname(path));
  return existsSync(path) ? [...above, path] : above;
}

const isForeign = ({ uid }: Stats): boolean => uid !== 0;
const isOpen = (stats: Stats): boolean => !stats.isSymbolicLink() && (stats.mode & OTHERS_WRITE) !== 0;

function mending(weak: readonly string[]): string {
  const command = (words: string, isDue: (stats: Stats) => boolean): string[] => {
    const due = weak.filter((path) => isDue(lstatSync(path)));
    return due.length > 0 ? [`sudo ${words} ${due.map(shellWord).join(' ')}`] : [];
  };
  return [...command('chown -h root', isForeign), ...command('chmod go-w', isOpen)].join(' && ');
}

/** Gives null if these paths, the targets of links among them, and every folder above are root's alone. */
export function findDistrust(paths: readonly string[]): Distrust | null {
  const named = paths.flatMap(ancestry);
  const linked = named.flatMap((path) => ancestry(realpathSync(path)));
  const weak = [...new Set([...named, ...linked])].filter((path) =>
    [isForeign, isOpen].some((is) => is(lstatSync(path))),
  );
  if (weak.length === 0) return null;
  const message = `The governor helper will not run as root while another user can write ${printable(listed(weak))}.`;
  // A link may lead into a home folder, or into /tmp, which must stay as they are.
  const stray = named.find((path) =>
    ancestry(realpathSync(path)).some((to) => weak.includes(to) && !named.includes(to)),
  );
  const fix =
    stray === undefined
      ? `Give ${weak.length === 1 ? 'it' : 'them'} to root alone: ${mending(weak)}`
      : `${stray} leads there. Put what it leads to where only root can write.`;
  return { message, fix, ...(stray === undefined && { command: mending(weak) }) };
}
