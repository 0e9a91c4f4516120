// Decides what each of a kernel's arguments is given: its default, or the user's override.
import { settingName } from '~/core/diagnostics/controls';
import { refusal } from '~/core/diagnostics/refusal';
import { InputError } from '~/core/errors';
import { counted, listed, quoted, withCommas } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { formatValue, parseOverride, type ArgumentValue, type Contents, type Extent, type Override } from './argument';
import { itemsIn } from './check';
import type { Declared } from './declarations';
import { defaultChannelType, defaultNumbers, hintsOf, type SourceHints } from './defaults';
import { checkFile, imageFor } from './file-arguments';
import { CHANNEL_ORDERS, CHANNEL_TYPES, type ChannelOrder, type ChannelType } from './image-formats';
import { boundsOf, decodeNumbers, encodeNumbers } from './numbers';
import { epsilonOf, vectorLayout, type TypeLayout } from './types';

/** This limit is for all of a kernel's buffers and images together. */
const MAX_ARGUMENT_BYTES = 2 ** 30;
/** The least that a device may offer for constant memory. */
const CONSTANT_BYTES = 2 ** 16;

export interface MemoryPlan {
  kind: 'memory';
  bytes: number;
  layout: TypeLayout;
  contents: Contents;
  /** Random integers stay below this. */
  indices: number;
  writable: boolean;
  /** Whether the size is the user's, and not a guess. */
  sized: boolean;
  /** The image is null for a buffer. */
  image: { base: string; sides: number[]; order: ChannelOrder; type: ChannelType } | null;
}

type Binding =
  | MemoryPlan
  | { kind: 'value'; hex: string }
  /** `perItem` multiplies the bytes by the size of the work-group. */
  | { kind: 'local'; bytes: number; perItem: boolean }
  | { kind: 'same'; index: number }
  | Extract<ArgumentValue, { kind: 'sampler' | 'null' }>;

/** `value` is what it was given, written as an override would be. */
export type PlannedArgument = Binding & { name: string; type: string; value: string; guess: Guess | null };

/** This says what was guessed, where the user gave nothing. An `integer` may set how much work there is. */
interface Guess {
  integer: boolean;
  /** An integer that got 1 because nothing suggested a value has here the bytes that it would have with 2. */
  raisedHex: string | null;
}

interface Setting {
  global: readonly number[];
  hints: SourceHints;
}

type Planned = [Binding, ArgumentValue];

const IMAGE_SIDES: Record<string, number> = { image1d_t: 1, image2d_t: 2, image3d_t: 3, image2d_array_t: 3 };

const EXAMPLES: Record<Declared['kind'], string> = {
  buffer: 'a size with its unit (4096B, 8MiB, 1000el or 4/item), contents (zeros, 0..255, file:PATH), null or @another',
  image: 'an image such as image:1920x1080:rgba:unorm_int8',
  sampler: 'a sampler such as sampler:normalized:repeat:linear',
  scalar: 'numbers such as 1.5 or 1,2,3,4, or its bytes such as hex:0000803f',
  local: 'a size such as local:4096B, local:256el or local:2/item',
};

function bytesOf({ count, unit }: Extent, { layout }: Declared): number {
  if (unit === 'bytes') return count;
  if (!layout) throw new InputError('The size of its elements is not known, so give its size in bytes, such as 4096B.');
  return count * layout.bytes;
}

function memory(plan: Omit<MemoryPlan, 'kind' | 'indices'>): MemoryPlan {
  const { contents, layout } = plan;
  for (const { scalar } of layout.fields) {
    const [least, most] = boundsOf(scalar);
    const fits = (value: number): boolean =>
      value >= least && value <= most && (epsilonOf(scalar) > 0 || Number.isInteger(value));
    if (contents.kind === 'range' && !(fits(contents.low) && fits(contents.high))) {
      throw new InputError(`Those contents do not fit the type ${scalar}.`);
    }
  }
  return { kind: 'memory', indices: 2 ** 16, ...plan };
}

function planBuffer(
  parameter: Declared,
  given: Extract<ArgumentValue, { kind: 'buffer' }>,
  { global }: Setting,
): Planned {
  const { layout, writable, type } = parameter;
  const tooLong = /\bconstant\b/.test(type) && itemsIn(global) * (layout?.bytes ?? 1) > CONSTANT_BYTES / 4;
  const facts = given.contents?.kind === 'file' ? given.contents.facts : undefined;
  const known = given.size ?? (facts && ({ count: facts.bytes, unit: 'bytes' } as const));
  const size: Extent = known ?? (tooLong ? { count: CONSTANT_BYTES / 4, unit: 'bytes' } : { count: 1, unit: 'item' });
  const contents = given.contents ?? { kind: layout ? 'random' : 'zeros' };
  const bytes = bytesOf(size, parameter) * (size.unit === 'item' ? itemsIn(global) : 1);
  if (facts) checkFile(facts, layout, bytes);
  const plan = {
    bytes,
    layout: layout ?? vectorLayout('uchar', 1),
    contents,
    writable,
    sized: !!known,
    image: null,
  };
  return [memory(plan), { kind: 'buffer', size, contents }];
}

