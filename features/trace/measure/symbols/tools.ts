// Runs the programs of binutils or LLVM that read debug information and demangle names.
import { spawn } from 'node:child_process';
import { accessSync, constants } from 'node:fs';
import { delimiter, isAbsolute, join, normalize } from 'node:path';
import type { Place } from '~/core/session/trace/sites';
import { orNull } from '~/core/errors';
import type { ElfFile } from './elf-file';

/** The path of each, or null if the machine has none. */
export interface Tools {
  addr2line: string | null;
  demangler: string | null;
}

function firstOnPath(names: readonly string[]): string | null {
  const folders = (process.env.PATH ?? '').split(delimiter).filter(isAbsolute);
  const paths = names.flatMap((name) => folders.map((folder) => join(folder, name)));
  return paths.find((path) => orNull(() => accessSync(path, constants.X_OK)) !== null) ?? null;
}

/** LLVM's addr2line comes first, since it reads only the units that it needs, and every compiler's DWARF 5. */
export function findTools(): Tools {
  return {
    addr2line: firstOnPath(['llvm-addr2line', 'addr2line']),
    demangler: firstOnPath(['c++filt', 'llvm-cxxfilt']),
  };
}

/** Gives null unless the tool ends well and in time. Its environment names no debuginfod server. */
function outputOf(
  tool: string,
  args: string[],
  lines: string[],
  signal: AbortSignal,
  file?: ElfFile,
): Promise<string | null> {
  return new Promise((resolve) => {
    const child = spawn(tool, args, {
      env: { PATH: process.env.PATH, LC_ALL: 'C' },
      cwd: '/',
      stdio: ['pipe', 'pipe', 'ignore', file?.descriptor ?? 'ignore'],
      signal,
      killSignal: 'SIGKILL',
    });
    const pieces: Buffer[] = [];
    child.stdout?.on('data', (piece: Buffer) => pieces.push(piece));
    child.stdin?.on('error', () => {}).end(lines.map((line) => `${line}\n`).join(''));
    child.on('error', () => resolve(null));
    child.on('close', (code) => resolve(code === 0 ? Buffer.concat(pieces).toString() : null));
  });
}

/** Reads the output of "addr2line -a -f -i": an address, then a function and a place for each level of inlining. */
export function parsePlaces(output: string): Map<number, Place[]> {
  const found = new Map<number, Place[]>();
  let places: Place[] = [];
  // A file's name may hold line breaks.
  const entries = /0x([\da-f]+)\n|(.*)\n([^]*?):(\d+|\?)(?: \(discriminator \d+\))?\n/gy;
  for (const [, address, name = '', file = '', line] of output.matchAll(entries)) {
    if (address !== undefined) found.set(parseInt(address, 16), (places = []));
    else
      places.push({
        function: name === '??' ? null : name,
        file: file === '??' || file === '' ? null : normalize(file),
        line: Number(line) || null,
      });
  }
  return found;
}

/** The tool gets the open file, so that it cannot be replaced once it has been checked, and its name is no argument. */
export async function placesAt(
  addr2line: string,
  file: ElfFile,
  addresses: readonly number[],
  signal: AbortSignal,
): Promise<Map<number, Place[]> | null> {
  const lines = addresses.map((address) => `0x${address.toString(16)}`);
  const output = await outputOf(addr2line, ['-a', '-f', '-i', '-e', '/proc/self/fd/3'], lines, signal, file);
  return output === null ? null : parsePlaces(output);
}

/** Gives what each mangled name stands for. Any other name is left out. */
export async function demangled(
  demangler: string | null,
  names: Iterable<string>,
  signal: AbortSignal,
): Promise<Map<string, string>> {
  const mangled = [...new Set(names)].filter((name) => /^_[ZR][\w.$]+$/.test(name));
  const output = demangler && mangled.length > 0 ? await outputOf(demangler, [], mangled, signal) : null;
  const lines = output?.trimEnd().split('\n') ?? [];
  return new Map(lines.length === mangled.length ? mangled.map((name, at) => [name, lines[at]!]) : []);
}
