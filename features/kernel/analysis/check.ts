// Reads the options of the user's kernel, as far as that needs no driver.
import { InputError } from '~/core/errors';
import { counted, quoted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { parseOverride, type Override } from './argument';
import { definesIn } from './build-options';
import { evaluateSide, namesIn, parseSize, undivided, type Side } from './size-expression';
import type { KernelOptions } from '~/core/session/kernel-options';

export const MAX_SOURCE_BYTES = 2 ** 20;
/** Each combination of -D values is a build of its own. */
const MAX_BUILDS = 64;
export const MAX_CONFIGURATIONS = 8192;
/** A 32-bit device can count no more work-items than this. */
const MAX_WORK_ITEMS = 2 ** 32 - 1;

export type Defines = Record<string, string>;

export interface Sizes {
  /** The global size is null where the user gave none. */
  global: number[] | null;
  /** The local sizes are null where all legal ones are to be tried. */
  locals: number[][] | null;
  alsoLocal: number[] | null;
}

/** Its own sizes are the first build's, but `global` is as it was before -D values divided it. Arguments follow that. */
export interface ParsedOptions extends Sizes {
  overrides: Override[];
  /** These are all combinations of the -D values, starting with the first of each. Without any, there is one empty set. */
  builds: Defines[];
  /** Which of the sizes name a -D value. */
  follows: { global: boolean; local: boolean };
  /** The sizes to launch one of the builds with. */
  sizesFor(defines: Defines): Sizes;
}

const EXAMPLES = { global: '4096, 1920x1080 or 1920/VECx1080', local: '64, 8x8 or TXxTY' };

interface TypedSize {
  kind: keyof typeof EXAMPLES;
  text: string;
  sides: Side[];
}

function unreadable({ kind, text }: Omit<TypedSize, 'sides'>, values = ''): InputError {
  return new InputError(
    `Cannot read the ${kind} size ${quoted(text)}${values}. Write one to three numbers above 0, like ${EXAMPLES[kind]}.`,
  );
}

function evaluated(size: TypedSize, values: Defines): number[] {
  const sizes = size.sides.map((side) => evaluateSide(side, values));
  const named = [...new Set(size.sides.flatMap(namesIn))].map((name) => `${name}=${values[name]}`).join(' ');
  if (!sizes.every((side) => side >= 1)) throw unreadable(size, named && `, which is ${sizes.join('x')} with ${named}`);
  if (itemsIn(sizes) > MAX_WORK_ITEMS) {
    throw new InputError(
      `The ${size.kind} size ${quoted(size.text)} is too large: the limit is ${counted(MAX_WORK_ITEMS, 'work-item')}.`,
    );
  }
  return sizes;
}

export function itemsIn(sizes: readonly number[]): number {
  return sizes.reduce((product, size) => product * size, 1);
}

function parseSizes(
  { global, local, alsoLocal, buildOptions }: KernelOptions,
  builds: readonly Defines[],
): Omit<ParsedOptions, 'overrides' | 'builds'> {
  const fixed = definesIn(buildOptions);
  const first = { ...fixed, ...builds[0] };
  const read = (kind: TypedSize['kind'], text: string): TypedSize => {
    const sides = parseSize(text, Object.keys(first));
    if (!sides) throw unreadable({ kind, text });
    return { kind, text, sides };
  };
  const grid = global?.trim() ? read('global', global) : null;
  const own = alsoLocal?.trim() ? read('local', alsoLocal) : null;
  // NULL is tried anyway, so naming it adds nothing.
  const typed = local?.trim() ? local.split(/[,;]/).filter((item) => !/^\s*(?:null)?\s*$/i.test(item)) : null;
  const listed = typed && [...new Set(typed)].map((item) => read('local', item.trim()));
  if ((listed?.length ?? 0) * builds.length > MAX_CONFIGURATIONS) {
    throw new InputError(
      `There are too many local sizes: the limit is ${counted(MAX_CONFIGURATIONS, 'configuration')}.`,
    );
  }
  const sizesFor = (defines: Defines): Sizes => {
    const of = (size: TypedSize): number[] => evaluated(size, { ...fixed, ...defines });
    const locals = listed && [...new Map(listed.map(of).map((each) => [String(each), each])).values()];
    return { global: grid && of(grid), locals, alsoLocal: own && of(own) };
  };
  const follows = (size: TypedSize | null): boolean => (size?.sides.flatMap(namesIn).length ?? 0) > 0;
  // Each build's sizes are worked out here, so that a wrong one is refused before anything is built.
  const [sizes] = builds.map(sizesFor);
  return {
    ...(sizes as Sizes),
    global: grid && evaluated({ ...grid, sides: grid.sides.map(undivided) }, first),
    follows: { global: follows(grid), local: [own, ...(listed ?? [])].some(follows) },
    sizesFor,
  };
}

function parseBuilds(defines: readonly string[]): Defines[] {
  let builds: Defines[] = [{}];
  for (const text of defines) {
    const [, name, list = '1'] = /^(?:-D\s*)?([A-Za-z_]\w*)\s*(?:=(.*))?$/s.exec(text.trim()) ?? [];
    // A comma inside brackets belongs to the value.
    const values = [...new Set(list.split(/,(?![^(]*\))/).map((value) => value.trim()))];
    if (!name || values.some((value) => !/^[^\s"'\\]+$/.test(value))) {
      throw new InputError(
        `Cannot read the definition ${quoted(text)}. Write it like TILE=4,8,16, with no space or quote in a value.`,
      );
    }
    if (builds.some((build) => Object.hasOwn(build, name))) {
      throw new InputError(`${name} is defined twice. Give all its values at once, like ${name}=1,2,4.`);
    }
    if (builds.length * values.length > MAX_BUILDS) {
      throw new InputError(
        `The -D values make too many combinations: each is a build, and the limit is ${MAX_BUILDS}.`,
      );
    }
    builds = builds.flatMap((build) => values.map((value) => ({ ...build, [name]: value })));
  }
  return builds;
}

/** Throws an InputError that names what is wrong. A blank option counts as not given. */
export function checkKernelOptions(options: KernelOptions): ParsedOptions {
  const { source, args = [], defines = [] } = options;
  if (source.length > MAX_SOURCE_BYTES || new TextEncoder().encode(source).length > MAX_SOURCE_BYTES) {
    throw new InputError(`The kernel's source is too large: the limit is ${formatBytes(MAX_SOURCE_BYTES)}.`);
  }
  if (source.trim() === '') throw new InputError("The kernel's source is empty.");
  if (source.includes('\0')) throw new InputError("The kernel's source is not text: it has a NUL byte.");

  const builds = parseBuilds(defines);
  return { ...parseSizes(options, builds), overrides: args.map(parseOverride), builds };
}
