// What playing a captured frame found.
import * as z from 'zod';
import { siteSchema } from './trace/sites';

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

/** What a run keeps of the captured frame that it played. It holds none of the frame's contents. */
export const replaySchema = z.object({
  /** The trace's `startedAt`. */
  trace: z.string().optional(),
  /** The frame's number in its trace. */
  frame: count,
  commands: count,
  /** The replayed frame's median, under the present governors in a comparison. It is null if it was stopped before that. */
  frameNs: z.number().nonnegative().nullable(),
  /** The trace's median frame, less any pacing. */
  tracedFrameNs: z.number().nonnegative(),
  isPaced: z.boolean(),
  /** Without a loop the traced frame is the whole run, with a start-up that is not replayed. */
  hasLoop: z.boolean(),
  /** The name of the device that the program used. */
  tracedDevice: z.string(),
  /** Whether the frame was played on that device, with the same driver. */
  isTracedDevice: z.boolean(),
  /** The frame's commands came from this many threads. */
  threads: count,
  /** It is null if the frame gives nothing that could be compared. */
  output: outputCheckSchema.shape.verdict.nullable(),
  /** How many outputs were checked, and how many of those were not identical. */
  outputs: count,
  mismatches: count,
  /** The first output that differs, or else the first that varies. */
  first: mismatchSchema
    .extend({
      /** The entry point that gave it, and its place in the user's code. */
      command: z.string().nullable(),
      site: siteSchema.nullable(),
      /** The last kernel before it that could write that memory. */
      kernel: z.string().nullable(),
      kernelSite: siteSchema.nullable(),
    })
    .nullable(),
  /** What had to be changed for this device, and what the capture lacks. */
  adaptations: z.array(z.string()),
  omissions: z.array(z.string()),
});

export type Replay = z.infer<typeof replaySchema>;
