// What these rules ask of the proxies in features/advice/measure/proxies/launches.
import * as z from 'zod';

const count = z.number().int().positive();
const duration = z.number().nonnegative();

export const MOST_IDENTICAL_THREADS = 7;

/** This proxy has the variants `fresh` and `kept`. */
export const lifetimesSchema = z.object({
  buffers: z.array(
    z.object({
      bytes: count,
      /** CL_MEM_USE_HOST_PTR, CL_MEM_ALLOC_HOST_PTR or CL_MEM_COPY_HOST_PTR, if any. */
      hostFlags: z.number().int(),
      /** `fill` stands for a copy on the device too. */
      firstUse: z.enum(['write', 'map', 'fill', 'kernel']),
      /** The frame reads most of it back. */
      isRead: z.boolean().optional(),
      /** Its first use is a write that does not block, so the next buffer's allocation may run beside it. */
      isSentAhead: z.boolean().optional(),
    }),
  ),
  /** The program's new memory came as new pages, so the proxy's must too. */
  newPages: z.boolean(),
});

/** This proxy has the variants `waiting` and `batched`. A launch group is some launches, the wait for them, and the host's work until the next. */
export const launchGroupsSchema = z.object({
  /** This counts the launch groups. */
  legs: count,
  /** The mean launch group has this many launches. */
  launches: z.number().min(1),
  items: count,
  onEvents: z.boolean(),
  /** A launch group is the host's work and a round trip to the device. The kernels ran for `deviceNs` of that, if it is known. */
  hostNs: duration,
  tripNs: duration,
  deviceNs: duration.nullable(),
  /** This many identical threads run the same frames meanwhile. */
  twins: count.max(MOST_IDENTICAL_THREADS).optional(),
});

/** This proxy has the variants `single` and `packed`. */
export const planesSchema = z.object({ width: count, height: count, inputs: count.max(2), normalized: z.boolean() });

/** This proxy has the variants `copy`, `empty` and `fill`. It copies between two images of these sides, or two buffers of half the bytes. */
export const streamSchema = z.object({ bytes: count, image: z.object({ width: count, height: count }).nullable() });

const MOST_COPIED_BYTES = 64 * 2 ** 20;

/** The size of the copy that stands for so much memory. */
export function copiedBytes(bytes: number): number {
  return 32 * Math.ceil(Math.min(Math.max(bytes, 1), MOST_COPIED_BYTES) / 32);
}

export type LifetimesParams = z.infer<typeof lifetimesSchema>;
export type LaunchGroupsParams = z.infer<typeof launchGroupsSchema>;
export type PlanesParams = z.infer<typeof planesSchema>;
export type StreamParams = z.infer<typeof streamSchema>;

/** A proxy whose run would take longer is scaled down. */
export const LONGEST_RUN_NS = 15e6;
