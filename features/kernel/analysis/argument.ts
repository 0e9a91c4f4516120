// An argument's override, NAME=VALUE, as text and as data. docs/workbench.md has the syntax.
import { InputError } from '~/core/errors';
import { listed, quoted } from '~/core/text';
import { CHANNEL_ORDERS, CHANNEL_TYPES, type ChannelOrder, type ChannelType } from './image-formats';
import type { NpyHeader } from './npy';

/** "item" counts elements for each work-item: of the launch for a buffer, of the group for local memory. */
export interface Extent {
  count: number;
  unit: 'bytes' | 'elements' | 'item';
}

/** What a file holds: the place and the length of its data, and its header if it is a .npy file. */
export interface FileFacts {
  offset: number;
  bytes: number;
  npy: Pick<NpyHeader, 'scalar' | 'shape'> | null;
}

export type Contents =
  | { kind: 'random' | 'zeros' | 'ramp' }
  | { kind: 'range'; low: number; high: number }
  /** A file has its facts once it has been read. */
  | { kind: 'file'; path: string; facts?: FileFacts };

export const ADDRESSING_MODES = ['none', 'clamp_to_edge', 'clamp', 'repeat', 'mirrored_repeat'] as const;

/** Any field that is left out takes its default. */
export type ArgumentValue =
  /** The numbers stay as they were typed, since a `ulong` does not fit a number. */
  | { kind: 'numbers'; numbers: string[] }
  /** The text has two digits a byte, in memory's order. */
  | { kind: 'hex'; hex: string }
  | { kind: 'buffer'; size?: Extent; contents?: Contents }
  | { kind: 'local'; size: Extent }
  | { kind: 'image'; sides?: number[]; order?: ChannelOrder; type?: ChannelType; contents?: Contents }
  | { kind: 'sampler'; normalized: boolean; addressing: (typeof ADDRESSING_MODES)[number]; linear: boolean }
  | { kind: 'null' }
  /** The memory of another argument, by name or index. */
  | { kind: 'same'; as: string };

export interface Override {
  /** A parameter's name, or its index from 0. */
  target: string;
  value: ArgumentValue;
}

const DECIMAL = String.raw`[-+]?(?:\d+(?:\.\d+)?|\.\d+)(?:e[-+]?\d+)?`;
const NUMBER = /^[-+]?(?:0x[\da-f]+|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?f?|inf|nan)$/;
const RANGE = new RegExp(String.raw`^(?:(${DECIMAL})\.\.(${DECIMAL})|all=(${DECIMAL}))$`);
const TARGET = /^(?:[A-Za-z_]\w*|\d{1,4})$/;
const SIDES = /^\d+(?:\s*[x×]\s*\d+){0,2}$/;
/** A path may have any character, so it is all the rest of the text. */
const FILE = /^([^=]*=\s*(?:[^:]*:\s*){0,5}?file:)(.*)$/is;

const SIZE_HINT = 'a size such as 4096B, 8MiB, 1000el (elements) or 4/item (elements per work-item)';
const CONTENTS_HINT = 'contents such as random, zeros, ramp, 0..255, all=1 or file:PATH';

function extentOf(word: string): Extent | undefined {
  const match = /^(\d+(?:\.\d+)?)\s*(?:(el|elements?)|(\/item)|([kmg])(?:i?b)?|b|bytes?)$/.exec(word);
  if (!match) return undefined;
  const count = Number(match[1]) * 1024 ** ' kmg'.indexOf(match[4] ?? ' ');
  const unit = match[2] ? 'elements' : match[3] ? 'item' : 'bytes';
  const whole = match[4] ? Math.round(count) : count;
  return Number.isSafeInteger(whole) && whole > 0 ? { count: whole, unit } : undefined;
}

function contentsOf(word: string): Contents | undefined {
  if (word === 'random' || word === 'zeros' || word === 'ramp') return { kind: word };
  const match = RANGE.exec(word);
  const [low, high] = [Number(match?.[1] ?? match?.[3]), Number(match?.[2] ?? match?.[3])];
  return low <= high && Number.isFinite(high - low) ? { kind: 'range', low, high } : undefined;
}

function sidesOf(word: string): number[] | undefined {
  const sides = SIDES.test(word) ? word.split(/[x×]/).map(Number) : [0];
  return sides.every((side) => side > 0 && side < 2 ** 31) ? sides : undefined;
}

function among<Name extends string>(names: readonly Name[]): (word: string) => Name | undefined {
  return (word) => names.find((name) => name === word.replace(/^cl_(?:address_|filter_)?/, ''));
}

/** Gives each word to the first reader that takes it and has none yet. */
function readWords<Fields>(
  words: readonly string[],
  readers: { [Key in keyof Fields]: (word: string) => Fields[Key] | undefined },
  expected: string,
): Partial<Fields> {
  const fields: Partial<Fields> = {};
  for (const word of words) {
    const key = (Object.keys(readers) as (keyof Fields)[]).find(
      (each) => !(each in fields) && readers[each](word) !== undefined,
    );
    if (key === undefined) throw new InputError(`${quoted(word)} is out of place. Expected ${expected}.`);
    fields[key] = readers[key](word);
  }
  return fields;
}

function imageOf(words: readonly string[]): ArgumentValue {
  const [orders, types] = [Object.keys(CHANNEL_ORDERS) as ChannelOrder[], Object.keys(CHANNEL_TYPES) as ChannelType[]];
  const expected =
    `a size such as 1920x1080, a channel order (${listed(orders, 'or')}), ` +
    `a channel type (${listed(types, 'or')}), or ${CONTENTS_HINT}`;
  const readers = { sides: sidesOf, order: among(orders), type: among(types), contents: contentsOf };
  return { kind: 'image', ...readWords(words, readers, expected) };
}

