// Node dies when its memory runs out, and the window with it. These functions check for room first.
import { refusal } from '~/core/diagnostics/refusal';
import { getHeapStatistics } from 'node:v8';
import { columnMemory } from '~/core/column-memory';
import { formatBytes } from '~/core/units/format';
import { availableBytes } from '../machine/available-memory';
import { TooLarge } from './file-errors';

function noRoom(bytes: number): TooLarge {
  return new TooLarge(`needs ${formatBytes(bytes)} of memory, which is more than there is to spare`);
}

export function allocate(bytes: number): Uint8Array {
  try {
    return new Uint8Array(columnMemory(bytes));
  } catch {
    throw noRoom(bytes);
  }
}

/** A session this small is opened whatever the machine says. */
const ALWAYS_BYTES = 64 * 2 ** 20;

/** Linux hands out memory that it lacks, and kills the process that touches it. So this throws beforehand. */
export function expectMemory(bytes: number): void {
  const available = bytes > ALWAYS_BYTES ? availableBytes() : Infinity;
  if (bytes <= available) return;
  throw refusal(
    (inWindow) =>
      `its trace needs ${formatBytes(bytes)} of memory, and ${formatBytes(available)} is available. Free some, or open it ` +
      `on a larger machine${inWindow ? '' : '. "clgauge report" prints its summary without that memory'}`,
    Error,
  );
}

/** Throws unless this many bytes of objects and strings would fit. */
export function expectHeap(bytes: number): void {
  if (bytes > getHeapStatistics().total_available_size) throw noRoom(bytes);
}
