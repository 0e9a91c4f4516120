// Writes the lines that declare, make, fill, read back and release each kind of object.
import { isMemory, wholeRegion } from '~/core/session/captured/layout';
import type { CapturedObject, Contents } from '~/core/session/captured/objects';
import { constantName, memoryFlagNames } from '~/features/trace/analysis/opencl-names';
import { assigned, call, checked, flagsOf, sizes, type Draft, type HostLayout, type Triple } from './draft';
import { programLines } from './programs';
import { stringLiteral } from './text';

type Memory = CapturedObject & { kind: 'buffer' | 'image' };
type Image = CapturedObject & { kind: 'image' };

export const TYPES: Record<CapturedObject['kind'], { type: string; release: string }> = {
  queue: { type: 'cl_command_queue ', release: 'clReleaseCommandQueue' },
  program: { type: 'cl_program ', release: 'clReleaseProgram' },
  kernel: { type: 'cl_kernel ', release: 'clReleaseKernel' },
  buffer: { type: 'cl_mem ', release: 'clReleaseMemObject' },
  'sub-buffer': { type: 'cl_mem ', release: 'clReleaseMemObject' },
  image: { type: 'cl_mem ', release: 'clReleaseMemObject' },
  sampler: { type: 'cl_sampler ', release: 'clReleaseSampler' },
  svm: { type: 'char *', release: 'clSVMFree' },
};

const SAMPLER_CONSTANTS = new Map([
  ...['NONE', 'CLAMP_TO_EDGE', 'CLAMP', 'REPEAT', 'MIRRORED_REPEAT'].map(
    (name, at) => [0x1130 + at, `CL_ADDRESS_${name}`] as const,
  ),
  [0x1140, 'CL_FILTER_NEAREST'],
  [0x1141, 'CL_FILTER_LINEAR'],
]);
/** The headers of OpenCL 1.2 lack these names, or have them only in some releases. */
const LATER_NAMES = /^(?:0x|DEPTH|sRGB|sBGR|ABGR|UNORM_INT24|UNORM_INT_101010_2)/;

function constant(value: number, prefix = 'CL_'): string {
  const name = constantName(value);
  return LATER_NAMES.test(name) ? `0x${value.toString(16)}` : prefix + name;
}

function memoryFlags(flags: number, keeps: (name: string) => boolean): string[] {
  return memoryFlagNames(flags).filter((name) => !/^(?:SVM|KERNEL)_/.test(name) && keeps(name));
}

const isNoPointerFlag = (name: string): boolean => !name.endsWith('_HOST_PTR');

function wholeOf(draft: Draft, number: number): { layout: HostLayout; region: string } {
  const object = draft.objects[number]!;
  const region: Triple = isMemory(object) ? wholeRegion(object) : [0, 1, 1];
  return { layout: { size: draft.hostSize(number, region) }, region: object.kind === 'image' ? sizes(region) : 'NULL' };
}

function imageDescription({ type, region, parent }: Image, pitches: Partial<HostLayout>, draft: Draft): string {
  const name = constantName(type);
  const [width, ...rest] = region.slice(0, name.includes('3D') || name === 'IMAGE2D_ARRAY' ? 3 : 2);
  const sides = { IMAGE2D: ['height'], IMAGE3D: ['height', 'depth'], IMAGE2D_ARRAY: ['height', 'array_size'] }[name];
  const fields = [
    ['image_type', constant(type, 'CL_MEM_OBJECT_')],
    ['image_width', width],
    ...(sides ?? (name === 'IMAGE1D_ARRAY' ? ['array_size'] : [])).map((side, at) => [`image_${side}`, rest[at]]),
    ['image_row_pitch', pitches.rowPitch],
    ['image_slice_pitch', pitches.slicePitch],
    ['buffer', parent !== null && draft.name(parent)],
  ];
  return `&(cl_image_desc){${fields.flatMap(([key, value]) => (value ? `.${key} = ${value}` : [])).join(', ')}}`;
}

/** The lines that make an object, and those that give it its contents again for another run. */
export interface Making {
  create: string[];
  /** These come before each creation, outside the frame. */
  prepare: string[];
  /** These follow a creation that could not take the contents. */
  fill: string[];
}

/** Gives memory the contents with which it was captured, or marks them as undefined. */
export function restoreLines(draft: Draft, number: number): string[] {
  const object = draft.objects[number]!;
  if (!('contents' in object) || ('parent' in object && object.parent !== null && !object.contents)) return [];
  const name = draft.name(number);
  const { layout, region } = wholeOf(draft, number);
  if (!object.contents) {
    if (object.kind !== 'svm') return [`${call('mark_undefined', name, region)};`];
    const fill = checked('clEnqueueSVMMemFill', 'support_queue', name, 'filler', 1, object.bytes, '0, NULL, NULL');
    return [`if (filler) ${fill}`, `if (filler) ${checked('clFinish', 'support_queue')}`];
  }
  const input = draft.input(name, object.contents, layout);
  if (object.kind !== 'svm') return [`${call('put', name, region, `&${input}`)};`];
  return [
    checked('clEnqueueSVMMemcpy', 'support_queue', 'CL_TRUE', name, `${input}.at`, object.bytes, '0, NULL, NULL'),
  ];
}

