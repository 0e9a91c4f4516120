// A call's recorded arguments, and a kernel's, in human form.
import { counted } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { eventsOf } from '../calls';
import { argumentsAt, type KernelArgument } from '../kernel-arguments';
import { isEnqueue, Role, setsArgument, type Meaning } from '../meanings';
import { callFacts, detailFacts, objectFacts } from '~/core/session/trace/facts';
import { NONE, OBJECT_KINDS } from '~/core/session/trace/tables';
import { bitNames, constantName, hex, MAP_FLAGS, memoryFlagNames, MIGRATION_FLAGS, QUEUE_FLAGS } from '../opencl-names';
import type { TraceSource } from './source';

type Facts = Record<string, string | null>;

const MAX_HEX_DIGITS = 256;
const LEFT_OUT = 'Left out';

function exactBytes(bytes: number): string {
  return bytes < 1024 ? formatBytes(bytes) : `${formatBytes(bytes)} (${counted(bytes, 'byte')})`;
}

function bytesInHex(digits: string): string {
  return digits.slice(0, MAX_HEX_DIGITS).replace(/(.{8})(?=.)/g, '$1 ') + (digits.length > MAX_HEX_DIGITS ? '…' : '');
}

/** "buffer 0x55d0c8a0, 2 MiB, READ_WRITE". */
function describeObject(source: TraceSource, object: number): string | null {
  if (object === NONE) return null;
  const { objects } = source.data;
  const kind = OBJECT_KINDS[objects.kind[object]!];
  const [bytes, flags] = [objects.bytes[object]!, objects.flags[object]!];
  const { name, origin, image } = objectFacts(source.data, object);
  if (kind === 'queue') return [source.queueName(object), ...bitNames(flags, QUEUE_FLAGS)].join(', ');
  const parts = [
    `${kind} ${name ?? hex(objects.handle[object]!)}`,
    origin && (origin === 'linked' || origin === 'built-in' ? origin : `from ${origin}`),
    image && [image.width, image.height, image.depth].filter((size, axis) => axis === 0 || size > 1).join('×'),
    image && [image.type, image.order, image.dataType].map(constantName).join(' '),
    bytes > 0 && formatBytes(bytes),
    flags > 0 && memoryFlagNames(flags).join(' | '),
  ];
  return parts.filter(Boolean).join(', ');
}

const FLAG_BITS = { map: MAP_FLAGS, migration: MIGRATION_FLAGS, queue: QUEUE_FLAGS };

function flagFacts({ flags: kind }: Meaning, flags: number): Facts {
  if (flags === 0) return {};
  if (kind === 'query') return { 'Asks for': constantName(flags) };
  return {
    Flags: (kind === 'memory' ? memoryFlagNames(flags) : bitNames(flags, kind ? FLAG_BITS[kind] : [])).join(' | '),
  };
}

/** A value's type is not recorded, so four or eight bytes are also read as a float where that is plausible. */
function scalar(value: bigint, bytes: number): string {
  const view = new DataView(BigUint64Array.of(value).buffer);
  const real = bytes === 4 ? view.getFloat32(0, true) : bytes === 8 ? view.getFloat64(0, true) : 0;
  const plausible = Math.abs(real) > 1e-12 && Math.abs(real) < 1e12;
  const asReal = plausible ? `, or ${Number(real.toPrecision(7))} as a ${bytes === 4 ? 'float' : 'double'}` : '';
  return `${BigInt.asIntN(8 * Math.min(Math.ceil(bytes), 8), value)}${asReal} (${formatBytes(bytes)})`;
}

/** What one clSetKernelArg gave. */
function argumentValue(source: TraceSource, { detail: row, svm }: Omit<KernelArgument, 'index'>): string {
  const { details } = source.data;
  if (row === NONE) return 'Not recorded';
  const [bytes, address] = [details.bytes[row]!, details.hostAddress[row]!];
  const facts = detailFacts(source.data, row);
  const object = describeObject(source, details.other[row]!);
  if (object) return object;
  if (facts.noValue) return `${formatBytes(bytes)} of local memory, or a null buffer`;
  if (source.trace.anonymous) return bytes > 0 ? `${LEFT_OUT} (${formatBytes(bytes)})` : LEFT_OUT;
  if (facts.hex) return `${bytesInHex(facts.hex)} (${formatBytes(bytes)})`;
  return svm || !(bytes > 0) ? hex(address || details.value[row]!) : scalar(details.value[row]!, bytes);
}

export function callArguments(source: TraceSource, call: number): Facts {
  const { calls, details, objects } = source.data;
  const [meaning, role, row, object] = [
    source.meaning(call),
    source.role(call),
    calls.detail[call]!,
    calls.object[call]!,
  ];
  const events = eventsOf(source.data, call).length;
  const waits = role === Role.wait || isEnqueue(role);
  const copies = (details.other[row] ?? NONE) !== NONE && isEnqueue(role);
  const shared = {
    [copies ? 'To' : 'Object']: describeObject(source, object),
    'Wait list': waits && events > 0 ? counted(events, 'event') : null,
  };
  if (row === NONE) return shared;
  if (setsArgument(meaning)) {
    return {
      ...shared,
      Index: String(details.offset[row]),
      Value: argumentValue(source, { detail: row, svm: meaning.operation === 'set-pointer' }),
    };
  }
  const facts = callFacts(source.data, call);
  const address = details.hostAddress[row] || (role === Role.create ? objects.hostAddress[object] : 0n);
  const canBlock = meaning.mayBlock || details.blocking[row] === 1;
  const unlessLeftOut = (text: string | null): string | null => (text && source.trace.anonymous ? LEFT_OUT : text);
  return {
    [copies ? 'From' : 'With']: describeObject(source, details.other[row]!),
    ...shared,
    Queue: details.queue[row] === object ? null : describeObject(source, details.queue[row]!),
    Blocking: canBlock ? (details.blocking[row] ? 'Yes' : 'No') : null,
    ...flagFacts(meaning, details.flags[row]!),
    Size: details.bytes[row] ? exactBytes(details.bytes[row]) : null,
    Offset: details.offset[row] ? exactBytes(details.offset[row]) : null,
    'Host address': address ? hex(address) : null,
    'Global size': facts.global?.join('×') ?? null,
    'Local size': facts.global ? (facts.local?.join('×') ?? 'The driver chooses') : null,
    'Global offset': facts.globalOffset?.join(', ') ?? null,
    Origin: facts.origin?.join(', ') ?? null,
    'Source offset': facts.sourceOffset ? exactBytes(facts.sourceOffset) : null,
    'Source origin': facts.sourceOrigin?.join(', ') ?? null,
    Region: facts.region?.join('×') ?? null,
    Options: unlessLeftOut(facts.options ?? null),
    'Build log': facts.log || null,
    [meaning.operation === 'fill' ? 'Pattern' : 'Value']: unlessLeftOut(facts.hex ? bytesInHex(facts.hex) : null),
  };
}

/** A kernel's arguments by index, as they stood at a launch. */
export function kernelArguments(source: TraceSource, launch: number): Facts {
  const given = argumentsAt({ header: source.trace, tables: source.data }, launch);
  return Object.fromEntries(given.map((argument) => [argument.index, argumentValue(source, argument)]));
}