function samplerOf(words: readonly string[]): ArgumentValue {
  const { coordinates, addressing, filter } = readWords(
    words,
    { coordinates: among(['normalized']), addressing: among(ADDRESSING_MODES), filter: among(['nearest', 'linear']) },
    `normalized, nearest, linear, or an addressing mode (${listed(ADDRESSING_MODES, 'or')})`,
  );
  const normalized = coordinates !== undefined;
  return { kind: 'sampler', normalized, addressing: addressing ?? 'clamp_to_edge', linear: filter === 'linear' };
}

function valueOf(text: string): ArgumentValue {
  if (text.startsWith('@') && TARGET.test(text.slice(1))) return { kind: 'same', as: text.slice(1) };
  const typed = text.toLowerCase();
  if (typed === 'null') return { kind: 'null' };
  const numbers = typed.split(',').map((number) => number.trim());
  if (numbers.every((number) => NUMBER.test(number))) return { kind: 'numbers', numbers };

  const [head = '', ...rest] = typed.split(':').map((word) => word.trim());
  if (head === 'sampler') return samplerOf(rest);
  if (head === 'image' || /^\d+\s*[x×]/.test(head)) return imageOf(head === 'image' ? rest : [head, ...rest]);
  if (head === 'hex') {
    const hex = rest.join(':').replace(/\s/g, '');
    if (/^[\da-f]+$/.test(hex) && hex.length % 2 === 0) return { kind: 'hex', hex };
    throw new InputError('Expected two hexadecimal digits for each byte, such as hex:0000803f.');
  }
  if (head === 'local') {
    const { size } = readWords(rest, { size: extentOf }, SIZE_HINT);
    if (size) return { kind: 'local', size };
    throw new InputError(`Expected ${SIZE_HINT}.`);
  }
  const words = head === 'buffer' ? rest : [head, ...rest];
  const expected = `${head === 'buffer' ? '' : 'numbers such as 1.5 or 1,2,3,4, '}${SIZE_HINT}, or ${CONTENTS_HINT}`;
  return { kind: 'buffer', ...readWords(words, { size: extentOf, contents: contentsOf }, expected) };
}

/** `before` is what stands between the "=" and "file:". */
function fileValueOf(before: string, path: string): ArgumentValue {
  const value: ArgumentValue = before === '' ? { kind: 'buffer' } : valueOf(before);
  if (path === '') throw new InputError('Expected a path after file:.');
  if ((value.kind === 'buffer' || value.kind === 'image') && !value.contents) {
    return { ...value, contents: { kind: 'file', path } };
  }
  throw new InputError(`Only a size or an image's format may come before file:, and not ${quoted(before)}.`);
}

/** Changes the path in an override's text, if it has one. */
export function withFilePath(text: string, change: (path: string) => string): string {
  const [, start, path] = FILE.exec(text) ?? [];
  return path ? start + change(path) : text;
}

export function filePathIn(text: string): string | undefined {
  return FILE.exec(text)?.[2] || undefined;
}

/** Throws an InputError that says what is wrong. Whether the value suits the parameter is told when it is bound. */
export function parseOverride(text: string): Override {
  const [, start = text, path] = FILE.exec(text) ?? [];
  const [, target = '', value = ''] = /^([^=]*)=(.*)$/s.exec(start.normalize('NFKC')) ?? [];
  const refusal = `Cannot read the argument ${quoted(text)}`;
  if (!TARGET.test(target.trim()) || value.trim() === '') {
    throw new InputError(`${refusal}. Write it like width=1920, out=8MiB or 0=4/item.`);
  }
  try {
    const before = value.replace(/:?\s*file:$/i, '').trim();
    return { target: target.trim(), value: path === undefined ? valueOf(value.trim()) : fileValueOf(before, path) };
  } catch (error) {
    throw error instanceof InputError ? new InputError(`${refusal}: ${error.message}`) : error;
  }
}

function formatExtent({ count, unit }: Extent): string {
  if (unit !== 'bytes') return `${count}${unit === 'item' ? '/item' : 'el'}`;
  const rank = [3, 2, 1].find((each) => count % 1024 ** each === 0) ?? 0;
  return `${count / 1024 ** rank}${['B', 'KiB', 'MiB', 'GiB'][rank]}`;
}

function formatContents(contents: Contents): string {
  if (contents.kind === 'file') return `file:${contents.path}`;
  if (contents.kind !== 'range') return contents.kind;
  return contents.low === contents.high ? `all=${contents.low}` : `${contents.low}..${contents.high}`;
}

/** Gives the part of an override after the "=". */
export function formatValue(value: ArgumentValue): string {
  const join = (...words: (string | false | undefined)[]): string => words.filter(Boolean).join(':');
  const contents = 'contents' in value && value.contents && formatContents(value.contents);
  switch (value.kind) {
    case 'numbers':
      return value.numbers.join(',');
    case 'hex':
      return `hex:${value.hex}`;
    case 'buffer':
      return join(value.size && formatExtent(value.size), contents) || 'buffer';
    case 'local':
      return `local:${formatExtent(value.size)}`;
    case 'image':
      return join('image', value.sides?.join('x'), value.order, value.type, contents);
    case 'sampler':
      return join('sampler', value.normalized && 'normalized', value.addressing, value.linear ? 'linear' : 'nearest');
    case 'null':
      return 'null';
    case 'same':
      return `@${value.as}`;
  }
}

export function formatOverride({ target, value }: Override): string {
  return `${target}=${formatValue(value)}`;
}
