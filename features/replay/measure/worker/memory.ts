// Makes a captured memory object, and moves the whole of its contents.
import { CL } from '~/core/opencl-constants';
import { statusName } from '~/core/opencl-status';
import {
  IMAGE_TYPES,
  regionBytes,
  spanBytes,
  unitBytes,
  wholeRegion,
  type Memory,
  type Pitches,
  type Triple,
} from '~/core/session/captured/layout';
import { formatBytes } from '~/core/units/format';
import { Unsupported } from '~/engine/experiment/support/needs';
import type { Context } from '~/engine/opencl/context';
import { WORD_BYTES, type Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { offset, readInt, words, write } from '~/engine/opencl/memory';
import { check, ClError, NoRoomError } from '~/engine/opencl/status';
import { addressOf, copyRegion, PACKED, withArena, type Arena } from './blocks';

const FROM_HOST = CL.MEM_USE_HOST_PTR | CL.MEM_COPY_HOST_PTR;
/** CL_MEM_HOST_WRITE_ONLY, CL_MEM_HOST_READ_ONLY and CL_MEM_HOST_NO_ACCESS. */
const HOST_LIMITS = 0b111 << 7;
const SVM_FINE = 0b11 << 10;
const CREATE_TYPE_REGION = 0x1220;
const ALLOCATION_FAILURES = [-4, -5, -6];
const MISALIGNED_SUB_BUFFER = -13;

/** A region of a memory object, with its width in bytes. */
export function inBytes(memory: Memory, [width, rows, slices]: Triple): Triple {
  return [width * unitBytes(memory), rows, slices];
}

/** OpenCL takes the distance between the layers of a 1D array as its slice pitch, though they count as its rows. */
export function hostPitches(memory: Memory, { rowPitch, slicePitch }: Pitches): Pitches {
  const isLayered = memory.kind === 'image' && memory.type === IMAGE_TYPES['1d-array'];
  return isLayered ? { rowPitch: slicePitch || rowPitch, slicePitch: 0 } : { rowPitch, slicePitch };
}

/** Makes and releases one memory object, with all that needs laid out beforehand. */
export class MemoryMaker {
  readonly make: (parent: Word) => Word;
  /** This is the host's memory that it is made from, or 0. */
  private readonly host: Word = 0;
  private readonly pitches: Pitches;

  constructor(
    private readonly context: Context,
    private readonly memory: Memory,
    arena: Arena,
  ) {
    const { cl, handle, status, device } = context;
    const { flags } = memory;
    const region = inBytes(memory, wholeRegion(memory));
    this.pitches = memory.kind === 'image' ? hostPitches(memory, memory) : PACKED;
    if (memory.kind === 'buffer' || (memory.kind === 'image' && memory.parent === null)) {
      if (flags & FROM_HOST)
        this.host = arena.block(
          spanBytes(this.pitches, region[0], region) + this.pitches.rowPitch,
          memory.hostAlignment ?? undefined,
        );
    }
    const { host } = this;
    if (memory.kind === 'buffer')
      this.make = () => cl.clCreateBuffer(handle, flags, memory.bytes, host, status) || this.refuse();
    else if (memory.kind === 'sub-buffer') {
      const range = arena.put(words(memory.offset, memory.bytes));
      this.make = (parent) =>
        cl.clCreateSubBuffer(parent, flags & ~(FROM_HOST | CL.MEM_ALLOC_HOST_PTR), CREATE_TYPE_REGION, range, status) ||
        this.refuse();
    } else if (memory.kind === 'svm') {
      if (device.svm === 'none')
        throw new Unsupported('The frame uses shared virtual memory, which this device lacks.');
      const svmFlags = device.svm === 'fine' ? flags : flags & ~SVM_FINE;
      this.make = () => cl.clSVMAlloc(handle, svmFlags, memory.bytes, 0) || this.refuse(-4);
    } else {
      if (!device.maxImage) throw new Unsupported('The frame uses images, which this device lacks.');
      const [width, rows, slices] = memory.region;
      const [rowPitch, slicePitch] = host || memory.parent !== null ? [memory.rowPitch, memory.slicePitch] : [0, 0];
      const layers = { [IMAGE_TYPES['1d-array']]: rows, [IMAGE_TYPES['2d-array']]: slices }[memory.type] ?? 0;
      const fields = [
        memory.type,
        width,
        rows,
        slices,
        layers,
        rowPitch,
        slicePitch,
        ...Array<number>(8 / WORD_BYTES).fill(0),
      ];
      const [format, description] = [
        arena.put(Uint32Array.of(memory.order, memory.dataType)),
        arena.put(words(...fields, 0)),
      ];
      if (device.api < 120 && memory.type !== IMAGE_TYPES['2d'])
        throw new Unsupported('On OpenCL 1.1, clgauge makes only 2D images.');
      this.make = (parent) => {
        if (device.api < 120)
          return cl.clCreateImage2D(handle, flags, format, width, rows, rowPitch, host, status) || this.refuse();
        if (parent) write(offset(description, fields.length * WORD_BYTES), words(parent));
        return cl.clCreateImage(handle, flags, format, description, host, status) || this.refuse();
      };
    }
  }

  get isFromHost(): boolean {
    return this.host !== 0;
  }

  /** Puts its contents, or else the byte `blank`, in the host's memory that it is made from. */
  fillHost(blank: number): void {
    const { host, memory, pitches } = this;
    if (!host || memory.kind === 'sub-buffer') return;
    const region = inBytes(memory, wholeRegion(memory));
    if (memory.contents) copyRegion(host, pitches, addressOf(memory.contents), PACKED, region);
    else libc.memset(host, blank, spanBytes(pitches, region[0], region));
  }

  release(handle: Word): void {
    if (this.memory.kind === 'svm') this.context.svmFree(handle);
    else this.context.release(handle);
  }

  private refuse(status = readInt(this.context.status)): never {
    const { memory } = this;
    const size = formatBytes(regionBytes(memory));
    if (ALLOCATION_FAILURES.includes(status)) throw new NoRoomError(`The driver has no room for ${size} more.`);
    if (memory.kind === 'sub-buffer' && status === MISALIGNED_SUB_BUFFER) {
      throw new Unsupported(`A sub-buffer begins at byte ${memory.offset}, which is not aligned as this device needs.`);
    }
    const what =
      memory.kind === 'image'
        ? `an image of ${memory.region.join('×')} pixels with channel order 0x${memory.order.toString(16)} and type 0x${memory.dataType.toString(16)}`
        : `a buffer of ${size}`;
    throw new Unsupported(`This device cannot make ${what}: ${statusName(status)}.`);
  }
}

/** Moves all of a memory object to or from `host`, without padding. The call blocks. */
export function moveWhole(
  context: Context,
  queue: Word,
  way: 'read' | 'write',
  memory: Memory,
  handle: Word,
  host: Word,
): void {
  const { cl } = context;
  const bytes = regionBytes(memory);
  const isRead = way === 'read';
  if (memory.kind === 'svm') {
    return check(
      cl.clEnqueueSVMMemcpy(queue, 1, isRead ? host : handle, isRead ? handle : host, bytes, 0, 0, 0),
      'clEnqueueSVMMemcpy',
    );
  }
  const moveBuffer = (buffer: Word): void => {
    const name = isRead ? 'clEnqueueReadBuffer' : 'clEnqueueWriteBuffer';
    const status = cl[name](queue, buffer, 1, 0, bytes, host, 0, 0, 0);
    if (status === ALLOCATION_FAILURES[0])
      throw new NoRoomError(`The driver has no room for ${formatBytes(bytes)} more.`);
    if (status !== 0) throw new ClError(name, status);
  };
  withArena((arena) => {
    const [origin, region] = [arena.put(words(0, 0, 0)), arena.put(words(...wholeRegion(memory)))];
    // A sub-buffer or an image may inherit a limit on the host's access. The device may copy whatever the limit.
    if (!(memory.flags & HOST_LIMITS) && !('parent' in memory && memory.parent !== null)) {
      if (memory.kind !== 'image') return moveBuffer(handle);
      const name = isRead ? 'clEnqueueReadImage' : 'clEnqueueWriteImage';
      return check(cl[name](queue, handle, 1, origin, region, 0, 0, host, 0, 0, 0), name);
    }
    const copy = context.createBuffer(CL.MEM_READ_WRITE, bytes);
    if (!isRead) moveBuffer(copy);
    const [from, to] = isRead ? [handle, copy] : [copy, handle];
    if (memory.kind !== 'image')
      check(cl.clEnqueueCopyBuffer(queue, from, to, 0, 0, bytes, 0, 0, 0), 'clEnqueueCopyBuffer');
    else if (isRead)
      check(cl.clEnqueueCopyImageToBuffer(queue, from, to, origin, region, 0, 0, 0, 0), 'clEnqueueCopyImageToBuffer');
    else
      check(cl.clEnqueueCopyBufferToImage(queue, from, to, 0, origin, region, 0, 0, 0), 'clEnqueueCopyBufferToImage');
    if (isRead) moveBuffer(copy);
    check(cl.clFinish(queue), 'clFinish');
    context.release(copy);
  });
}
