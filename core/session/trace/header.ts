// What the tracer's records say of a whole trace, beside its tables.
import * as z from 'zod';
import { deviceSchema } from '../../device';
import type { TraceTables } from './tables';

const count = z.number().int().nonnegative();

const STOP_CAUSES = ['limit', 'disk', 'streams', 'overrun', 'tracer-memory', 'memory', 'save', 'rows', 'text'] as const;
export type StopCause = (typeof STOP_CAUSES)[number];

/** These are in the order of `enum untimed` in tracer/format.h. */
export const UNTIMED_CAUSES = ['refused', 'serialising', 'properties', 'protected', 'rejected'] as const;
export type UntimedCause = (typeof UNTIMED_CAUSES)[number];

/** These are in the order of `enum scheduling_quality` in tracer/format.h. */
export const SCHEDULING_QUALITIES = ['exact', 'coarse'] as const;
export type SchedulingQuality = (typeof SCHEDULING_QUALITIES)[number];

/** An extension's function that enqueues, as a program may ask for it. */
export const ENQUEUE_NAME = /^clEnqueue\w{1,51}$/;

export const headerSchema = z.object({
  /** False if a process was cut short or not traced, or the recording ended before the program or the window did. */
  complete: z.boolean(),
  /** Calls that were made and could not be kept. */
  dropped: count,
  /**
   * Why the recording ended early: `--limit`, the room for the records, too many threads and processes, calls that were
   * not stored in time, no memory for the tracer, the memory to analyse it, the room to save it, or a session's most
   * rows or text.
   */
  stoppedBy: z.enum(STOP_CAUSES).nullable(),
  /** Processes that used OpenCL, or may have, without the tracer. */
  untraced: z.array(z.object({ pid: count, name: z.string() })),
  /** Set if the trace is a window of a program that ran on. `delayNs` is the program's age when the window opened. */
  window: z.object({ delayNs: z.number().nonnegative() }).nullable(),
  /** Places where the records could not be read. */
  damaged: count,
  /** These help to explain an empty trace. They count the programs that loaded the tracer, and their OpenCL libraries. */
  loaded: z.object({ programs: count, libraries: count }),
  /** The driver refused profiling on a queue, whose commands therefore have no device times. */
  profilingRefused: z.boolean(),
  /**
   * Why the tracer left queues that the program used without device times: profiling would serialise the device, a
   * queue has properties that the tracer does not know, the program has protected memory, or the driver rejected a
   * command until the tracer's profiling or event was gone.
   */
  untimed: z.array(z.enum(UNTIMED_CAUSES).exclude(['refused'])),
  /** Functions that enqueue, which the program got from the driver and whose calls are not recorded. */
  unrecorded: z.array(z.string().regex(ENQUEUE_NAME)),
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
  /** With `coarse` the CPU clock goes in ticks, which blurs work and sleep. It is absent if nothing was read. */
  scheduling: z.enum(SCHEDULING_QUALITIES).optional(),
  /** The times in which the tracer took contents for a capture. Frames that touch one are in no figure. */
  disturbed: z.array(z.object({ startNs: z.number().nonnegative(), endNs: z.number().nonnegative() })).optional(),
  /** It is set in an anonymous copy, whose sources, build options and argument values are stand-ins for the program's. */
  anonymous: z.boolean().optional(),
});

export type TraceHeader = z.infer<typeof headerSchema>;

/** All that analysis starts from. */
export interface RecordedTrace {
  header: TraceHeader;
  tables: TraceTables;
}

/** Every reason why queues have no device times, the driver's and the tracer's. */
export function untimedCauses({ profilingRefused, untimed }: TraceHeader): UntimedCause[] {
  return profilingRefused ? ['refused', ...untimed] : untimed;
}
