// Judges a shared library from outside. Loading one here could crash the very command that should explain it.
import { rootFix } from '~/core/diagnostics/root-fix';
import { spawnSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { listed } from '~/core/text';
import { architectureName, ELF_HEADER_BYTES, elfArchitecture } from './elf';
import { readStart } from './host-files';

const TRIPLETS = ['aarch64-linux-gnu', 'arm-linux-gnueabihf', 'x86_64-linux-gnu', 'i386-linux-gnu'];
const SYSTEM_FOLDERS = ['/lib', '/usr/lib'].flatMap((lib) => [
  ...TRIPLETS.map((name) => join(lib, name)),
  lib,
  `${lib}64`,
]);

export interface Fault {
  /** Finishes a sentence that begins with the library's name. */
  cause: string;
  fix: string;
  commands?: string[];
}

/** The cache ends in a table of NUL-terminated paths, in every version of its format. */
export function cachedPaths(): string[] {
  const cache = readStart('/etc/ld.so.cache', 16 << 20).value?.toString('utf8') ?? '';
  return cache.split('\0').filter((text) => text.startsWith('/'));
}

function architectureOf(path: string): string | null {
  const header = readStart(path, ELF_HEADER_BYTES).value;
  return header && elfArchitecture(header);
}

/** The file that `dlopen` would take for this name, or else one that it would pass over as foreign. */
export function findLibrary(name: string, cached = cachedPaths()): string | null {
  if (name.includes('/')) return existsSync(name) ? resolve(name) : null;
  const userFolders = (process.env.LD_LIBRARY_PATH ?? '').split(/[:;]/).filter(Boolean);
  const found = [
    ...userFolders.map((folder) => resolve(folder, name)),
    ...cached.filter((path) => path.endsWith(`/${name}`)),
    ...SYSTEM_FOLDERS.map((folder) => join(folder, name)),
  ].filter((path) => existsSync(path));
  return found.find((path) => architectureOf(path) === process.arch) ?? found[0] ?? null;
}

/** The ICD loader, or whatever stands under its name. */
export function findLoader(): string | null {
  return findLibrary('libOpenCL.so.1') ?? findLibrary('libOpenCL.so');
}

/** `ldd` resolves a library's needs in a process of its own, and runs none of its code. */
function listNeeds(path: string): string {
  const { stdout, stderr } = spawnSync('ldd', [path], {
    encoding: 'utf8',
    timeout: 10_000,
    env: { ...process.env, LC_ALL: 'C' },
  });
  return `${stdout}\n${stderr}`;
}

/** The file that a library would get for the first of its needs whose name matches. */
export function findNeeded(path: string, wanted: RegExp): string | null {
  const needs = [...listNeeds(path).matchAll(/^\t(\S+) => (\/.*) \(0x/gm)];
  return needs.find(([, name = '']) => wanted.test(name))?.[2] ?? null;
}

function findLinkFault(path: string): Fault | null {
  const output = listNeeds(path);
  const missing = [...new Set(output.match(/\S+(?= => not found)/g))];
  if (missing.length > 0) {
    return {
      cause: `needs ${listed(missing)}, which cannot be found`,
      fix: `Install what it needs; "apt-file search ${missing[0]}" names the package.`,
    };
  }
  const version = /version `(\S+)' not found/.exec(output)?.[1];
  if (!version) return null;
  return { cause: `needs ${version}, which this system lacks`, fix: 'Install a build made for this release.' };
}

/** Why this library cannot be loaded into this process; null if nothing is seen to be wrong with it. */
export function findLibraryFault(name: string, inWindow = false): Fault | null {
  const path = findLibrary(name);
  if (path === null) {
    return name.includes('/')
      ? { cause: 'does not exist', fix: 'Install the driver, or correct the path.' }
      : {
          cause: 'is not on the library path',
          ...rootFix(
            inWindow,
            {
              terminal: 'Install the driver and run "sudo ldconfig", or give the full path of the library.',
              window: 'Give the full path of the library, or install the driver and have Linux list it.',
            },
            'sudo ldconfig',
          ),
        };
  }
  const header = readStart(path, ELF_HEADER_BYTES);
  if (header.reason !== undefined) return { cause: header.reason, fix: 'Name a library that everyone may read.' };
  const architecture = elfArchitecture(header.value);
  if (architecture === null) {
    return { cause: 'is not a shared library', fix: 'Install the driver again: a failed download can leave this.' };
  }
  if (architecture !== process.arch) {
    const [its, ours] = [architecture, process.arch].map(architectureName);
    return {
      cause: `is built for ${its}, while clgauge runs as ${ours}`,
      fix: `Install the driver's ${ours} build, or run clgauge on a Node for ${its}.`,
    };
  }
  return findLinkFault(path);
}

/** Adds the error that loading a library gave to its fault. The error's words come last, as the files tell more plainly what to do. */
export function explainLoad(name: string, error: string | null | undefined, inWindow = false): Fault | null {
  const fault = findLibraryFault(name, inWindow);
  if (!error) return fault;
  if (fault) return { ...fault, cause: `${fault.cause}. Loading it gave: ${error}` };
  const fix = /undefined symbol|version `.*' not found/.test(error)
    ? `It was built for other libraries than it gets. ${inWindow ? 'Install' : 'Check LD_LIBRARY_PATH, or install'} a build made for this release.`
    : 'Check that it is the driver for this device, and that its kernel driver is loaded.';
  return { cause: `is there, but cannot be used: ${error}`, fix };
}