function planImage(
  { name, base, writable }: Declared,
  typed: Extract<ArgumentValue, { kind: 'image' }>,
  setting: Setting,
): Planned {
  const count = IMAGE_SIDES[base];
  if (!count) throw new InputError(`clgauge cannot make an ${base}.`);
  const facts = typed.contents?.kind === 'file' ? typed.contents.facts : undefined;
  const usual = defaultChannelType(name, setting.hints);
  const given = facts?.npy ? imageFor(typed, facts.npy, count, usual) : typed;
  const { order = 'rgba', type = usual, contents = { kind: 'random' } } = given;
  const sides = given.sides ?? Array.from({ length: count }, (_, at) => setting.global[at] ?? 1);
  if (sides.length !== count) throw new InputError(`An ${base} has ${count} ${count === 1 ? 'side' : 'sides'}.`);
  const layout = vectorLayout(CHANNEL_TYPES[type].scalar, CHANNEL_ORDERS[order].channels);
  const image = { base, sides, order, type };
  const plan = { bytes: itemsIn(sides) * layout.bytes, layout, contents, writable, sized: !!given.sides, image };
  if (facts && !facts.npy && facts.bytes !== plan.bytes) {
    throw new InputError(
      `As ${formatValue({ kind: 'image', sides, order, type })} it has ${counted(plan.bytes, 'byte')}, and the file ` +
        `${withCommas(facts.bytes)}. Give the file's size and format, such as image:640x480:r:unorm_int8:file:PATH.`,
    );
  }
  if (facts) checkFile(facts, layout, plan.bytes);
  return [memory(plan), { kind: 'image', sides, order, type, contents }];
}

function planScalar({ layout }: Declared, given: Extract<ArgumentValue, { kind: 'numbers' | 'hex' }>): Planned {
  if (given.kind === 'numbers') {
    if (!layout) throw new InputError('The layout of its type is not known, so give its bytes, such as hex:0000803f.');
    return [{ kind: 'value', hex: encodeNumbers(given.numbers, layout) }, given];
  }
  if (layout && given.hex.length !== 2 * layout.bytes) {
    throw new InputError(`It has ${layout.bytes} bytes, and not ${given.hex.length / 2}.`);
  }
  const numbers = layout && decodeNumbers(given.hex, layout);
  return [{ kind: 'value', hex: given.hex }, numbers ? { kind: 'numbers', numbers } : given];
}

function defaultFor(parameter: Declared, { global }: Setting): ArgumentValue {
  const { kind } = parameter;
  if (kind === 'scalar') return { kind: 'numbers', numbers: defaultNumbers(parameter, global) };
  if (kind === 'local') return { kind, size: { count: 1, unit: 'item' } };
  return kind === 'sampler' ? { kind, normalized: false, addressing: 'clamp_to_edge', linear: false } : { kind };
}

function guessOf(parameter: Declared, { global }: Setting): Guess {
  const { kind, layout } = parameter;
  if (kind !== 'scalar' || !layout) return { integer: false, raisedHex: null };
  const [usualHex, raisedHex = null] = [1, 2].map((blind) =>
    encodeNumbers(defaultNumbers(parameter, global, blind), layout),
  );
  const integer = layout.fields.some(({ scalar }) => epsilonOf(scalar) === 0);
  return { integer, raisedHex: raisedHex === usualHex ? null : raisedHex };
}

/** Another argument's memory is left to the caller, who knows the others. */
function planOne(parameter: Declared, given: ArgumentValue, setting: Setting): Planned {
  const { kind } = parameter;
  const isNull = given.kind === 'null' || (given.kind === 'hex' && /^0+$/.test(given.hex));
  if (kind === 'buffer' && isNull) return [{ kind: 'null' }, { kind: 'null' }];
  if (kind === 'buffer' && given.kind === 'buffer') return planBuffer(parameter, given, setting);
  if ((kind === 'buffer' || kind === 'image') && given.kind === 'same') return [{ kind: 'same', index: -1 }, given];
  if (kind === 'image' && given.kind === 'image') return planImage(parameter, given, setting);
  if (kind === 'image' && given.kind === 'buffer' && !given.size) {
    return planImage(parameter, { kind, contents: given.contents }, setting);
  }
  if (kind === 'sampler' && given.kind === 'sampler') return [given, given];
  if (kind === 'scalar' && (given.kind === 'numbers' || given.kind === 'hex')) return planScalar(parameter, given);
  if (kind === 'local' && (given.kind === 'local' || (given.kind === 'buffer' && !given.contents)) && given.size) {
    const { size } = given;
    return [
      { kind, bytes: bytesOf(size, parameter), perItem: size.unit === 'item' },
      { kind, size },
    ];
  }
  throw new InputError(`It takes ${EXAMPLES[kind]}.`);
}

