import { messageOf } from '~/core/errors';

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder',
  ENOTDIR: 'a part of the path is not a folder',
  EISDIR: 'it is a folder',
  EACCES: 'permission denied',
  EPERM: 'permission denied',
  EROFS: 'the file system is read-only',
  ENOSPC: 'the disk is full',
  EDQUOT: 'the disk quota is used up',
  EFBIG: 'the file would be too large for this disk or this account',
  ENAMETOOLONG: 'the name is too long',
  ELOOP: 'its symbolic links go round in a circle',
};

/** Why a file operation failed, as the end of a sentence. */
export function causeOf(error: unknown): string {
  return CAUSES[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error);
}

/** A part that may well be sound, but is past a limit or this machine's memory. */
export class TooLarge extends Error {}

/** Runs a step of reading, and blames any failure on a damaged part. */
export async function undamaged<Value>(part: string, step: () => Value | Promise<Value>): Promise<Value> {
  try {
    return await step();
  } catch (error) {
    if (error instanceof TooLarge) throw new Error(`its ${part} ${error.message}`, { cause: error });
    throw new Error(`it is damaged: ${part} cannot be read (${messageOf(error)})`);
  }
}
