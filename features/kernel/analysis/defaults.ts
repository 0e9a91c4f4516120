// What a kernel gets where the user says nothing.
import type { ChannelType } from './image-formats';
import type { Declared } from './declarations';
import { boundsOf } from './numbers';
import { epsilonOf } from './types';
import { itemsIn } from './check';
import { localArraysIn } from './checked-source';
import { gridUseOf, type GridUse } from './grid-use';
import { closing } from './preprocess';

/** What the text of a kernel's body gives away. */
export interface SourceHints extends GridUse {
  dimensions: number;
  /** The kernel asks which work-group it is in, so it may write one result for each. */
  usesGroups: boolean;
  /** What a work-item does may depend on the local size. */
  knowsLocalSize: boolean;
  knowsGlobalSize: boolean;
  hasLocalArrays: boolean;
  /** The names in the heads of its loops, and those from which these are worked out. */
  loopNames: string[];
  /** The suffix of the image functions that it calls on each image, by name, or under '' on any. */
  imageSuffixes: Record<string, string>;
}

function loopNamesIn(tokens: readonly string[]): string[] {
  const names = new Set<string>();
  const sources = new Map<string, string[]>();
  let assigned: string[] = [];
  tokens.forEach((token, at) => {
    if (token === 'for' || token === 'while') {
      for (const name of tokens.slice(at + 1, closing(tokens, at + 1))) names.add(name);
    }
    if (token === ';') assigned = [];
    else if (tokens[at + 1] === '=' && /^\w+$/.test(token)) sources.set(token, (assigned = sources.get(token) ?? []));
    else assigned.push(token);
  });
  for (const name of names) for (const source of sources.get(name) ?? []) names.add(source);
  return [...names];
}

/** `bodies` are the kernel's own, and then those of the functions that it calls. */
export function hintsOf(bodies: readonly string[][]): SourceHints {
  const tokens = bodies.flat();
  const code = tokens.join('');
  const asked = [...code.matchAll(/get_(?:global_id|group_id|local_id)\(([012])u?\)/g)];
  const calls = [...code.matchAll(/(?:read|write)_image(f|h|i|ui)\((\w*)/g)];
  return {
    ...gridUseOf(bodies),
    dimensions: asked.reduce((most, [, dimension]) => Math.max(most, Number(dimension) + 1), 1),
    usesGroups: code.includes('get_group_id('),
    knowsLocalSize: /get_(?:local|group|num_groups|enqueued)|_group_|barrier\(/.test(code),
    knowsGlobalSize: /get_(?:global_size|num_groups)\(/.test(code),
    hasLocalArrays: localArraysIn(bodies[0] ?? []).length > 0,
    loopNames: loopNamesIn(tokens),
    imageSuffixes: Object.fromEntries(
      calls.flatMap(([, suffix = '', name = '']) => [
        ['', suffix],
        [name, suffix],
      ]),
    ),
  };
}

/** The default sides are powers of two, which most local sizes divide. */
export function defaultGlobal({ dimensions }: SourceHints): number[] {
  return [[2 ** 20], [1024, 1024], [128, 128, 64]][dimensions - 1] ?? [];
}

export function defaultChannelType(name: string, { imageSuffixes }: SourceHints): ChannelType {
  const suffix = imageSuffixes[Object.hasOwn(imageSuffixes, name) ? name : ''];
  return suffix === 'ui' ? 'unsigned_int8' : suffix === 'i' ? 'signed_int8' : 'unorm_int8';
}

const ORIGIN = 'offset|off|start|begin|first';

function wordsOf(name: string): string {
  return name.replace(/([a-z])([A-Z])/g, '$1_$2').toLowerCase();
}

function hasWord(name: string, pattern: string): boolean {
  return new RegExp(`(?:^|_)(?:${pattern})\\d*(?:_|$)`).test(wordsOf(name));
}

/** The value that an integer's name suggests, on a grid of this size. Null if it suggests none. */
function integerFor(name: string, global: readonly number[]): number | null {
  // A side that the grid lacks is one that each work-item walks, and nothing tells its length.
  const [width = null, height = null, depth = null] = global;
  const words = wordsOf(name);
  const says = (pattern: string): boolean => hasWord(name, pattern);
  if (says(ORIGIN)) return 0;
  // A radius of 1 is a whole window. The others are sizes of something smaller than the grid.
  if (says('radius')) return 1;
  if (says('kernel|filter|mask|window|tile|block|local|iters?|iterations|channels')) return null;
  if (says('w|[a-z]*width|n?cols|columns|nx|[a-z]*stride|[a-z]*pitch|ld[a-z]?')) return width;
  if (says('h|[a-z]*height|n?rows|ny')) return height;
  if (says('depth|nz|slices')) return depth;
  const side = /^(?:(?:size|dim|len|n|num)_?([xyz])|([xyz])_?(?:size|dim|len))$/.exec(words);
  if (side) return global['xyz'.indexOf(side[1] ?? side[2] ?? '')] ?? null;
  // On a grid these are a matrix's sides. The shortest keeps every index within the buffers.
  if (global.length > 1 && /^(?:[mnk]|dim|size)$/.test(words)) return Math.min(...global);
  return says('n|num[a-z]*|count|size|len|length|total|elements') ? itemsIn(global) : null;
}

/** Floats are 1, and an integer whose name says nothing is `blind`. A vector of integers called "size" is the grid. */
export function defaultNumbers({ name, layout, base }: Declared, global: readonly number[], blind = 1): string[] {
  const fields = layout?.fields ?? [];
  const isVector = fields.length > 1 && !base.startsWith('struct');
  const isGrid = isVector && /size|dim|shape/i.test(name);
  const named = fields.length === 1 || (isVector && hasWord(name, ORIGIN)) ? integerFor(name, global) : null;
  return fields.map(({ scalar }, lane) => {
    const value = isGrid ? (global[lane] ?? blind) : (named ?? blind);
    return epsilonOf(scalar) > 0 ? '1' : String(Math.min(value, boundsOf(scalar)[1]));
  });
}
