import { readFileSync } from 'node:fs';
import { freemem } from 'node:os';
import { boardPath } from './root';

/** The memory that can be had without swapping. Node 18's `freemem` leaves out the caches that Linux would give up. */
export function availableBytes(): number {
  try {
    const kibibytes = /^MemAvailable:\s*(\d+)/m.exec(readFileSync(boardPath('/proc/meminfo'), 'utf8'))?.[1];
    if (kibibytes) return Number(kibibytes) * 1024;
  } catch {
    // A folder that stands for the board need not have the file.
  }
  return freemem(); // Kernels before 3.14 do not estimate what is available.
}
