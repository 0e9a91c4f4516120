// A call's recorded arguments in human form.
import { counted, printable } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { eventsOf } from '../calls';
import { isEnqueue, Role, setsArgument, type Meaning } from '../meanings';
import { callFacts } from '~/core/session/trace/facts';
import { NONE } from '~/core/session/trace/tables';
import { bitNames, constantName, hex, MAP_FLAGS, memoryFlagNames, MIGRATION_FLAGS, QUEUE_FLAGS } from '../opencl-names';
import { accepts, argumentValue } from './argument-values';
import { bytesInHex, describeObject, LEFT_OUT } from './describe';
import { withParameterNames } from './parameter-names';
import type { TraceSource } from './source';

type Facts = Record<string, string | null>;

function settingOf(source: TraceSource, call: number): { detail: number; svm: boolean } {
  return { detail: source.data.calls.detail[call]!, svm: source.meaning(call).operation === 'set-pointer' };
}

function exactBytes(bytes: number): string {
  return bytes < 1024 ? formatBytes(bytes) : `${formatBytes(bytes)} (${counted(bytes, 'byte')})`;
}

const FLAG_BITS = { map: MAP_FLAGS, migration: MIGRATION_FLAGS, queue: QUEUE_FLAGS };

function flagFacts({ flags: kind }: Meaning, flags: number): Facts {
  if (flags === 0) return {};
  if (kind === 'query') return { 'Asks for': constantName(flags) };
  return {
    Flags: (kind === 'memory' ? memoryFlagNames(flags) : bitNames(flags, kind ? FLAG_BITS[kind] : [])).join(' | '),
  };
}

/** Exports have these plain words as keys. */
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
    return { ...shared, Index: String(details.offset[row]), Value: argumentValue(source, settingOf(source, call)) };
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

/** The arguments by the names of OpenCL's parameters. A value that is set on a kernel is read by its declared type. */
export function namedArguments(source: TraceSource, call: number): Facts {
  const facts = callArguments(source, call);
  const given = settingOf(source, call);
  const parameter = facts.Index && source.parametersOf(source.data.calls.object[call]!)?.[Number(facts.Index)];
  if (parameter && accepts(source, parameter, given)) {
    facts.Index += ` (${printable(parameter.name)})`;
    facts.Value = argumentValue(source, given, parameter);
  }
  return withParameterNames(source.api(call), facts);
}
