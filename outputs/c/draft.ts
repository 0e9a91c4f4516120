// What the parts of a C program share while it is written: the names of objects, the files, and the host's memory.
import type { Capture } from '~/core/session/captured';
import type { CapturedObject, Contents } from '~/core/session/captured/objects';
import { constantName } from '~/features/trace/analysis/opencl-names';
import { varying } from './fold';
import { Names, stringLiteral } from './text';

export type Triple = readonly [number, number, number];

/** How some bytes lie in the host's memory. The size is in bytes of a row, rows and slices. */
export interface HostLayout {
  size: Triple;
  rowPitch?: number;
  slicePitch?: number;
  alignment?: number;
}

export interface OutputFacts {
  /** The output is reported by this name. */
  name: string;
  memory: number;
  /** A kernel has had the memory, and the host then reads it. */
  followsKernel: boolean;
}

export const call = (name: string, ...args: (string | number)[]): string => `${name}(${args.join(', ')})`;
export const checked = (name: string, ...args: (string | number)[]): string => `CHECK(${call(name, ...args)});`;
/** A call that gives an object, and its error through the last argument. */
export const assigned = (target: string, name: string, ...args: (string | number)[]): string[] => [
  `${target} = ${call(name, ...args, '&error')};`,
  'CHECK(error);',
];
export const sizes = (values: readonly number[]): string => `(size_t[]){${values.map(varying).join(', ')}}`;
export const flagsOf = (prefix: string, names: readonly string[]): string =>
  names.map((name) => (name.startsWith('0x') ? name : prefix + name)).join(' | ') || '0';

const IMAGE_1D_ARRAY = 'IMAGE1D_ARRAY';

const STEMS = { 'sub-buffer': 'sub_buffer' } as Partial<Record<CapturedObject['kind'], string>>;

export class Draft {
  /** The files of kernels and data, by their paths. */
  readonly files = new Map<string, Uint8Array>();
  /** These are the entries of the tables `input` and `output`. */
  readonly inputs: string[] = [];
  readonly outputs: string[] = [];
  readonly objects: readonly CapturedObject[];
  private readonly names: string[];
  private readonly namesByExtension = new Map<string, Names>();
  private readonly paths = new Map<string, string>();
  private readonly sharedInputs = new Map<string, number>();

  /** `pointerBytes` is the size of a pointer in the captured program. */
  constructor(
    readonly capture: Capture,
    readonly pointerBytes: number,
  ) {
    const names = new Names();
    this.objects = capture.frame.objects;
    this.names = this.objects.map((object) =>
      object.kind === 'kernel'
        ? names.like(`kernel_${object.name}`)
        : names.numbered(STEMS[object.kind] ?? object.kind),
    );
  }

  name(object: number): string {
    return this.names[object]!;
  }

  /** The layers of an array of one-dimensional images are its slices on the host. */
  hostSize(memory: number, [width, height, depth]: Triple): Triple {
    const object = this.objects[memory]!;
    if (object.kind !== 'image') return [width, height, depth];
    const rowBytes = width * object.pixelBytes;
    return constantName(object.type) === IMAGE_1D_ARRAY ? [rowBytes, 1, height] : [rowBytes, height, depth];
  }

  /** Gives a file's path as a literal, or null if the bytes are not stored. Equal bytes go in one file. */
  file(folder: 'data' | 'kernels', stem: string, extension: string, { hash }: Contents): string | null {
    const bytes = this.capture.contents.get(hash);
    if (!bytes) return null;
    const names = this.namesByExtension.get(extension) ?? new Names();
    this.namesByExtension.set(extension, names);
    const path = this.paths.get(folder + hash) ?? `${folder}/${names.like(stem)}.${extension}`;
    this.paths.set(folder + hash, path);
    this.files.set(path, bytes);
    return stringLiteral(path);
  }

  /** Gives the input's entry. One that OpenCL only reads is shared by all that are alike. */
  input(stem: string, contents: Contents | null, layout: HostLayout, isShared = true): string {
    const entry = entryOf({ file: contents && this.file('data', stem, 'bin', contents) }, layout);
    const number = (isShared ? this.sharedInputs.get(entry) : undefined) ?? this.inputs.push(entry) - 1;
    if (isShared) this.sharedInputs.set(entry, number);
    return `input[${varying(number)}]`;
  }

  /** Every output has memory of its own, so that it can be checked after the frame. A mapping has the driver's. */
  output(
    { name, memory, followsKernel }: OutputFacts,
    got: Contents | null,
    layout: HostLayout,
    isMapped = false,
  ): string {
    const fields = {
      name: stringLiteral(name),
      file: got && this.file('data', `${this.name(memory)}_expected`, 'bin', got),
      sha256: got && stringLiteral(got.hash),
      is_mapped: Number(isMapped),
      follows_kernel: Number(followsKernel),
    };
    return `output[${varying(this.outputs.push(entryOf(fields, layout)) - 1)}]`;
  }
}

function entryOf(fields: Record<string, string | number | null>, layout: HostLayout): string {
  const { size, rowPitch, slicePitch, alignment } = layout;
  const all = { ...fields, size: `{${size.join(', ')}}`, row_pitch: rowPitch, slice_pitch: slicePitch, alignment };
  const given = Object.entries(all).filter(([, value]) => value);
  return `{${given.map(([key, value]) => `.${key} = ${value}`).join(', ')}}`;
}
