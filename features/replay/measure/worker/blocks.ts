// The worker's own memory. It is mapped apart from the heap, so that the driver's `malloc` behaves as in the program.
import { closeSync, fstatSync, openSync } from 'node:fs';
import { truePitches, type Pitches, type Triple } from '~/core/session/captured/layout';
import type { Contents } from '~/core/session/captured/objects';
import { formatBytes } from '~/core/units/format';
import { WORD_BYTES, type Word } from '~/engine/opencl/ffi';
import { libc } from '~/engine/opencl/libc';
import { allocate, offset, PAGE_BYTES, read, write } from '~/engine/opencl/memory';
import { NoRoomError } from '~/engine/opencl/status';
import type { StoreIndex } from '../store';

const READ_WRITE = 3;
const PRIVATE = 0x2;
const ANONYMOUS = 0x20;
const MAP_FAILED = 2n ** BigInt(8 * WORD_BYTES) - 1n;
const MOST_ALIGNMENT = 4096;

function map(bytes: number, flags: number, descriptor: number, from: number): Word {
  const address = libc.mmap(0, Math.max(bytes, 1), READ_WRITE, flags, descriptor, from);
  if (BigInt(address) === MAP_FAILED) throw new NoRoomError(`The host has no room for ${formatBytes(bytes)} more.`);
  return address;
}

/** Memory that is freed all together. */
export class Arena {
  private readonly frees: (() => void)[] = [];

  /** Gives zeroed memory whose address is a multiple of `alignment`, and of no larger power of two up to 4096. */
  block(bytes: number, alignment = MOST_ALIGNMENT): Word {
    const skipped = alignment % MOST_ALIGNMENT;
    const address = map(bytes + skipped, PRIVATE | ANONYMOUS, -1, 0);
    this.frees.push(() => libc.munmap(address, Math.max(bytes + skipped, 1)));
    return offset(address, skipped);
  }

  /** Gives the address of a copy of a few bytes. */
  put(data: ArrayBufferView): Word {
    const address = allocate(Math.max(data.byteLength, 1));
    this.frees.push(() => libc.free(address));
    if (data.byteLength > 0) write(address, data);
    return address;
  }

  free(): void {
    for (const free of this.frees.splice(0)) free();
  }
}

export function withArena<Value>(use: (arena: Arena) => Value): Value {
  const arena = new Arena();
  try {
    return use(arena);
  } finally {
    arena.free();
  }
}

const addresses = new Map<string, Word>();

/** Maps the part of the supervisor's file that holds these contents. */
export function mapContents({ path, places }: StoreIndex): void {
  const first = places[0]?.[1] ?? 0;
  const from = first - (first % PAGE_BYTES);
  const descriptor = openSync(path, 'r');
  const start = map(fstatSync(descriptor).size - from, PRIVATE, descriptor, from);
  closeSync(descriptor);
  for (const [hash, at] of places) addresses.set(hash, offset(start, at - from));
}

export function isStored({ hash }: Contents): boolean {
  return addresses.has(hash);
}

export function addressOf({ hash }: Contents): Word {
  const address = addresses.get(hash);
  if (address === undefined) throw new Error(`The capture lacks the contents ${hash}.`);
  return address;
}

const PIECE_BYTES = 2 ** 16;
const pieces: Uint8Array[] = [];

/** Shows blocks of one length side by side, a piece at a time. */
export function inPieces(blocks: Word[], bytes: number, use: (...pieces: Uint8Array[]) => void): void {
  for (let at = 0; at < bytes; at += PIECE_BYTES) {
    const length = Math.min(PIECE_BYTES, bytes - at);
    use(
      ...blocks.map((block, n) =>
        read(offset(block, at), (pieces[n] ??= new Uint8Array(PIECE_BYTES)).subarray(0, length)),
      ),
    );
  }
}

export const PACKED: Pitches = { rowPitch: 0, slicePitch: 0 };

/** Copies a region whose width is in bytes from one layout to another. */
export function copyRegion(
  to: Word,
  toPitches: Pitches,
  from: Word,
  fromPitches: Pitches,
  [width, rows, slices]: Triple,
): void {
  const [target, source] = [truePitches(toPitches, width, rows), truePitches(fromPitches, width, rows)];
  const isWhole = target.rowPitch === width && source.rowPitch === width;
  for (let slice = 0; slice < slices; slice++) {
    for (let row = 0; row < (isWhole ? 1 : rows); row++) {
      libc.memcpy(
        offset(to, slice * target.slicePitch + row * target.rowPitch),
        offset(from, slice * source.slicePitch + row * source.rowPitch),
        isWhole ? width * rows : width,
      );
    }
  }
}
