// Puts a file in place whole or not at all, and only in the place of one of its own kind.
import { constants, rmSync, type Stats } from 'node:fs';
import { access, open, readdir, readlink, realpath, rename, rm, stat, writeFile } from 'node:fs/promises';
import { basename, dirname, isAbsolute, join } from 'node:path';
import { onExit } from 'signal-exit';
import { InputError } from '~/core/errors';
import { printable } from '~/core/text';
import { causeOf } from './file-errors';
import { checkKind, type FileKind } from './file-kind';
import { isOrphan, ownedName } from './owner';

type Chunks = Iterable<string | Uint8Array> | AsyncIterable<string | Uint8Array>;
type Content = string | (() => Chunks);

/** A draft is not named for its file, whose name may be as long as a name can be. */
const DRAFT_PREFIX = '.clgauge-draft-';

// Node ignores this signal, so that a write fails with EFBIG. With no other listener, signal-exit would die of it.
process.on('SIGXFSZ', () => {});

export function cannotWrite(path: string, error: unknown): InputError {
  return new InputError(`Cannot write ${printable(path) || 'a file with no name'}: ${causeOf(error)}.`);
}

/** The file that a path leads to, even through a link to one that does not exist yet. */
export async function followLinks(path: string): Promise<string> {
  const folder = await realpath(dirname(path));
  const link = await readlink(path).catch(() => null);
  if (link === null) return join(folder, basename(path));
  return followLinks(isAbsolute(link) ? link : `${folder}/${link}`);
}

async function findPlace(path: string, kind: FileKind): Promise<{ target: string; earlier: Stats | void }> {
  if (path === '' || path.endsWith('/')) throw new Error('a file name is needed');
  // This also refuses links that go round in a circle.
  const earlier = await stat(path).catch((error: NodeJS.ErrnoException) => {
    if (error.code !== 'ENOENT') throw error;
  });
  if (earlier && !earlier.isFile())
    throw new Error(earlier.isDirectory() ? 'it is a folder' : 'it is not a regular file');
  if (earlier) {
    await access(path, constants.W_OK);
    await checkKind(path, kind);
  }
  const target = await followLinks(path);
  await access(dirname(target), constants.W_OK);
  return { target, earlier };
}

/** Whether two paths lead to one file that exists. */
export async function isSameFile(one: string, other: string): Promise<boolean> {
  const [a, b] = await Promise.all([one, other].map((path) => stat(path).catch(() => null)));
  return Boolean(a && b && a.dev === b.dev && a.ino === b.ino);
}

/** Throws an InputError unless a file of this kind can be put at this path. Call it before the work that would be lost. */
export async function checkWritable(path: string, kind: FileKind = 'session'): Promise<void> {
  await findPlace(path, kind).catch((error: unknown) => {
    throw cannotWrite(path, error);
  });
}

/** A new name lasts only once its folder is synced. Not every file system can do that. */
export async function syncFolder(path: string): Promise<void> {
  const folder = await open(path).catch(() => null);
  await folder?.sync().catch(() => {});
  await folder?.close();
}

/** A writer that was killed outright leaves its draft, which may hold the very room that this one needs. */
async function removeOrphanedDrafts(folder: string): Promise<void> {
  for (const name of await readdir(folder).catch(() => [])) {
    const path = join(folder, name);
    const draft = name.startsWith(DRAFT_PREFIX) ? await stat(path).catch(() => null) : null;
    if (draft && isOrphan(name, draft.mtimeMs)) await rm(path, { recursive: true }).catch(() => {});
  }
}

/** Gives the path for a draft in this folder. */
export async function newDraft(folder: string): Promise<string> {
  await removeOrphanedDrafts(folder);
  return join(folder, `${DRAFT_PREFIX}${ownedName()}`);
}

async function writeDraft(path: string, kind: FileKind, content: Content, earlier: Stats | void): Promise<void> {
  const isPrivate = kind === 'session' || kind === 'bundle';
  const draft = await open(path, 'wx', earlier || isPrivate ? 0o600 : 0o666);
  try {
    await writeFile(draft, typeof content === 'string' ? content : content());
    if (earlier) {
      // Only root may give a file away, and a memory card's FAT has neither owners nor modes.
      await draft.chown(earlier.uid, earlier.gid).catch(() => draft.chown(-1, earlier.gid).catch(() => {}));
      if (!isPrivate) await draft.chmod(earlier.mode).catch(() => {});
    }
    await draft.sync();
  } finally {
    await draft.close();
  }
}

async function replace(path: string, kind: FileKind, content: Content): Promise<void> {
  const { target, earlier } = await findPlace(path, kind);
  const folder = dirname(target);
  const draft = await newDraft(folder);
  const forget = onExit(() => rmSync(draft, { force: true }));
  try {
    await writeDraft(draft, kind, content, earlier);
    // A large file takes long to write, and another may have come to its place meanwhile.
    await findPlace(target, kind);
    await rename(draft, target);
  } catch (error) {
    await rm(draft).catch(() => {});
    throw error;
  } finally {
    forget();
  }
  await syncFolder(folder);
}

/**
 * Writes a draft, syncs and renames, so that a failure leaves an earlier file whole. Links to it are kept, and so is
 * its mode, except that only its owner may read a session or a bundle.
 */
export async function writeOutput(path: string, kind: FileKind, content: Content): Promise<void> {
  await replace(path, kind, content).catch((error: unknown) => {
    throw cannotWrite(path, error);
  });
}
