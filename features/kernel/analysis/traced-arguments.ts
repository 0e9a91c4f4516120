// The arguments that a traced kernel had at one launch.
import { InputError } from '~/core/errors';
import type { RecordedTrace } from '~/core/session/trace/header';
import { detailFacts, objectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS, type TraceTables } from '~/core/session/trace/tables';
import { argumentsAt, type KernelArgument } from '~/features/trace/analysis/kernel-arguments';
import type { ArgumentValue, Override } from './argument';
import { CHANNEL_ORDERS, CHANNEL_TYPES } from './image-formats';

/** An image's number of sides, by cl_mem_object_type: 2D, 3D and 1D. Arrays and images over buffers are absent. */
const IMAGE_SIDES: Record<number, number> = { 0x10f1: 2, 0x10f2: 3, 0x10f4: 1 };

function nameOf<Name extends string>(table: Record<Name, { code: number }>, code?: number): Name | undefined {
  return (Object.keys(table) as Name[]).find((name) => table[name].code === code);
}

/** A value, a remark that follows "Argument 2", or both. */
interface Reading {
  value?: ArgumentValue;
  remark?: string;
}

function imageOf(tables: TraceTables, object: number): Reading {
  const { image } = objectFacts(tables, object);
  const dimensions = image && IMAGE_SIDES[image.type];
  if (!dimensions) return { remark: 'is a kind of image that the workbench cannot copy; it gets the default' };
  const sides = [image.width, image.height, image.depth].slice(0, dimensions);
  const [order, type] = [nameOf(CHANNEL_ORDERS, image.order), nameOf(CHANNEL_TYPES, image.dataType)];
  if (order && type) return { value: { kind: 'image', sides, order, type } };
  return {
    value: { kind: 'image', sides },
    remark: 'has an image format that the workbench lacks; it gets the default',
  };
}

function objectOf(tables: TraceTables, object: number): Reading {
  const kind = OBJECT_KINDS[tables.objects.kind[object] ?? NONE];
  if (kind === 'image') return imageOf(tables, object);
  if (kind === 'sampler') return { remark: 'is a sampler, whose modes are not traced; it gets the default' };
  const count = tables.objects.bytes[object];
  if (kind !== 'buffer' && kind !== 'svm') throw new InputError(`takes a ${kind}, which the workbench cannot supply`);
  return {
    value: { kind: 'buffer', size: count ? { count, unit: 'bytes' } : undefined },
    remark: kind === 'svm' ? 'was shared virtual memory; it gets a buffer of that size' : undefined,
  };
}

function bytesOf(tables: TraceTables, { detail, svm }: KernelArgument): Reading {
  if (svm) {
    return { remark: 'was a pointer to memory of unknown size; it gets the default' };
  }
  const count = tables.details.bytes[detail] ?? 0;
  const { hex, noValue } = detailFacts(tables, detail);
  // A null buffer looks the same. The signature tells them apart: see namedArguments.
  if (noValue) return { value: count > 0 ? { kind: 'local', size: { count, unit: 'bytes' } } : { kind: 'null' } };
  const digits = (tables.details.value[detail] ?? 0n).toString(16).padStart(16, '0');
  const whole = hex ?? (digits.match(/../g) ?? []).reverse().slice(0, count).join('');
  if (count > 0 && whole.length === 2 * count) return { value: { kind: 'hex', hex: whole } };
  return { remark: 'has a value that the trace does not hold in full; it gets the default' };
}

export function tracedArguments(trace: RecordedTrace, launch: number): { overrides: Override[]; notes: string[] } {
  const { details } = trace.tables;
  const overrides: Override[] = [];
  const notes: string[] = [];
  const firstUse = new Map<number, string>();
  for (const argument of argumentsAt(trace, launch)) {
    const target = String(argument.index);
    const object = details.other[argument.detail] ?? NONE;
    const as = firstUse.get(object);
    let reading: Reading;
    if (as !== undefined) reading = { value: { kind: 'same', as } };
    else reading = object === NONE ? bytesOf(trace.tables, argument) : objectOf(trace.tables, object);
    if (reading.value) overrides.push({ target, value: reading.value });
    if (reading.value && object !== NONE && as === undefined) firstUse.set(object, target);
    if (reading.remark) notes.push(`Argument ${target} ${reading.remark}.`);
  }
  if (firstUse.size > 0) {
    notes.unshift(
      'A trace holds the sizes of buffers and images, not their contents: set those if the kernel’s path depends on them.',
    );
  }
  return { overrides, notes };
}
