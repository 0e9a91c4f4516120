// Gives a captured kernel the arguments that the user names, and describes all of its arguments.
import { InputError } from '~/core/errors';
import type { CapturedFrame } from '~/core/session/captured';
import type { CapturedObject, Contents } from '~/core/session/captured/objects';
import type { KernelArgument } from '~/core/session/captured/steps';
import type { Workbench } from '~/core/session/workbench';
import { ADDRESSING_MODES, formatValue, type ArgumentValue, type Override } from '~/features/kernel/analysis/argument';
import { itemsIn } from '~/features/kernel/analysis/check';
import { CHANNEL_ORDERS, CHANNEL_TYPES } from '~/features/kernel/analysis/image-formats';
import {
  indexOfArgument,
  planArguments,
  readableValue,
  type PlannedArgument,
} from '~/features/kernel/analysis/plan-arguments';
import { contentsOf, withFileFacts } from '~/features/kernel/measure/data-files';
import { withLaunches } from '../analysis/changes';
import type { Code } from '../analysis/code';
import { plainBuffer } from '../analysis/steps';
import { launchesOf, type Target } from '../analysis/targets';

/** These are CL_ADDRESS_NONE, from which the modes count up, and CL_FILTER_NEAREST, which CL_FILTER_LINEAR follows. */
const [ADDRESS_NONE, FILTER_NEAREST] = [0x1130, 0x1140];

function objectOf(frame: CapturedFrame, argument: KernelArgument | undefined): CapturedObject | undefined {
  return argument?.kind === 'object' ? frame.objects[argument.object] : undefined;
}

function nameOf<Name extends string>(table: Record<Name, { code: number }>, code: number): Name | undefined {
  return (Object.keys(table) as Name[]).find((name) => table[name].code === code);
}

/** Writes an argument as an override would, but for its contents. */
function valueOf(frame: CapturedFrame, argument: KernelArgument, sides = 2): ArgumentValue {
  const object = objectOf(frame, argument);
  if (argument.kind === 'value') return { kind: 'hex', hex: argument.hex };
  if (argument.kind === 'local') return { kind: 'local', size: { count: argument.bytes, unit: 'bytes' } };
  if (object && 'bytes' in object) return { kind: 'buffer', size: { count: object.bytes, unit: 'bytes' } };
  if (object?.kind === 'image') {
    const [order, type] = [nameOf(CHANNEL_ORDERS, object.order), nameOf(CHANNEL_TYPES, object.dataType)];
    return { kind: 'image', sides: object.region.slice(0, object.region[2] > 1 ? 3 : sides), order, type };
  }
  if (object?.kind !== 'sampler') return { kind: 'null' };
  const addressing = ADDRESSING_MODES[object.addressing - ADDRESS_NONE] ?? 'none';
  return { kind: 'sampler', normalized: object.normalized, addressing, linear: object.filter !== FILTER_NEAREST };
}

/** Gives the largest launch's arguments as overrides by index. */
export function capturedOverrides(frame: CapturedFrame, { largest }: Target): string[] {
  return largest.args.map((argument, index) => {
    const object = objectOf(frame, argument);
    const first = object ? largest.args.findIndex((each) => objectOf(frame, each) === object) : index;
    const isShared = first < index && object?.kind !== 'sampler';
    return `${index}=${formatValue(isShared ? { kind: 'same', as: String(first) } : valueOf(frame, argument))}`;
  });
}

export function describedArguments(
  frame: CapturedFrame,
  { largest }: Target,
  code: Code | null,
  overrides: readonly Override[],
): Workbench['args'] {
  const given = new Map(
    code ? overrides.map(({ target, value }) => [indexOfArgument(code.parameters, target), value]) : [],
  );
  return largest.args.map((argument, index) => {
    const parameter = code?.parameters[index];
    const value = given.get(index) ?? valueOf(frame, argument);
    const isCaptured = !given.has(index) && (value.kind === 'buffer' || value.kind === 'image');
    const text = `${formatValue(value)}${isCaptured ? ', as captured' : ''}`;
    return {
      name: parameter?.name ?? String(index),
      type: parameter?.type ?? '',
      value: parameter ? readableValue(parameter, text) : text,
      guessed: false,
    };
  });
}

