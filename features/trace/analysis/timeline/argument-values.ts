// A kernel's arguments at a launch, by the names and types in its source where the trace has that.
import { detailFacts, objectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import { printable } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import type { Declared } from '~/features/kernel/analysis/declarations';
import { bytesOfHex, CODECS } from '~/features/kernel/analysis/numbers';
import { epsilonOf, type Field, type TypeLayout } from '~/features/kernel/analysis/types';
import { argumentsAt, type KernelArgument } from '../kernel-arguments';
import { hex } from '../opencl-names';
import { bytesInHex, describeObject, LEFT_OUT } from './describe';
import type { Section } from './model';
import type { TraceSource } from './source';

type Given = Omit<KernelArgument, 'index'>;

const FROM_BINARY =
  'The program loaded this kernel as a binary, which has no names or types. If it keeps a cache of built programs, empty that and trace it again.';
const UNREAD = 'Names and types come from a kernel’s source. This trace lacks it, or it could not be read.';

/** With no type known, four or eight bytes are also read as a float where that is plausible. */
function untyped(value: bigint, bytes: number): string {
  const view = new DataView(BigUint64Array.of(value).buffer);
  const real = bytes === 4 ? view.getFloat32(0, true) : bytes === 8 ? view.getFloat64(0, true) : 0;
  const plausible = Math.abs(real) > 1e-12 && Math.abs(real) < 1e12;
  const asReal = plausible ? `, or ${Number(real.toPrecision(7))} as a ${bytes === 4 ? 'float' : 'double'}` : '';
  const signed = BigInt.asIntN(8 * Math.min(Math.ceil(bytes), 8), value);
  // A value as small as a pixel's is more often unsigned.
  return `${bytes < 4 && signed < 0 ? `${value}, or ` : ''}${signed}${asReal} (${formatBytes(bytes)})`;
}

function fieldText(view: DataView, { scalar, offset }: Field): string {
  if (scalar === 'long') return String(view.getBigInt64(offset, true));
  if (scalar === 'ulong') return String(view.getBigUint64(offset, true));
  const value = CODECS[scalar].get(view, offset);
  if (epsilonOf(scalar) === 0 || scalar === 'double') return String(value);
  const shortest = [6, 7, 8].map((digits) => Number(value.toPrecision(digits)));
  return String(shortest.find((each) => Math.fround(each) === value) ?? Number(value.toPrecision(9)));
}

/** Gives null if the trace does not hold all the bytes. */
function typed(bytes: Uint8Array, layout: TypeLayout): string | null {
  if (bytes.length < layout.bytes) return null;
  const texts = layout.fields.map((field) => fieldText(new DataView(bytes.buffer), field));
  return texts.length === 1 ? texts[0]! : `(${texts.join(', ')})`;
}

/** Says whether a parameter could have taken what it was given. If not, the source was misread. */
export function accepts({ data }: TraceSource, { kind, layout }: Declared, { detail, svm }: Given): boolean {
  if (detail === NONE) return true;
  const object = OBJECT_KINDS[data.objects.kind[data.details.other[detail]!] ?? NONE];
  const { noValue } = detailFacts(data, detail);
  if (kind === 'local') return noValue === true;
  if (kind === 'scalar') return !layout || (!object && !svm && !noValue && layout.bytes === data.details.bytes[detail]);
  return !object || (object === 'svm' ? 'buffer' : object) === kind;
}

/** What one clSetKernelArg gave. */
export function argumentValue(source: TraceSource, { detail: row, svm }: Given, parameter?: Declared): string {
  const { details } = source.data;
  if (row === NONE) return 'Not recorded';
  const [bytes, address, value] = [details.bytes[row]!, details.hostAddress[row]!, details.value[row]!];
  const facts = detailFacts(source.data, row);
  const object = describeObject(source, details.other[row]!);
  if (object) return object;
  if (facts.noValue) {
    if (parameter?.kind === 'buffer') return 'NULL';
    return `${formatBytes(bytes)} of local memory${parameter?.kind === 'local' ? '' : ', or a null buffer'}`;
  }
  if (source.trace.anonymous) return bytes > 0 ? `${LEFT_OUT} (${formatBytes(bytes)})` : LEFT_OUT;
  const whole = facts.hex ? bytesOfHex(facts.hex) : new Uint8Array(BigUint64Array.of(value).buffer);
  const read = parameter?.kind === 'scalar' && parameter.layout && typed(whole, parameter.layout);
  if (read) return read;
  if (facts.hex) return `${bytesInHex(facts.hex)} (${formatBytes(bytes)})`;
  if (parameter && parameter.kind !== 'scalar') return address || value ? hex(address || value) : 'NULL';
  return svm || !(bytes > 0) ? hex(address || value) : untyped(value, bytes);
}

export function kernelArguments(source: TraceSource, launch: number): Section {
  const { calls, objects } = source.data;
  const kernel = calls.object[launch]!;
  const given = argumentsAt({ header: source.trace, tables: source.data }, launch);
  const declared = source.parametersOf(kernel) ?? [];
  const mayLackSome = calls.status[launch] !== 0 || objects.createdBy[kernel] === NONE;
  const isCached = objectFacts(source.data, objects.parent[kernel]!).origin === 'binary';
  const isRead =
    (mayLackSome || given.length === declared.length) &&
    given.every((each) => declared[each.index] && accepts(source, declared[each.index]!, each));
  const rows = given.map((argument) => {
    const parameter = isRead ? declared[argument.index] : undefined;
    return {
      name: printable(parameter?.name ?? String(argument.index)),
      type: printable(parameter?.type.replaceAll(' *', '*') ?? ''),
      value: argumentValue(source, argument, parameter),
    };
  });
  return {
    title: 'Kernel arguments',
    facts: Object.fromEntries(rows.map(({ name, value }) => [name, value])),
    types: Object.fromEntries(rows.map(({ name, type }) => [name, type])),
    note: isRead ? undefined : isCached ? FROM_BINARY : UNREAD,
  };
}
