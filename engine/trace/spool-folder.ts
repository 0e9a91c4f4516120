// Where the tracer's records wait until the client has them.
import { accessSync, constants, existsSync, lstatSync, mkdtempSync, readdirSync, rmSync, statfsSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join, resolve } from 'node:path';
import type { Warning } from '../../core/device';
import { DeviceError } from '../../core/errors';
import { listed, printable } from '../../core/text';
import { formatBytes } from '../../core/units/format';
import { availableBytes } from '../board/available-memory';

const PREFIX = 'clgauge-spool-';
/** The magic numbers of tmpfs and ramfs. */
const IN_MEMORY = [0x01021994, 0x858458f6];
/** Of the free memory, the most that records may take from the program. */
const MEMORY_SHARE = 0.25;
/** The tracer's control file must fit. */
const LEAST_FREE_BYTES = 1024 ** 2;
/** A supervisor in another container may share the folder, and its number means nothing here. */
const ABANDONED_MS = 24 * 3600e3;

export interface Place {
  path: string;
  isMemory: boolean;
  freeBytes: number;
}

export interface Spool {
  folder: string;
  limitBytes: number;
  warnings: Warning[];
}

function inspect(path: string): Place[] {
  try {
    accessSync(path, constants.W_OK);
    const { type, bavail, bsize } = statfsSync(path);
    const place = { path: resolve(path), isMemory: IN_MEMORY.includes(type >>> 0), freeBytes: bavail * bsize };
    return place.freeBytes >= LEAST_FREE_BYTES ? [place] : [];
  } catch {
    return [];
  }
}

/** The first place with room for the whole limit, else the roomiest. A disk may fill up; memory may not. */
export function choosePlace(
  places: readonly Place[],
  limitBytes: number,
  freeMemoryBytes: number,
): { path: string; limitBytes: number } | null {
  const spareBytes = Math.floor(freeMemoryBytes * MEMORY_SHARE);
  const room = ({ isMemory, freeBytes }: Place): number =>
    Math.min(limitBytes, freeBytes, isMemory ? spareBytes : Infinity);
  const [best] = [...places].sort((a, b) => room(b) - room(a));
  return best ? { path: best.path, limitBytes: best.isMemory ? Math.min(limitBytes, spareBytes) : limitBytes } : null;
}

export function removeSpool(folder: string): void {
  try {
    // A child that outlives the program may be adding a file just now.
    rmSync(folder, { recursive: true, force: true, maxRetries: 3 });
  } catch {
    // A later trace clears it away.
  }
}

/** Clears away the spools of this user's supervisors that were killed outright. */
function removeAbandoned(path: string): void {
  try {
    for (const name of readdirSync(path).filter((each) => each.startsWith(PREFIX))) {
      const { uid, mtimeMs } = lstatSync(join(path, name));
      const isOwned = existsSync(`/proc/${parseInt(name.slice(PREFIX.length))}`);
      if (uid === process.getuid?.() && !isOwned && Date.now() - mtimeMs > ABANDONED_MS) removeSpool(join(path, name));
    }
  } catch {
    // The folder cannot be listed, or another trace is tidying it too.
  }
}

/** Makes a folder that only this user can enter. */
export function makeSpool(wantedBytes: number): Spool {
  const paths = process.env.TMPDIR ? [process.env.TMPDIR] : [tmpdir(), '/var/tmp'];
  const place = choosePlace(paths.flatMap(inspect), wantedBytes, availableBytes());
  if (!place) {
    throw new DeviceError(
      `Cannot keep the trace's records in ${listed(paths.map(printable), 'or')}: it is missing, full or not writable. ` +
        'Name another folder in TMPDIR.',
    );
  }
  removeAbandoned(place.path);
  const { path, limitBytes } = place;
  const message =
    `${path} is held in memory, so the recording ends at ${formatBytes(limitBytes)} and not at ` +
    `${formatBytes(wantedBytes)}. For a longer one, name a folder on a disk in TMPDIR.`;
  return {
    folder: mkdtempSync(join(path, `${PREFIX}${process.pid}-`)),
    limitBytes,
    warnings: limitBytes < wantedBytes ? [{ code: 'spool-in-memory', message }] : [],
  };
}