function memoryMaking(draft: Draft, number: number, object: Memory): Omit<Making, 'fill'> & { isFilled: boolean } {
  const name = draft.name(number);
  const hasParent = object.kind === 'image' && object.parent !== null;
  const flags = memoryFlags(object.flags, (flag) => isNoPointerFlag(flag) || !(object.imported || hasParent));
  const usesHost = flags.includes('USE_HOST_PTR');
  const isFilled = usesHost || flags.includes('COPY_HOST_PTR');
  const pitches = object.kind === 'image' && (isFilled || hasParent) ? object : {};
  const layout = { ...pitches, ...wholeOf(draft, number).layout, alignment: object.hostAlignment ?? 0 };
  const input = isFilled ? draft.input(name, object.contents, layout, !usesHost) : null;
  const [start, pointer] = [['context', flagsOf('CL_MEM_', flags)], input ? `${input}.at` : 'NULL'];
  const prepare = usesHost && object.contents ? [`reload(&${input});`] : [];
  if (object.kind === 'buffer') {
    return { create: assigned(name, 'clCreateBuffer', ...start, object.bytes, pointer), prepare, isFilled };
  }
  const format = `&(cl_image_format){${constant(object.order)}, ${constant(object.dataType)}}`;
  const description = imageDescription(object, pitches, draft);
  return { create: assigned(name, 'clCreateImage', ...start, format, description, pointer), prepare, isFilled };
}

function creationLines(draft: Draft, number: number, object: Exclude<CapturedObject, Memory>): string[] {
  const name = draft.name(number);
  switch (object.kind) {
    case 'queue': {
      const properties = object.outOfOrder ? 'CL_QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE' : 0;
      return assigned(name, 'clCreateCommandQueue', 'context', 'device', properties);
    }
    case 'program':
      return programLines(draft, number, object);
    case 'kernel':
      return assigned(name, 'clCreateKernel', draft.name(object.program), stringLiteral(object.name));
    case 'sub-buffer': {
      const flags = flagsOf('CL_MEM_', memoryFlags(object.flags, isNoPointerFlag));
      const region = `&(cl_buffer_region){${object.offset}, ${object.bytes}}`;
      return assigned(
        name,
        'clCreateSubBuffer',
        draft.name(object.parent),
        flags,
        'CL_BUFFER_CREATE_TYPE_REGION',
        region,
      );
    }
    case 'sampler': {
      const modes = [object.addressing, object.filter].map((mode) => SAMPLER_CONSTANTS.get(mode) ?? mode);
      return assigned(name, 'clCreateSampler', 'context', object.normalized ? 'CL_TRUE' : 'CL_FALSE', ...modes);
    }
    case 'svm':
      return [
        `${name} = ${call('clSVMAlloc', 'context', flagsOf('CL_MEM_', memoryFlags(object.flags, isNoPointerFlag)), object.bytes, 0)};`,
        `CHECK(${name} ? CL_SUCCESS : CL_MEM_OBJECT_ALLOCATION_FAILURE);`,
      ];
  }
}

export function makingOf(draft: Draft, number: number): Making {
  const object = draft.objects[number]!;
  if (object.kind !== 'buffer' && object.kind !== 'image') {
    return { create: creationLines(draft, number, object), prepare: [], fill: restoreLines(draft, number) };
  }
  const { create, prepare, isFilled } = memoryMaking(draft, number, object);
  return { create, prepare, fill: isFilled && object.contents ? [] : restoreLines(draft, number) };
}

export function releaseLine(draft: Draft, number: number): string {
  const { kind } = draft.objects[number]!;
  const [name, { release }] = [draft.name(number), TYPES[kind]];
  return kind === 'svm' ? `${call(release, 'context', name)};` : checked(release, name);
}

/** Reads back a result that the frame leaves on the device. */
export function resultLine(draft: Draft, memory: number, got: Contents, what: string): string {
  const name = draft.name(memory);
  const { layout, region } = wholeOf(draft, memory);
  const output = draft.output({ name: what, memory, followsKernel: false }, got, layout);
  if (draft.objects[memory]!.kind !== 'svm') return `${call('get', name, region, `&${output}`)};`;
  return checked('clEnqueueSVMMemcpy', 'support_queue', 'CL_TRUE', `${output}.at`, name, got.bytes, '0, NULL, NULL');
}
