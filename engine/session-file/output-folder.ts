// Puts a folder of files in place whole or not at all, and never in the place of anything but an empty folder.
import { constants, rmSync } from 'node:fs';
import { access, mkdir, open, readdir, rename, rm } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { onExit } from 'signal-exit';
import { cannotWrite, followLinks, newDraft, syncFolder } from './output-file';

async function findPlace(path: string): Promise<string> {
  if (path === '') throw new Error('a folder name is needed');
  // This also refuses links that go round in a circle.
  const held = await readdir(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code === 'ENOENT') return [];
    throw error.code === 'ENOTDIR' ? new Error('a file is in the way') : error;
  });
  if (held.length > 0) throw new Error('the folder is not empty. Name a new one');
  const target = await followLinks(resolve(path));
  // The shell that is in it would be left in a folder that is gone.
  if (target === process.cwd()) throw new Error('it is the working folder. Name a new one');
  await access(dirname(target), constants.W_OK);
  return target;
}

/** Throws an InputError unless a folder can be put at this path. */
export async function checkFolderWritable(path: string): Promise<void> {
  await findPlace(path).catch((error: unknown) => {
    throw cannotWrite(path, error);
  });
}

async function writeFolder(path: string, files: ReadonlyMap<string, string | Uint8Array>): Promise<void> {
  const target = await findPlace(path);
  const draft = await newDraft(dirname(target));
  const forget = onExit(() => rmSync(draft, { force: true, recursive: true }));
  try {
    const folders = new Set([draft, ...[...files.keys()].map((name) => dirname(join(draft, name)))]);
    for (const folder of folders) await mkdir(folder, { mode: 0o700 });
    for (const [name, content] of files) {
      const file = await open(join(draft, name), 'wx', 0o600);
      await file
        .writeFile(content)
        .then(() => file.sync())
        .finally(() => file.close());
    }
    for (const folder of folders) await syncFolder(folder);
    // This fails if anything has come into the folder meanwhile.
    await rename(draft, target);
  } catch (error) {
    await rm(draft, { force: true, recursive: true }).catch(() => {});
    throw error;
  } finally {
    forget();
  }
  await syncFolder(dirname(target));
}

/** Only its owner may read the folder. `files` are by their paths, which are at most one folder deep. */
export async function writePrivateFolder(path: string, files: ReadonlyMap<string, string | Uint8Array>): Promise<void> {
  await writeFolder(path, files).catch((error: unknown) => {
    throw cannotWrite(path, error);
  });
}
