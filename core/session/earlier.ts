// What a trace keeps of the one that it repeated, beside that one's summary, so that the two can always be compared.
import * as z from 'zod';

const duration = z.number().nonnegative();

const kernelIdentitySchema = z.object({
  name: z.string(),
  /** Its program's source, or the digest of its binary. A session keeps only checksums of it. Null is unknown. */
  code: z.string().nullable(),
  /** The digest of the binary that the program fetched of it, as for a cache. */
  fetchedDigest: z.string().nullable(),
  options: z.string(),
  workSize: z.string(),
  global: z.string().nullable(),
  hasOneSize: z.boolean(),
});

export const keptSeriesSchema = z.object({
  variant: z.string(),
  metric: z.string(),
  /** The time in a frame. */
  medianNs: duration,
  /** The same as each block of frames gives it, which shows its noise. */
  blocksNs: z.array(duration),
  countPerFrame: z.number().nonnegative().optional(),
  hostTimed: z.boolean(),
  kernel: kernelIdentitySchema.optional(),
});

const frameSpreadSchema = z.object({
  count: z.int().nonnegative(),
  budgetNs: duration.nullable(),
  /** The time at each percentile, from the fastest frame at 0 to the slowest at 100. */
  percentilesNs: z.array(duration).length(101),
});

export const earlierFiguresSchema = z.object({
  /** The frame with its parts, each kernel and each entry point. */
  series: z.array(keptSeriesSchema),
  /** A paced loop's frames with their pacing left in. */
  wholeFrames: z.array(keptSeriesSchema).optional(),
  peakCelsius: z.number().nullable(),
  throttled: z.boolean(),
  /** How long the frames took, less any pacing. It is null with no loop. */
  frames: frameSpreadSchema.nullable(),
});

/** What tells a traced kernel from the others. */
export type KernelIdentity = z.infer<typeof kernelIdentitySchema>;
export type KeptSeries = z.infer<typeof keptSeriesSchema>;
export type FrameSpread = z.infer<typeof frameSpreadSchema>;
