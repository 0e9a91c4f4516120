// Writes the call of each command that moves or maps memory.
import type { StepOf } from '~/core/session/captured/steps';
import { bitNames, MAP_FLAGS } from '~/features/trace/analysis/opencl-names';
import { assigned, checked, flagsOf, sizes, type Draft, type HostLayout, type OutputFacts } from './draft';
import { varying } from './fold';
import { bytesOfHex, valueLiteral } from './text';

type Place = StepOf<'copy'>['from'];
type Transfer = StepOf<'read' | 'write'>;

/** What every command's call has: its queue first, and its wait list and event last. */
export interface Call {
  draft: Draft;
  queue: string;
  events: string;
  /** Describes an output of this entry point. */
  describe(entryPoint: string, memory: number): OutputFacts;
}

const kindOf = ({ draft }: Call, { memory }: Place): string => draft.objects[memory]!.kind;
const truth = (value: boolean): string => (value ? 'CL_TRUE' : 'CL_FALSE');
const offsetOf = ({ origin }: Place): string => varying(origin[0]);

export function svmPointer(draft: Draft, memory: number, offset: number): string {
  return offset === 0 ? draft.name(memory) : `${draft.name(memory)} + ${varying(offset)}`;
}

function hostLayout({ draft }: Call, { host, region }: Transfer, { memory }: Place): HostLayout {
  const { rowPitch, slicePitch, offset, array } = host;
  const start = draft.capture.frame.hostArrays[array]!.alignment || 1;
  const rest = offset % start;
  return { size: draft.hostSize(memory, region), rowPitch, slicePitch, alignment: rest === 0 ? start : rest & -rest };
}

export function transferLines(at: Call, step: Transfer): string[] {
  const { draft, queue, events } = at;
  const [verb, place] = step.kind === 'read' ? ['Read', step.from] : ['Write', step.to];
  const [kind, name, layout] = [kindOf(at, place), draft.name(place.memory), hostLayout(at, step, place)];
  const noun = kind === 'image' ? 'Image' : step.isRect ? 'BufferRect' : 'Buffer';
  const entryPoint = kind === 'svm' ? 'clEnqueueSVMMemcpy' : `clEnqueue${verb}${noun}`;
  const entry =
    step.kind === 'read'
      ? draft.output(at.describe(entryPoint, place.memory), step.got, layout)
      : draft.input(`${name}_written`, step.given, layout);
  const [host, blocking, bytes] = [`${entry}.at`, truth(step.blocking), varying(step.region[0])];
  if (kind === 'svm') {
    const pointer = svmPointer(draft, place.memory, place.origin[0]);
    const pair = step.kind === 'read' ? [host, pointer] : [pointer, host];
    return [checked(entryPoint, queue, blocking, ...pair, bytes, events)];
  }
  const [origin, region, pitches] = [
    sizes(place.origin),
    sizes(step.region),
    [step.host.rowPitch, step.host.slicePitch],
  ];
  const extent = {
    Image: [origin, region, ...pitches],
    BufferRect: [origin, sizes([0, 0, 0]), region, place.rowPitch, place.slicePitch, ...pitches],
    Buffer: [offsetOf(place), bytes],
  }[noun]!;
  return [checked(entryPoint, queue, name, blocking, ...extent, host, events)];
}

export function copyLines(at: Call, { from, to, region, isRect }: StepOf<'copy'>): string[] {
  const { draft, queue, events } = at;
  const [source, target, extent] = [sizes(from.origin), sizes(to.origin), sizes(region)];
  const copy = (name: string, ...args: (string | number)[]): string[] => [
    checked(`clEnqueueCopy${name}`, queue, draft.name(from.memory), draft.name(to.memory), ...args, events),
  ];
  if (kindOf(at, from) === 'svm') {
    const pointers = [to, from].map(({ memory, origin }) => svmPointer(draft, memory, origin[0]));
    return [checked('clEnqueueSVMMemcpy', queue, 'CL_FALSE', ...pointers, varying(region[0]), events)];
  }
  if (kindOf(at, from) === 'image') {
    return kindOf(at, to) === 'image'
      ? copy('Image', source, target, extent)
      : copy('ImageToBuffer', source, extent, offsetOf(to));
  }
  if (kindOf(at, to) === 'image') return copy('BufferToImage', offsetOf(from), target, extent);
  if (!isRect) return copy('Buffer', offsetOf(from), offsetOf(to), varying(region[0]));
  return copy('BufferRect', source, target, extent, from.rowPitch, from.slicePitch, to.rowPitch, to.slicePitch);
}

/** A driver reads four components of a colour, even for an image that has one. */
const COLOUR_DIGITS = 32;

export function fillLines(at: Call, { to, region, hex }: StepOf<'fill'>): string[] {
  const { draft, queue, events } = at;
  const [kind, name] = [kindOf(at, to), draft.name(to.memory)];
  if (kind === 'image') {
    const { address } = valueLiteral(hex.padEnd(COLOUR_DIGITS, '0'), varying);
    return [checked('clEnqueueFillImage', queue, name, address, sizes(to.origin), sizes(region), events)];
  }
  const pattern = [valueLiteral(hex || '00', varying).address, bytesOfHex(hex).length];
  return kind === 'svm'
    ? [
        checked(
          'clEnqueueSVMMemFill',
          queue,
          svmPointer(draft, to.memory, to.origin[0]),
          ...pattern,
          varying(region[0]),
          events,
        ),
      ]
    : [checked('clEnqueueFillBuffer', queue, name, ...pattern, offsetOf(to), varying(region[0]), events)];
}

/** `mapping` is the entry of `output` that holds the mapped address. */
export function mapLines(at: Call, step: StepOf<'map'>): { lines: string[]; mapping: string } {
  const { draft, queue, events } = at;
  const { from, region } = step;
  const [kind, name] = [kindOf(at, from), draft.name(from.memory)];
  const entryPoint = { image: 'clEnqueueMapImage', svm: 'clEnqueueSVMMap' }[kind] ?? 'clEnqueueMapBuffer';
  const layout = { size: draft.hostSize(from.memory, region) };
  const mapping = draft.output(at.describe(entryPoint, from.memory), step.got, layout, true);
  const manner = [truth(step.blocking), flagsOf('CL_MAP_', bitNames(step.flags, MAP_FLAGS))];
  if (kind === 'svm') {
    const pointer = `${mapping}.at = ${svmPointer(draft, from.memory, from.origin[0])};`;
    return {
      mapping,
      lines: [pointer, checked(entryPoint, queue, ...manner, `${mapping}.at`, varying(region[0]), events)],
    };
  }
  const extent =
    kind === 'image'
      ? [sizes(from.origin), sizes(region), `&${mapping}.row_pitch`, `&${mapping}.slice_pitch`]
      : [offsetOf(from), varying(region[0])];
  return { mapping, lines: assigned(`${mapping}.at`, entryPoint, queue, name, ...manner, ...extent, events) };
}

export function unmapLine(at: Call, { from }: StepOf<'map'>, mapping: string): string {
  return kindOf(at, from) === 'svm'
    ? checked('clEnqueueSVMUnmap', at.queue, `${mapping}.at`, at.events)
    : checked('clEnqueueUnmapMemObject', at.queue, at.draft.name(from.memory), `${mapping}.at`, at.events);
}
