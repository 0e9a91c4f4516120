// A buffer or image of the user's kernel, in the worker. Guard bytes follow a buffer.
import { altered, makeContents } from '../analysis/contents';
import { CHANNEL_ORDERS, CHANNEL_TYPES } from '../analysis/image-formats';
import type { MemoryPlan, PlannedArgument } from '../analysis/plan-arguments';
import { epsilonOf } from '../analysis/types';
import { CL } from '~/core/opencl-constants';
import type { Word } from '~/engine/opencl/ffi';
import { check } from '~/engine/opencl/status';
import type { Bench } from '~/engine/worker/bench';
import { contentsOf } from './data-files';

export type MemoryArgument = MemoryPlan & PlannedArgument;

/** The part of the guard that is read back with every output. */
const NEAR_GUARD_BYTES = 4096;
const PIECE_BYTES = 2 ** 18;
/** The guard's byte is unlike anything that a kernel means to write. Memory that it only reads is followed by zeros, a safe index. */
const GUARD_BYTE = 0xa5;
/** These bytes make a small number, whether as a half, a float or a double. */
const OTHER_FLOAT_BYTE = 0x3f;

export class Memory {
  readonly handle: Word;
  /** This host array has what the memory holds before a launch. */
  private readonly initial: Word;
  /** These host arrays have what was last fetched, and the reference's output. Both end with the near guard. */
  private fetched: Word = 0;
  private expected: Word = 0;
  private readonly nearBytes: number;
  private readonly guardByte: number;
  private readonly region;

  constructor(
    private readonly bench: Bench,
    readonly plan: MemoryArgument,
    readonly index: number,
    readonly guardBytes: number,
  ) {
    const { bytes, image, writable } = plan;
    this.nearBytes = Math.min(guardBytes, NEAR_GUARD_BYTES);
    this.guardByte = writable ? GUARD_BYTE : 0;
    this.handle = image ? this.createImage(image) : bench.buffer(CL.MEM_READ_WRITE, bytes + guardBytes);
    const [width = 1, height = 1, depth = 1] = image?.sides ?? [];
    this.region = image && { origin: bench.sizes(0, 0, 0), extent: bench.sizes(width, height, depth) };
    this.initial = bench.array(bytes);
    bench.host.write(this.initial, contentsOf(plan, index));
    if (writable)
      [this.fetched, this.expected] = [bench.array(bytes + this.nearBytes), bench.array(bytes + this.nearBytes)];
    this.restore();
    this.setGuard(0, guardBytes, false);
  }

  restore(): void {
    this.send(this.initial);
  }

  /** Gives it other contents until it is next restored. */
  alter(): Uint8Array {
    const other = altered(this.view('initial'), this.plan.layout);
    this.bench.host.write(this.fetched, other);
    this.send(this.fetched);
    return other;
  }

  /** Gives a stretch of a buffer new contents. Its last bits alone would be lost on a kernel that thresholds. */
  alterStretch(start: number, end: number): void {
    const { bench } = this;
    const { layout, contents, indices } = this.plan;
    // Made-up values could be wild as a file's indices.
    const basis =
      contents.kind === 'file'
        ? this.view('initial').subarray(start, end)
        : makeContents(end - start, layout, contents, indices, this.index + 1 + start);
    const other = altered(basis, layout);
    for (let at = 0; at < other.length; at += PIECE_BYTES) {
      const part = other.subarray(at, at + PIECE_BYTES);
      bench.host.write(this.piece(), part);
      this.sendPiece(start + at, part.length);
    }
  }

  /** Fills the guard, between these distances past the end, with its own pattern or with another. */
  setGuard(from: number, to: number, other: boolean): void {
    const { bench, plan } = this;
    const end = Math.min(to, this.guardBytes);
    const bytes = Math.min(PIECE_BYTES, end - from);
    if (bytes <= 0) return;
    const piece = this.piece();
    const isFloat = plan.layout.fields.every(({ scalar }) => epsilonOf(scalar) > 0);
    bench.host.fill(piece, other && isFloat ? OTHER_FLOAT_BYTE : this.guardByte, bytes);
    if (other && !isFloat) bench.host.write(piece, altered(new Uint8Array(bytes), plan.layout));
    for (let at = from; at < end; at += bytes) this.sendPiece(plan.bytes + at, Math.min(bytes, end - at));
  }

  /** How far past the end the guard has been written to; 0 if it has not. */
  overrunBytes(): number {
    const { queue, host } = this.bench;
    const piece = this.piece();
    for (let end = this.guardBytes; end > 0; end -= PIECE_BYTES) {
      const bytes = Math.min(PIECE_BYTES, end);
      queue.read(this.handle, true, bytes, piece, 0, this.plan.bytes + end - bytes);
      if (host.isUniform(piece, this.guardByte, bytes)) continue;
      return (
        end -
        host
          .read(piece, new Uint8Array(bytes))
          .reverse()
          .findIndex((byte) => byte !== this.guardByte)
      );
    }
    return 0;
  }

  /** Brings it to the host, and tells whether it is the reference's output to the bit. */
  fetch(): boolean {
    const { queue, host } = this.bench;
    if (this.region) queue.readImage(this.handle, this.region, this.fetched);
    else queue.read(this.handle, true, this.plan.bytes + this.nearBytes, this.fetched);
    return host.areEqual(this.fetched, this.expected, this.plan.bytes);
  }

  /** Whether the last fetch found the start of the guard written to. */
  get overran(): boolean {
    const { host } = this.bench;
    return (
      this.nearBytes > 0 && !host.isUniform(host.offset(this.fetched, this.plan.bytes), this.guardByte, this.nearBytes)
    );
  }

  /** Makes what it holds now the output to expect. */
  adopt(): void {
    this.fetch();
    [this.expected, this.fetched] = [this.fetched, this.expected];
  }

  view(which: 'initial' | 'fetched' | 'expected'): Uint8Array {
    return this.bench.host.read(this[which], new Uint8Array(this.plan.bytes));
  }

  private piece(): Word {
    return this.bench.common('guard piece', (bench) => bench.array(PIECE_BYTES));
  }

  private sendPiece(offset: number, bytes: number): void {
    const { context, queue } = this.bench;
    check(
      context.cl.clEnqueueWriteBuffer(queue.handle, this.handle, 1, offset, bytes, this.piece(), 0, 0, 0),
      'clEnqueueWriteBuffer',
    );
  }

  private send(from: Word): void {
    const { queue } = this.bench;
    if (this.region) queue.writeImage(this.handle, this.region, from);
    else queue.write(this.handle, true, this.plan.bytes, from);
  }

  private createImage({ base, sides, order, type }: NonNullable<MemoryPlan['image']>): Word {
    const { context } = this.bench;
    const format = Uint32Array.of(CHANNEL_ORDERS[order].code, CHANNEL_TYPES[type].code);
    const image = context.createImageOf(base, sides, format, this.plan.writable);
    this.bench.onClose(() => context.release(image));
    return image;
  }
}
