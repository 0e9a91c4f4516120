// Turns the user's source into what the driver is given. Every line keeps its number.
import { createHash } from 'node:crypto';
import { readFileSync, statSync } from 'node:fs';
import { dirname, resolve } from 'node:path';
import type { Device } from '~/core/device';
import { orNull } from '~/core/errors';
import { valuesOf } from '../analysis/build-options';
import { MAX_SOURCE_BYTES, type Defines } from '../analysis/check';
import type { KernelOptions } from '~/core/session/kernel-options';
import { flatten, type FindHeader } from '../analysis/preprocess';
import { decodeSource } from './kernel-file';

export interface Recipe {
  text: string;
  options: string;
}

/** Gives null for a header that cannot be read. The driver says so, at the line. */
export function readHeader(path: string): string | null {
  const file = orNull(() => statSync(path));
  return file?.isFile() && file.size <= MAX_SOURCE_BYTES ? orNull(() => decodeSource(readFileSync(path))) : null;
}

export function prepareSource(
  kernel: KernelOptions,
  defines: Defines,
  device: Device,
): { recipe: Recipe; lines: string[]; headers: string[] } {
  const { path, buildOptions = '' } = kernel;
  const home = path === undefined ? [] : [dirname(resolve(path))];
  const folders = [...home, ...valuesOf('-I', buildOptions)];
  const texts = new Map<string, string | null>();
  const findHeader: FindHeader = (name, from) => {
    for (const path of [...(from ? [dirname(from)] : []), ...folders].map((folder) => resolve(folder, name))) {
      if (!texts.has(path)) texts.set(path, readHeader(path));
      const text = texts.get(path);
      if (typeof text === 'string') return { path, text };
    }
    return null;
  };

  // Code that is copied from a web page has no-break spaces, which compilers refuse.
  const source = kernel.source
    .replace(/^\ufeff/, '')
    .replaceAll('\u00a0', ' ')
    .replace(/\r\n?/g, '\n');
  const lines = flatten(source, findHeader);
  // Drivers disagree on how an -I with a space in it is quoted, but all can read a whole path in an #include.
  const text = source.replace(
    /^([ \t]*#[ \t]*include[ \t]*)["<]([^">\n]+)[">]/gm,
    (line, start: string, name: string) => {
      const found = findHeader(name, null)?.path;
      return found && !/["\n]/.test(found) ? `${start}"${found}"` : line;
    },
  );
  const headers = [...texts].filter(([, header]) => header !== null);
  // NVIDIA's cache knows a program by its own text alone, and would miss a change in a header.
  const stamp = headers.length > 0 ? `\n// ${createHash('sha1').update(JSON.stringify(headers)).digest('hex')}` : '';
  const options = [
    ...(device.api >= 120 ? ['-cl-kernel-arg-info'] : []),
    ...home.filter((folder) => headers.length > 0 && /^[\w/.+-]+$/.test(folder)).map((folder) => `-I ${folder}`),
    buildOptions.trim(),
    ...Object.entries(defines).map(([name, value]) => `-D${name}=${value}`),
  ];
  return {
    recipe: { text: `${text}${stamp}\n`, options: options.filter(Boolean).join(' ') },
    lines,
    headers: headers.map(([path]) => path),
  };
}
