// Where spools lie, and whose they are.
import { lstatSync, mkdirSync, readdirSync, realpathSync, renameSync, rmSync, symlinkSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { orNull } from '~/core/errors';
import { isOrphan, ownedName } from '~/engine/session-file/owner';
import { LASTING_TEMPORARY_FOLDER, ownFolder, spoolFolder } from '~/engine/session-file/state-folder';

export const TEMPORARY_FOLDERS = [LASTING_TEMPORARY_FOLDER, '/tmp'];

const PREFIX = 'clgauge-';
const EXTENSION = '.spool';

/** A part of a file's name that names this process, and before it the client that shares the file, if one does. */
export function jointName(client?: string): string {
  return [client ?? [], ownedName()].flat().join('+');
}

/** Whether every process in a name is surely gone. */
export function areOrphans(name: string): boolean {
  return name.split('+').every((owner) => isOrphan(owner));
}

/** Whether the client in a name has gone, and its supervisor is still finishing the file. */
export function isBeingLeft(name: string): boolean {
  return isOrphan(name) && !areOrphans(name);
}

export function spoolPath(folder: string, owners: string): string {
  return join(folder, `${PREFIX}${owners}${EXTENSION}`);
}

/** A link in the folder of spare copies lets a spool be found whatever TMPDIR is by then. */
export function linkSpool(path: string): void {
  try {
    mkdirSync(spoolFolder(), { recursive: true, mode: 0o700 });
    if (realpathSync(dirname(path)) === realpathSync(spoolFolder())) return;
    symlinkSync(path, join(spoolFolder(), basename(path)));
  } catch {
    // There can be no such folder. The temporary ones are searched too.
  }
}

/** Removes a spool, and its link. */
export function removeSpool(path: string): void {
  rmSync(path, { force: true });
  const link = join(spoolFolder(), basename(path));
  if (isSpoolLink(link)) rmSync(link, { force: true });
}

/** The new link comes first, so that a kill at any moment leaves the spool to be found. */
export function moveSpool(from: string, to: string): void {
  linkSpool(to);
  renameSync(from, to);
  removeSpool(from);
}

function isSpoolLink(path: string): boolean {
  return orNull(() => lstatSync(path).isSymbolicLink()) ?? false;
}

function spoolsIn(folder: string): string[] {
  return orNull(() => readdirSync(folder))?.filter((name) => name.endsWith(EXTENSION)) ?? [];
}

/** This user's spools: their real paths, by their names. */
export function findSpools(): Map<string, string> {
  const found = new Map<string, string>();
  for (const folder of [spoolFolder(), process.env.TMPDIR || [], TEMPORARY_FOLDERS].flat()) {
    for (const name of spoolsIn(folder)) {
      const path = join(folder, name);
      try {
        // Anyone can put a file into a temporary folder.
        if (folder === ownFolder() || lstatSync(path).uid === process.getuid?.()) found.set(name, realpathSync(path));
      } catch {
        // The file has gone, as one in /tmp does at a restart.
        if (folder === spoolFolder() && isSpoolLink(path) && areOrphans(name)) rmSync(path, { force: true });
      }
    }
  }
  return found;
}
