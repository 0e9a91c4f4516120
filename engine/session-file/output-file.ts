import { constants } from 'node:fs';
import { access, open, stat, writeFile } from 'node:fs/promises';
import { dirname } from 'node:path';
import type { Readable } from 'node:stream';
import writeFileAtomic from 'write-file-atomic';
import { InputError } from '../../core/errors';
import { printable } from '../../core/text';
import { causeOf } from './file-errors';

function cannotWrite(path: string, error: unknown): InputError {
  return new InputError(`Cannot write ${printable(path) || 'a file with no name'}: ${causeOf(error)}.`);
}

/** Throws an InputError unless a file can be put at this path. Call it before the work that would be lost. */
export async function checkWritable(path: string): Promise<void> {
  try {
    if (path === '' || path.endsWith('/')) throw new Error('a file name is needed');
    const existing = await stat(path).catch((error: NodeJS.ErrnoException) => {
      if (error.code !== 'ENOENT') throw error;
    });
    if (existing && !existing.isFile())
      throw new Error(existing.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    if (existing) await access(path, constants.W_OK);
    await access(dirname(path), constants.W_OK);
  } catch (error) {
    throw cannotWrite(path, error);
  }
}

/** Writes a temporary file, syncs and renames, so that a failure leaves an earlier file whole. */
export async function writeOutput(path: string, content: string | (() => Readable)): Promise<void> {
  await checkWritable(path);
  try {
    // The library takes no stream, but waits for this before it syncs. Its own single write could also fall short unnoticed.
    const fill = (draft: string): Promise<void> => writeFile(draft, typeof content === 'string' ? content : content());
    await writeFileAtomic(path, '', { tmpfileCreated: fill });
  } catch (error) {
    throw cannotWrite(path, error);
  }
  // The rename lasts only once the folder is synced. Not every file system can do that.
  const folder = await open(dirname(path)).catch(() => null);
  await folder?.sync().catch(() => {});
  await folder?.close();
}
