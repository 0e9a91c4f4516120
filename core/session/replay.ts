// What playing a captured frame found.
import * as z from 'zod';

const count = z.int().nonnegative();

const differenceSchema = z.object({
  /** How many bytes differ. */
  bytes: count,
  firstByte: count,
  /** The largest difference between two bytes. */
  largestByte: count,
  /** The largest difference, and the largest magnitude expected. It is null unless the data read as 32-bit floats. */
  float: z.object({ largest: z.number(), scale: z.number() }).nullable(),
});

export const mismatchSchema = z.object({
  /** The step that gave the output, or null for a result that stays on the device. */
  step: count.nullable(),
  memory: count,
  bytes: count,
  /** An "unstable" output differs from play to play, and an "undefined" one depends on memory that nothing set. */
  cause: z.enum(['different', 'unstable', 'undefined']),
  /** It is null where only a hash of the expected bytes is known. */
  difference: differenceSchema.nullable(),
});

export const outputCheckSchema = z.object({
  verdict: z.enum(['identical', 'varies', 'different']),
  /** How many outputs were compared. */
  outputs: count,
  mismatches: z.array(mismatchSchema),
});

export type Difference = z.infer<typeof differenceSchema>;
export type Mismatch = z.infer<typeof mismatchSchema>;
export type OutputCheck = z.infer<typeof outputCheckSchema>;
