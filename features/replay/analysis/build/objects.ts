// Gives the objects that a frame's steps name their numbers, in order of first mention and after what they depend on.
import { CL } from '~/core/opencl-constants';
import { IMAGE_TYPES, isMemory, type Memory, type Triple } from '~/core/session/captured/layout';
import type { CapturedObject } from '~/core/session/captured/objects';
import { NONE } from '~/core/session/trace/tables';
import type { Calls } from '~/features/trace/analysis/calls';
import type { CapturedRecords } from '~/features/trace/analysis/records/captured';
import { OMISSIONS, Uncapturable } from './omissions';
import { Programs } from './programs';
import type { Store } from './store';

/** What the tracer says of objects under --capture. */
export type ObjectRecords = Pick<CapturedRecords, 'programs' | 'samplers' | 'images'>;

/** A sampler that the trace does not describe clamps to the edge, and takes the nearest pixel. */
const USUAL_SAMPLER = { normalized: false, addressing: 0x1131, filter: 0x1140 };
const PAGE_BYTES = 4096n;

export function alignmentOf(address: bigint): number {
  const low = address | PAGE_BYTES;
  return Number(low & -low);
}

/** Drivers step through an array of rows by either pitch, so both are given. */
export function imagePitches(
  type: number,
  rowPitch: number,
  slicePitch: number,
): { rowPitch: number; slicePitch: number } {
  if (type === IMAGE_TYPES['1d-array']) return { rowPitch: slicePitch || rowPitch, slicePitch: slicePitch || rowPitch };
  return { rowPitch, slicePitch: [IMAGE_TYPES['3d'], IMAGE_TYPES['2d-array']].includes(type) ? slicePitch : 0 };
}

export class ObjectTable {
  readonly list: CapturedObject[] = [];
  /** By a row of the trace's `objects`. */
  readonly numbers = new Map<number, number>();
  private readonly shared = new Map<string, number>();
  private readonly programs: Programs;

  constructor(
    private readonly calls: Calls,
    private readonly records: ObjectRecords,
    store: Store,
  ) {
    this.programs = new Programs(calls, records.programs, store, (program) => this.addOnce(program));
  }

  /** Throws an Uncapturable for an object that a frame cannot hold. */
  numberOf(row: number): number {
    let number = this.numbers.get(row);
    if (number === undefined) this.numbers.set(row, (number = this.add(row)));
    return number;
  }

  memory(row: number): [number, Memory] {
    const number = this.numberOf(row);
    const object = this.list[number];
    if (!isMemory(object)) throw new Uncapturable(OMISSIONS.unknown);
    return [number, object];
  }

  private addOnce(object: CapturedObject): number {
    const key = JSON.stringify(object);
    if (!this.shared.has(key)) this.shared.set(key, this.list.push(object) - 1);
    return this.shared.get(key)!;
  }

  private add(row: number): number {
    const { calls, list } = this;
    const { flags, bytes, parent, createdBy } = calls.tables.objects;
    switch (calls.kindOf(row)) {
      case 'queue':
        return (
          list.push({ kind: 'queue', outOfOrder: (flags[row]! & CL.QUEUE_OUT_OF_ORDER_EXEC_MODE_ENABLE) !== 0 }) - 1
        );
      case 'kernel': {
        const { name } = calls.objectFacts(row);
        const program = this.programs.numberOf(parent[row]!, createdBy[row]!);
        if (program === null || !name) throw new Uncapturable(OMISSIONS.code);
        return this.addOnce({ kind: 'kernel', program, name });
      }
      case 'sampler':
        return this.addOnce({ kind: 'sampler', ...(this.records.samplers.get(row) ?? USUAL_SAMPLER) });
      case 'svm':
        return list.push({ kind: 'svm', bytes: bytes[row]!, ...this.memoryFacts(row), hostAlignment: null }) - 1;
      case 'buffer':
        return list.push(this.buffer(row)) - 1;
      case 'image':
        return list.push(this.image(row)) - 1;
      case 'pipe':
        throw new Uncapturable(OMISSIONS.pipe);
      default:
        throw new Uncapturable(OMISSIONS.unknown);
    }
  }

  private parentOf(row: number): number | null {
    const parent = this.calls.tables.objects.parent[row]!;
    return parent === NONE || parent >= row ? null : this.memory(parent)[0];
  }

  private isImported(row: number): boolean {
    const { calls } = this;
    const call = calls.tables.objects.createdBy[row]!;
    if (call === NONE) return calls.objectFacts(row).imported ?? false;
    const { imports, operation } = calls.meaning(call);
    return (
      imports && (calls.facts(call).imports ?? (operation === 'create-with-properties' && 'nothing')) !== 'nothing'
    );
  }

  private memoryFacts(row: number): { flags: number; hostAlignment: number | null; imported: boolean; contents: null } {
    const [flags, address] = [this.calls.tables.objects.flags[row]!, this.calls.tables.objects.hostAddress[row]!];
    const hasHost = address !== 0n && (flags & (CL.MEM_USE_HOST_PTR | CL.MEM_COPY_HOST_PTR)) !== 0;
    return {
      flags,
      hostAlignment: hasHost ? alignmentOf(address) : null,
      imported: this.isImported(row),
      contents: null,
    };
  }

  private buffer(row: number): CapturedObject {
    const { objects, details, calls } = this.calls.tables;
    const [parent, bytes] = [this.parentOf(row), objects.bytes[row]!];
    if (parent === null) return { kind: 'buffer', bytes, ...this.memoryFacts(row) };
    const offset = details.offset[calls.detail[objects.createdBy[row]!]!] ?? this.calls.objectFacts(row).offset ?? 0;
    return { kind: 'sub-buffer', parent, offset, bytes, flags: objects.flags[row]! };
  }

  private image(row: number): CapturedObject {
    const { image } = this.calls.objectFacts(row);
    if (!image) throw new Uncapturable(OMISSIONS.unknown);
    const { order, dataType, width, height, depth } = image;
    const { type, rowPitch = 0, slicePitch = 0 } = { ...image, ...this.records.images.get(row) };
    const region: Triple = type === IMAGE_TYPES['1d-array'] ? [width, height * depth, 1] : [width, height, depth];
    const pixelBytes = this.calls.tables.objects.bytes[row]! / (width * height * depth);
    const facts = { ...imagePitches(type, rowPitch, slicePitch), parent: this.parentOf(row), ...this.memoryFacts(row) };
    return { kind: 'image', type, order, dataType, pixelBytes, region, ...facts };
  }
}
