// What the tracer's records say of a whole trace, beside its tables.
import * as z from 'zod';
import { deviceSchema } from '../device';
import type { TraceTables } from './tables';

const count = z.number().int().nonnegative();

export const captureSchema = z.object({
  /** False if a process was cut short, or the recording ended before the program did. */
  complete: z.boolean(),
  /** Calls that were made and could not be kept. */
  dropped: count,
  /** Timed commands whose stamps were left out. */
  invalidTimestamps: count,
  /** The last moment that the records know of. */
  endNs: z.number().nonnegative(),
  /** The names behind `calls.api`. */
  apis: z.array(z.string()),
  processes: z.array(z.object({ pid: count, name: z.string() })),
  /** `process` is an index into `processes`. */
  threads: z.array(z.object({ tid: count, process: count, name: z.string() })),
  /** The devices that the program made queues on, the busiest first. `index` is -1. */
  devices: z.array(deviceSchema),
  /** The tracer's own time in the program's threads, as it measured it. */
  overhead: z.object({ perCallNs: z.number().nonnegative(), totalNs: z.number().nonnegative() }),
});

export type Capture = z.infer<typeof captureSchema>;

/** All that analysis starts from. */
export interface CapturedTrace {
  capture: Capture;
  tables: TraceTables;
}
