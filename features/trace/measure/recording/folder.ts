// Where a trace's records wait on the measured machine, until the session is saved.
import { refusal } from '~/core/diagnostics/refusal';
import { mkdirSync } from 'node:fs';
import { resolve } from 'node:path';
import { DeviceError, orNull } from '~/core/errors';
import { listed, printable } from '~/core/text';
import { availableBytes } from '~/engine/machine/available-memory';
import { spoolFolder } from '~/engine/session-file/state-folder';
import { TEMPORARY_FOLDERS } from '~/features/recovery/measure/places';
import { DISK_SHARE, diskOf, type Disk } from '../disk';

/** Of the available memory, the most that records may take from the program where a folder is held in memory. */
const MEMORY_SHARE = 0.25;
const LEAST_FREE_BYTES = 1024 ** 2;

export interface RecordsFolder extends Disk {
  path: string;
}

/** The most that records may take there. */
export function roomAt({ isMemory, freeBytes }: Disk, freeMemoryBytes: number): number {
  return Math.min(freeBytes * DISK_SHARE, isMemory ? freeMemoryBytes * MEMORY_SHARE : Infinity);
}

/** The first place with room for all that is wanted, else the roomiest. */
export function chooseFolder(
  places: readonly RecordsFolder[],
  wantedBytes: number,
  freeMemoryBytes: number,
): RecordsFolder | null {
  const room = (place: RecordsFolder): number => Math.min(wantedBytes, roomAt(place, freeMemoryBytes));
  return places.filter(({ freeBytes }) => freeBytes >= LEAST_FREE_BYTES).sort((a, b) => room(b) - room(a))[0] ?? null;
}

/** The folder of spare copies comes first, since it outlasts a restart. */
export function findRecordsFolder(wantedBytes: number): RecordsFolder {
  // A service may have no home, and then a temporary folder serves.
  orNull(() => mkdirSync(spoolFolder(), { recursive: true, mode: 0o700 }));
  const paths = process.env.TMPDIR ? [process.env.TMPDIR] : [spoolFolder(), ...TEMPORARY_FOLDERS];
  const places = paths.flatMap((path) => {
    const disk = diskOf(path);
    return disk ? [{ ...disk, path: resolve(path) }] : [];
  });
  const place = chooseFolder(places, wantedBytes, availableBytes());
  if (place) return place;
  throw refusal(
    (inWindow) =>
      `Cannot keep the trace's records in ${listed(paths.map(printable), 'or')}: it is missing, full or not writable. ` +
      (inWindow ? 'Make room there.' : 'Name another folder in TMPDIR.'),
    DeviceError,
  );
}
