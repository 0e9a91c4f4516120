// What analysis makes of a trace. It is saved with the session, so that a report needs no tables.
import * as z from 'zod';

const count = z.number().int().nonnegative();
const duration = z.number().nonnegative();

export const partsSchema = z.object({
  host: duration,
  allocate: duration,
  transfer: duration,
  launch: duration,
  compute: duration,
});

export const summarySchema = z.object({
  /** By entry point, the costliest first. */
  calls: z.array(z.object({ name: z.string(), count, totalNs: duration })),
  /** With no loop, the whole run is one frame. The parts are means over the middle half of the frames. */
  frames: z.object({ count, medianNs: duration, partsNs: partsSchema }),
});

export type Parts = z.infer<typeof partsSchema>;
export type TraceSummary = z.infer<typeof summarySchema>;

/** A row for each frame, in order. The five parts, in nanoseconds, add up to the frame. */
export const FRAME_COLUMNS = {
  startNs: Float64Array,
  endNs: Float64Array,
  host: Float64Array,
  allocate: Float64Array,
  transfer: Float64Array,
  launch: Float64Array,
  compute: Float64Array,
} as const;

export type FrameTable = Record<keyof typeof FRAME_COLUMNS, Float64Array>;