const ANY_SETTING: Setting = { global: [1], hints: hintsOf([]) };

/** Throws an InputError unless the text after the "=" suits the parameter. */
export function checkOverride(parameter: Declared, value: string): void {
  planOne(parameter, parseOverride(`${parameter.name}=${value}`).value, ANY_SETTING);
}

/** Turns a scalar's hex into numbers where its type is known. Any other text comes back as it was. */
export function readableValue({ kind, layout }: Declared, value: string): string {
  const numbers = kind === 'scalar' && layout && /^hex:/.test(value) && decodeNumbers(value.slice(4), layout);
  return numbers ? numbers.join(',') : value;
}

/** Gives a parameter's default, written as an override would be. It is empty for a type that has none. */
export function defaultValue(parameter: Declared, setting: Setting): string {
  try {
    return formatValue(planOne(parameter, defaultFor(parameter, setting), setting)[1]);
  } catch (error) {
    if (error instanceof InputError) return '';
    throw error;
  }
}

export function indexOfArgument(parameters: readonly { name: string }[], target: string): number {
  const index = /^\d+$/.test(target) ? Number(target) : parameters.findIndex(({ name }) => name === target);
  if (parameters[index]) return index;
  const names = listed(parameters.map(({ name }) => name)) || 'none';
  throw new InputError(`The kernel has no argument ${quoted(target)}. It has ${names}.`);
}

/** The last override of an argument counts. Throws an InputError that names the argument at fault. */
export function planArguments(
  parameters: readonly Declared[],
  overrides: readonly Override[],
  setting: Setting,
): PlannedArgument[] {
  const given = new Map(overrides.map(({ target, value }) => [indexOfArgument(parameters, target), value]));
  const planned = parameters.map((parameter, index): PlannedArgument => {
    const { name, type } = parameter;
    try {
      const [binding, value] = planOne(parameter, given.get(index) ?? defaultFor(parameter, setting), setting);
      const guess = given.has(index) ? null : guessOf(parameter, setting);
      return { ...binding, name, type, value: formatValue(value), guess };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
      throw refusal((inWindow) => {
        const fault = given.has(index)
          ? 'cannot have that value'
          : `has no default, and needs ${settingName(inWindow, 'arg', inWindow ? 'a value' : `${name}=VALUE`)}`;
        return `The argument ${name} (${type}) ${fault}. ${error.message}`;
      });
    }
  });

  planned.forEach((argument, index) => {
    if (argument.kind !== 'same') return;
    argument.index = indexOfArgument(parameters, argument.value.slice(1));
    const owner = planned[argument.index];
    if (owner?.kind !== 'memory' || parameters[argument.index]?.kind !== parameters[index]?.kind) {
      throw new InputError(
        `The argument ${argument.name} cannot share ${owner?.name}, which has no such memory of its own.`,
      );
    }
    owner.writable ||= parameters[index]?.writable ?? false;
  });

  const memories = planned.filter((argument) => argument.kind === 'memory');
  if (memoryBytes(planned) > MAX_ARGUMENT_BYTES) {
    throw refusal(
      (inWindow) =>
        `The arguments come to ${formatBytes(memoryBytes(planned))}, and the limit is ${formatBytes(MAX_ARGUMENT_BYTES)}. ` +
        `Give a smaller ${settingName(inWindow, 'global')}, or smaller sizes with ${settingName(inWindow, 'arg')}.`,
    );
  }
  const buffers = memories.filter(({ image }) => !image);
  // A buffer of a few elements is a counter or a filter, and is not what an index is for.
  const lengths = buffers.map(({ bytes, layout }) => Math.floor(bytes / layout.bytes)).filter((length) => length >= 16);
  for (const buffer of buffers) buffer.indices = lengths.length > 0 ? Math.min(...lengths) : 1;
  return planned;
}

export function memoryBytes(planned: readonly PlannedArgument[]): number {
  return planned.reduce((sum, argument) => sum + (argument.kind === 'memory' ? argument.bytes : 0), 0);
}
