// Reads a source file that a session names. A session may come from anyone, so its paths are not trusted.
import { isUtf8 } from 'node:buffer';
import { constants } from 'node:fs';
import { open, realpath, stat } from 'node:fs/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { MOST_FILE_BYTES, withPlainBreaks, type Read, type ReadRequest } from '../analysis/text';

/** A folder on a server that is down may never answer. */
const TIMEOUT_MS = 5000;
/** Reading one of the kernel's files can block, or change something. */
const KERNEL_FILE = /^\/(?:proc|sys|dev(?!\/shm\/))\//;
const SOURCE_NAME =
  /\.(?:[ch](?:c|h|pp|xx|\+\+)?|in[cl]|[it]pp|tcc|cl|cuh?|py[wx]?|rs|go|zig|d|mm?|swift|nim|ad[bs]|pas|f(?:or|\d\d)?)$/i;
const PYTHON_SCRIPT = /^#!.*python/;

async function readAt(named: string, { module, isChosen }: ReadRequest): Promise<Read> {
  const path = await realpath(named);
  // Merely opening a device can set it off.
  if (KERNEL_FILE.test(path) || !(await stat(path)).isFile()) return { refusal: 'not-a-file' };
  const file = await open(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY | constants.O_NOFOLLOW);
  try {
    const { size } = await file.stat();
    if (size > MOST_FILE_BYTES) return { refusal: 'too-large' };
    const { buffer, bytesRead } = await file.read(Buffer.alloc(size), 0, size, 0);
    const bytes = buffer.subarray(0, bytesRead);
    if (bytes.includes(0)) return { refusal: 'not-text' };
    const text = withPlainBreaks(bytes.toString(isUtf8(bytes) ? 'utf8' : 'latin1'));
    if (!isChosen && !SOURCE_NAME.test(path) && !PYTHON_SCRIPT.test(text)) return { refusal: 'not-source' };
    // The times are taken last, so that they show an edit made during the reading.
    const { mtimeMs, ctimeMs } = await file.stat();
    const built = module === null ? null : await stat(module).catch(() => null);
    return { path, text, changedMs: ctimeMs, isNewerThanModule: built !== null && mtimeMs > built.mtimeMs };
  } finally {
    await file.close();
  }
}

async function readFirst(request: ReadRequest): Promise<Read> {
  for (const path of request.paths) {
    try {
      return await readAt(path, request);
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === 'EACCES') return { refusal: 'denied' };
    }
  }
  return { refusal: 'missing' };
}

/** A read that hangs holds one of Node's few threads for files, so no other starts until it has ended. */
let stuck: Promise<unknown> | null = null;

export async function readSource(request: ReadRequest): Promise<Read> {
  if (stuck) return { refusal: 'slow' };
  const [reading, timer] = [readFirst(request), new AbortController()];
  const read = await Promise.race([reading, sleep(TIMEOUT_MS, null, { signal: timer.signal })]);
  timer.abort();
  if (!read) stuck = reading.finally(() => (stuck = null));
  return read ?? { refusal: 'slow' };
}
