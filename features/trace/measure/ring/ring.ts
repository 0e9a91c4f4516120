// The shared memory that traced programs record into. Node cannot map it, and reads and writes it as a file.
import { randomInt } from 'node:crypto';
import { closeSync, constants, fstatSync, ftruncateSync, openSync, readSync, rmSync, writeSync } from 'node:fs';
import type { Device } from '~/core/device';
import { DEVICE_TIMES, type TraceSettings } from '~/core/session/trace/launch';
import { MAX_STREAMS } from '../../analysis/records/format';
import { BLOCK_BYTES, FIELD, MAX_BLOCKS, OFFSET, RING_MAGIC, SPARED_DRIVERS_BYTES, STATE } from './format';

export interface RingSettings extends Pick<TraceSettings, 'deviceTimes'> {
  /** The room that is wanted for records. */
  bytes: number;
  /** Whether a window may open after the program has started, or a capture needs to know its objects. */
  keepsObjects: boolean;
  /** The tracer adds no profiling to the queues of these devices' drivers. */
  spared?: readonly Pick<Device, 'platform' | 'driver'>[];
}

/** The small fields at one moment. */
export type RingHead = Record<keyof typeof FIELD | 'dropped', number>;

const MIN_BLOCKS = 32;
const MAX_NOTE_BYTES = 16 * 2 ** 20;
const NEVER = 2n ** 64n - 1n;

export class Ring {
  private constructor(
    readonly path: string,
    private readonly descriptor: number,
    readonly blockCount: number,
  ) {}

  /** Every byte is written, since a program that wrote to a page with no room behind it would get SIGBUS. */
  static create(path: string, { bytes, deviceTimes, keepsObjects, spared = [] }: RingSettings): Ring {
    const descriptor = openSync(path, 'wx+', 0o600);
    try {
      const wanted = Math.min(Math.max(Math.floor(bytes / BLOCK_BYTES), MIN_BLOCKS), MAX_BLOCKS);
      // A full disk, or a limit on the size of files, makes the write short and the ring smaller.
      const written = writeSync(descriptor, Buffer.alloc(OFFSET.blocks + wanted * BLOCK_BYTES));
      const blockCount = Math.floor((written - OFFSET.blocks) / BLOCK_BYTES);
      if (blockCount < MIN_BLOCKS) throw new Error('there is no room');
      const ring = new Ring(path, descriptor, blockCount);
      ftruncateSync(descriptor, ring.notePlace);
      const drivers = new Set(spared.map(({ platform, driver }) => `${platform.trim()}\0${driver.trim()}\0`));
      ring.put(OFFSET.sparedDrivers, Buffer.from([...drivers].join('')).subarray(0, SPARED_DRIVERS_BYTES));
      const kind = DEVICE_TIMES.indexOf(deviceTimes);
      ring.set({ deviceTimes: kind, blockCount, keepsObjects: Number(keepsObjects), magic: RING_MAGIC });
      return ring;
    } catch (error) {
      closeSync(descriptor);
      rmSync(path, { force: true });
      throw error;
    }
  }

  /** Gives null if the ring has gone, is another user's, or is no ring of this release's. */
  static open(path: string): Ring | null {
    let descriptor: number | undefined;
    try {
      descriptor = openSync(path, constants.O_RDWR | constants.O_NONBLOCK | constants.O_NOCTTY);
      const { magic, blockCount } = new Ring(path, descriptor, 0).head();
      if (magic === RING_MAGIC && blockCount <= MAX_BLOCKS) return new Ring(path, descriptor, blockCount);
    } catch {
      // The caller learns all that it needs from the null.
    }
    if (descriptor !== undefined) closeSync(descriptor);
    return null;
  }

  /** What is missing reads as zeros. */
  bytesAt(place: number, length: number, bytes: Buffer = Buffer.allocUnsafe(length)): Buffer {
    return bytes.fill(0, readSync(this.descriptor, bytes, 0, length, place));
  }

  head(): RingHead {
    const bytes = this.bytesAt(0, OFFSET.runningPids);
    const fields = Object.entries(FIELD).map(([name, place]) => [name, bytes.readUInt32LE(place)]);
    return { ...Object.fromEntries(fields), dropped: Number(bytes.readBigUInt64LE(OFFSET.dropped)) };
  }

  /** Writes the fields one by one, in the order given. */
  set(fields: Partial<Record<keyof typeof FIELD, number>>): void {
    for (const [name, value] of Object.entries(fields))
      this.put(FIELD[name as keyof typeof FIELD], Uint32Array.of(value));
  }

  /** The processes that have used OpenCL in this window, and have neither called exit nor exec. */
  runningPids(streams: number): number[] {
    const bytes = this.bytesAt(OFFSET.runningPids, 4 * Math.min(streams, MAX_STREAMS));
    return Array.from({ length: bytes.length / 4 }, (_, at) => bytes.readUInt32LE(4 * at)).filter(Boolean);
  }

  /** Clears the last window's counts, and gives a number for the next. It does not open it yet. */
  prepareWindow(): number {
    const window = randomInt(1, 2 ** 32);
    this.set({ window: 0, stop: 0, captureKib: 0, unreadWindow: window });
    this.put(FIELD.streams, new Uint8Array(OFFSET.states - FIELD.streams));
    return window;
  }

  /** `closesNs` is on the monotonic clock. */
  openWindow(window: number, closesNs: bigint | null): void {
    this.put(OFFSET.closesNs, BigUint64Array.of(closesNs ?? NEVER));
    this.heartbeat();
    this.set({ window });
  }

  /** A program that finds the ring full waits only for a reader that has done this within the last second. */
  heartbeat(): void {
    this.set({ drainedMs: Number(BigInt.asUintN(32, process.hrtime.bigint() / 1_000_000n)) });
  }

  freeBlock(block: number): void {
    this.put(OFFSET.states + block * STATE.bytes, Uint32Array.of(0));
  }

  /** A text after the blocks, which the tracer never maps. */
  get note(): string {
    const bytes = fstatSync(this.descriptor).size - this.notePlace;
    return this.bytesAt(this.notePlace, Math.min(Math.max(bytes, 0), MAX_NOTE_BYTES)).toString();
  }

  set note(text: string) {
    this.put(this.notePlace, Buffer.from(text));
  }

  close(): void {
    closeSync(this.descriptor);
  }

  private get notePlace(): number {
    return OFFSET.blocks + this.blockCount * BLOCK_BYTES;
  }

  private put(place: number, values: NodeJS.ArrayBufferView): void {
    writeSync(this.descriptor, values, 0, values.byteLength, place);
  }
}