function objectFor(
  planned: PlannedArgument,
  was: CapturedObject | undefined,
  contents: Contents | null,
): CapturedObject {
  if (planned.kind === 'sampler') {
    const addressing = ADDRESS_NONE + ADDRESSING_MODES.indexOf(planned.addressing);
    return {
      kind: 'sampler',
      normalized: planned.normalized,
      addressing,
      filter: FILTER_NEAREST + Number(planned.linear),
    };
  }
  const { bytes, image, layout } = planned as PlannedArgument & { kind: 'memory' };
  if (!image || was?.kind !== 'image') return { ...plainBuffer(bytes), contents };
  const [width = 1, height = 1, depth = 1] = image.sides;
  return {
    ...{ ...was, flags: 0, hostAlignment: null, imported: false, parent: null, rowPitch: 0, slicePitch: 0, contents },
    ...{ order: CHANNEL_ORDERS[image.order].code, dataType: CHANNEL_TYPES[image.type].code, pixelBytes: layout.bytes },
    region: [width, height, depth],
  };
}

/** What an override leaves out, such as a buffer's size, stays as it was captured. */
export async function withOverrides(
  captured: CapturedFrame,
  { target, code, overrides }: { target: Target; code: Code | null; overrides: readonly Override[] },
  store: (bytes: Uint8Array) => Promise<Contents>,
): Promise<CapturedFrame> {
  if (overrides.length === 0) return captured;
  if (!code)
    throw new InputError(`The source of ${target.row.name} cannot be read, so its arguments cannot be changed.`);
  const { args, global, local } = target.largest;
  const [objects, results] = [[...captured.objects], [...captured.results]];
  const changes = new Map<number, (args: KernelArgument[]) => KernelArgument>();
  for (const { target: name, value } of withFileFacts(overrides)) {
    const index = indexOfArgument(code.parameters, name);
    const parameter = code.parameters[index]!;
    if (value.kind === 'same') {
      const owner = indexOfArgument(code.parameters, value.as);
      changes.set(index, (all) => changes.get(owner)?.(all) ?? all[owner]!);
      if (
        overrides.some((each) => each.value.kind === 'same' && indexOfArgument(code.parameters, each.target) === owner)
      ) {
        throw new InputError(
          `The argument ${parameter.name} cannot share ${value.as}, which has no memory of its own.`,
        );
      }
      continue;
    }
    const was = valueOf(captured, args[index]!, parameter.base.startsWith('image1d') ? 1 : 2);
    const isMemory = was.kind === 'buffer' || was.kind === 'image';
    const isPartial = isMemory && (value.kind === was.kind || (value.kind === 'buffer' && !value.size));
    const whole = isPartial ? ({ ...was, ...value, kind: was.kind } as ArgumentValue) : value;
    const planned = planArguments([parameter], [{ target: '0', value: whole }], { global, hints: code.hints })[0]!;
    let argument: KernelArgument = { kind: 'null' };
    if (planned.kind === 'value') argument = { kind: 'value', hex: planned.hex };
    else if (planned.kind === 'local') {
      if (planned.perItem && !local)
        throw new InputError(
          `The driver chooses the local size of ${target.row.name}, so give ${parameter.name} a size in bytes.`,
        );
      argument = { kind: 'local', bytes: planned.bytes * (planned.perItem ? itemsIn(local!) : 1) };
    } else if (planned.kind !== 'null') {
      const contents = planned.kind === 'memory' ? await store(contentsOf(planned, index)) : null;
      argument = {
        kind: 'object',
        object: objects.push(objectFor(planned, objectOf(captured, args[index]), contents)) - 1,
        offset: 0,
      };
      if (contents && parameter.writable) results.push({ memory: argument.object, got: contents });
    }
    changes.set(index, () => argument);
  }
  const calls = new Set(launchesOf(target, captured).map(({ call }) => call));
  return withLaunches({ ...captured, objects, results }, calls, (launch) => [
    { ...launch, args: launch.args.map((each, index) => changes.get(index)?.(launch.args) ?? each) },
  ]);
}
