// Reads the files that arguments take their contents from.
import { closeSync, openSync, readFileSync, readSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { resolve } from 'node:path';
import { InputError } from '~/core/errors';
import { printable } from '~/core/text';
import { causeOf } from '~/engine/session-file/file-errors';
import { withFilePath, type FileFacts, type Override } from '../analysis/argument';
import { makeContents } from '../analysis/contents';
import { MAX_HEADER_BYTES, parseNpyHeader } from '../analysis/npy';
import type { MemoryPlan } from '../analysis/plan-arguments';

/** The bytes of such a file are not its values, so taking them as raw data would go wrong unnoticed. */
const ENCODED = /\.(?:csv|tsv|txt|json|png|jpe?g|bmp|tiff?|p[bgp]m|wav|mat|h5|gz|zip)$/i;

/** A shell leaves a ~ alone in the middle of a word. */
function absolute(path: string): string {
  return resolve(path.replace(/^~(?=\/)/, () => homedir()));
}

/** A session then names the same files wherever it is opened from. */
export function withAbsolutePaths(args: readonly string[] | undefined): string[] | undefined {
  return args?.map((text) => withFilePath(text, absolute));
}

function readStart(path: string): Uint8Array {
  const [descriptor, start] = [openSync(path, 'r'), new Uint8Array(MAX_HEADER_BYTES)];
  try {
    return start.subarray(0, readSync(descriptor, start));
  } finally {
    closeSync(descriptor);
  }
}

/** Throws an InputError that names the file and the cause. */
export function readFileFacts(path: string): FileFacts {
  try {
    const file = statSync(absolute(path));
    if (!file.isFile()) throw new Error(file.isDirectory() ? 'it is a folder' : 'it is not a plain file');
    const npy = parseNpyHeader(readStart(absolute(path)), file.size);
    if (!npy && /\.np[yz]$/i.test(path)) throw new Error('it is not one array as numpy.save() writes it');
    if (!npy && ENCODED.test(path)) {
      throw new Error('it is not raw data. Save its values with numpy.save(), or name it .bin to give its very bytes');
    }
    const offset = npy?.offset ?? 0;
    if (file.size === offset) throw new Error('it has no data');
    return { offset, bytes: file.size - offset, npy };
  } catch (error) {
    const cause = error instanceof InputError ? `. ${error.message}` : `: ${causeOf(error)}.`;
    throw new InputError(`Cannot read ${printable(path)}${cause}`);
  }
}

export function readWholeFile(path: string): Buffer {
  return readFileSync(absolute(path));
}

/** Arguments can be planned once it is known what their files hold. */
export function withFileFacts(overrides: readonly Override[]): Override[] {
  return overrides.map(({ target, value }) =>
    'contents' in value && value.contents?.kind === 'file'
      ? { target, value: { ...value, contents: { ...value.contents, facts: readFileFacts(value.contents.path) } } }
      : { target, value },
  );
}

/** What an argument holds before a launch. */
export function contentsOf({ bytes, layout, contents, indices }: MemoryPlan, seed: number): Uint8Array {
  if (contents.kind !== 'file') return makeContents(bytes, layout, contents, indices, seed);
  const data = readWholeFile(contents.path).subarray(contents.facts?.offset);
  if (data.length !== bytes) throw new InputError(`${printable(contents.path)} changed during the sweep.`);
  return data;
}
