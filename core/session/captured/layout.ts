// Where the bytes of a transfer lie, in a memory object and in the host's array.
import type { CapturedFrame } from '.';
import type { CapturedObject } from './objects';

export type Triple = [number, number, number];
export type Memory = Extract<CapturedObject, { flags: number }>;

export const IMAGE_TYPES = {
  '2d': 0x10f1,
  '3d': 0x10f2,
  '2d-array': 0x10f3,
  '1d': 0x10f4,
  '1d-array': 0x10f5,
  '1d-buffer': 0x10f6,
};

/** A pitch of 0 means that there is no padding. */
export interface Pitches {
  rowPitch: number;
  slicePitch: number;
}

export function isMemory(object: CapturedObject | undefined): object is Memory {
  return object !== undefined && 'flags' in object;
}

/** The memory that a sub-buffer or an image lies in, or null if it has its own. */
export function parentOf(object: CapturedObject): number | null {
  return 'parent' in object ? object.parent : null;
}

/** A region counts pixels in an image, and bytes in all else. */
export function unitBytes(memory: Memory): number {
  return memory.kind === 'image' ? memory.pixelBytes : 1;
}

export function wholeRegion(memory: Memory): Triple {
  return memory.kind === 'image' ? memory.region : [memory.bytes, 1, 1];
}

/** A region's bytes without padding. */
export function regionBytes(memory: Memory, [width, rows, slices]: Triple = wholeRegion(memory)): number {
  return unitBytes(memory) * width * rows * slices;
}

/** The pitches that OpenCL uses for a region whose rows have so many bytes. */
export function truePitches({ rowPitch, slicePitch }: Pitches, rowBytes: number, rows: number): Pitches {
  return { rowPitch: rowPitch || rowBytes, slicePitch: slicePitch || (rowPitch || rowBytes) * rows };
}

/** The distance from a region's first byte to just past its last. */
export function spanBytes(pitches: Pitches, rowBytes: number, [, rows, slices]: Triple): number {
  const { rowPitch, slicePitch } = truePitches(pitches, rowBytes, rows);
  return (slices - 1) * slicePitch + (rows - 1) * rowPitch + rowBytes;
}

/** The distance from the start of a buffer or an array to an origin in it. */
export function originBytes(pitches: Pitches, rowBytes: number, rows: number, [x, y, z]: Triple): number {
  const { rowPitch, slicePitch } = truePitches(pitches, rowBytes, rows);
  return x + y * rowPitch + z * slicePitch;
}

/** The most memory that a frame's objects and the host's arrays hold at once. */
export function peakBytes({ objects, steps, hostArrays }: CapturedFrame): number {
  const own = objects.map((object) => {
    if (!isMemory(object) || parentOf(object) !== null) return 0;
    if (object.kind !== 'image') return object.bytes;
    return spanBytes(object, object.region[0] * object.pixelBytes, object.region);
  });
  const made = new Set(steps.flatMap((step) => (step.kind === 'create' ? step.object : [])));
  let bytes = own.reduce((sum, each, object) => (made.has(object) ? sum : sum + each), 0);
  let peak = bytes;
  for (const step of steps) {
    if (step.kind === 'create') peak = Math.max(peak, (bytes += own[step.object] ?? 0));
    if (step.kind === 'release') bytes -= own[step.object] ?? 0;
  }
  return hostArrays.reduce((sum, array) => sum + array.bytes, peak);
}
