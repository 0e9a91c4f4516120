// Finds the files that describe a module as it was when the program loaded it. No other file may speak for it.
import CRC32 from 'crc-32';
import { basename, dirname, join } from 'node:path';
import type { TracedModule } from '~/core/session/trace/sites';
import { ElfFile } from './elf-file';

export interface ModuleFiles {
  /** Each is open. The one that says most comes first. */
  files: ElfFile[];
  /** Another file is at the module's path now, or none. */
  hasChanged: boolean;
}

const CRC_PIECE_BYTES = 2 ** 20;

function crcOf(file: ElfFile): number {
  let crc = 0;
  for (let at = 0; at < file.stats.size; at += CRC_PIECE_BYTES) crc = CRC32.buf(file.read(at, CRC_PIECE_BYTES), crc);
  return crc;
}

function firstThatFits(paths: readonly string[], fits: (file: ElfFile) => boolean): ElfFile | null {
  for (const path of paths) {
    const file = ElfFile.open(path);
    if (file && fits(file)) return file;
    file?.close();
  }
  return null;
}

/** The places are those of "Debugging Information in Separate Files" in GDB's manual. */
function debugPaths({ path, buildId }: TracedModule, linkName: string, debugFolder: string): string[] {
  const folder = dirname(path);
  return [
    ...(buildId ? [join(debugFolder, '.build-id', buildId.slice(0, 2), `${buildId.slice(2)}.debug`)] : []),
    ...[folder, join(folder, '.debug'), join(debugFolder, folder)].map((each) => join(each, basename(linkName))),
  ];
}

/** A module without a build id is trusted only if nothing has touched its file since the program started. */
export function openModuleFiles(module: TracedModule, startedMs: number, debugFolder: string): ModuleFiles {
  const { path, buildId } = module;
  // The start is known only to the millisecond.
  const own = firstThatFits([path], (file) =>
    buildId ? file.buildId === buildId : Math.floor(file.stats.ctimeMs) <= startedMs,
  );
  if (own?.hasLines) return { files: [own], hasChanged: false };
  const link = own?.debugLink;
  const debug = firstThatFits(debugPaths(module, link?.name ?? `${path}.debug`, debugFolder), (file) =>
    buildId ? file.buildId === buildId : Boolean(link) && crcOf(file) === link?.crc,
  );
  return { files: [debug, own].filter((file) => file !== null), hasChanged: !own && !debug };
}
