// A kernel's headers and data are on the client's machine, and the driver that reads them is on the board.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, isAbsolute, join, resolve } from 'node:path';
import { InputError } from '~/core/errors';
import type { KernelOptions } from '~/core/session/kernel-options';
import { formatBytes } from '~/core/units/format';
import type { Engine } from '~/engine/host/client';
import { filePathIn, withFilePath } from '../analysis/argument';
import type { Includes } from '../requests';
import { readFileFacts, readWholeFile } from './data-files';
import { readHeader } from './source';

const INCLUDE = /^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]/gm;
const FOLDER_OPTION = /(?<=^|\s)-I\s*(?:"([^"]*)"|'([^']*)'|(\S+))/g;
const MAX_TOTAL_BYTES = 16 * 1024 ** 2;
/** In Base64 and with the headers, this much fits one message to the board. */
const MAX_DATA_BYTES = 32 * 1024 ** 2;

function folderOf([, ...ways]: readonly (string | undefined)[]): string {
  return ways[0] ?? ways[1] ?? ways[2] ?? '';
}

/** Only the files that the user's own arguments name are read. A board cannot ask for any. */
function dataFor({ args = [] }: KernelOptions): Includes['dataFiles'] {
  const paths = [...new Set(args.flatMap((text) => filePathIn(text) ?? []))];
  const totalBytes = paths.map(readFileFacts).reduce((sum, { bytes }) => sum + bytes, 0);
  if (totalBytes > MAX_DATA_BYTES) {
    throw new InputError(
      `The arguments' files come to ${formatBytes(totalBytes)}, and at most ${formatBytes(MAX_DATA_BYTES)} can be sent. ` +
        'Copy them to the board, and run clgauge there.',
    );
  }
  return paths.map((path) => [path, readWholeFile(path).toString('base64')]);
}

/** Gathers for a board every header that an #include could reach, whichever way the conditions around it go. */
export function includesFor(engine: Engine, kernel: KernelOptions | null): Includes | null {
  if (engine.address === null || !kernel) return null;
  const { source, path, buildOptions = '' } = kernel;
  const typed = [...buildOptions.matchAll(FOLDER_OPTION)].map(folderOf);
  const ours = typed.filter((folder) => folder !== '' && existsSync(folder));
  const folders = Object.fromEntries(ours.map((folder) => [folder, resolve(folder)]));
  const searched = [...(path === undefined ? [] : [dirname(path)]), ...Object.values(folders)];
  const headers: Includes['headers'] = {};
  let totalBytes = 0;
  const follow = (text: string, beside: string[]): void => {
    for (const [, name = ''] of text.matchAll(INCLUDE)) {
      for (const file of isAbsolute(name) ? [] : [...beside, ...searched].map((folder) => resolve(folder, name))) {
        if (file in headers) break;
        const header = readHeader(file);
        if (header === null) continue;
        if ((totalBytes += header.length) > MAX_TOTAL_BYTES)
          throw new InputError(
            `The kernel's headers are too large to send: the limit is ${formatBytes(MAX_TOTAL_BYTES)}.`,
          );
        follow((headers[file] = header), [dirname(file)]);
        break;
      }
    }
  };
  follow(source, []);
  return { headers, folders, dataFiles: dataFor(kernel) };
}

interface Mirror {
  /** Gives the kernel with its paths leading to the copies. */
  place(kernel: KernelOptions): KernelOptions;
  /** Has a message name the client's own files again. */
  restore<Message>(message: Message): Message;
}

/** Runs on the board. While `work` lasts, the client's files are copied under a folder that stands for its root. */
export async function withIncludes<Value>(
  includes: Includes | null,
  clientGone: AbortSignal,
  work: (mirror: Mirror) => Promise<Value>,
): Promise<Value> {
  if (!includes) return work({ place: (kernel) => kernel, restore: (message) => message });
  const root = mkdtempSync(join(tmpdir(), 'clgauge-include-'));
  const remove = (): void => rmSync(root, { recursive: true, force: true });
  const copyOf = (path: string): string => join(root, resolve('/', path));
  const place: Mirror['place'] = (kernel) => {
    const buildOptions = kernel.buildOptions?.replace(FOLDER_OPTION, (...match: string[]) => {
      const folder = new Map(Object.entries(includes.folders)).get(folderOf(match));
      if (folder === undefined) return match[0] ?? '';
      return /\s/.test(folder) ? `-I "${copyOf(folder)}"` : `-I ${copyOf(folder)}`;
    });
    const args = kernel.args?.map((text) => withFilePath(text, copyOf));
    return { ...kernel, path: kernel.path && copyOf(kernel.path), buildOptions, args };
  };
  const restore: Mirror['restore'] = (message) =>
    JSON.parse(JSON.stringify(message ?? null).replaceAll(JSON.stringify(root).slice(1, -1), ''));
  // The supervisor does not wait for a build once its client has gone.
  clientGone.addEventListener('abort', remove);
  try {
    const data = includes.dataFiles.map(([path, base64]) => [path, Buffer.from(base64, 'base64')] as const);
    for (const [path, contents] of [...Object.entries(includes.headers), ...data]) {
      mkdirSync(dirname(copyOf(path)), { recursive: true });
      writeFileSync(copyOf(path), contents);
    }
    return restore(await work({ place, restore }));
  } catch (error) {
    throw error instanceof Error ? Object.assign(error, { message: restore(error.message) }) : error;
  } finally {
    clientGone.removeEventListener('abort', remove);
    remove();
  }
}
