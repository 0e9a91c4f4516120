// What replaying a captured frame with changes showed. A trace's advice and a sweep of its kernels both keep it.
import * as z from 'zod';

const sizes = z.array(z.int().positive()).min(1).max(3);
const duration = z.number().nonnegative();

/** The captured frame against a changed one, from interleaved rounds of whole frames. */
export const frameRoundsSchema = z.object({
  capturedNs: z.array(duration),
  changedNs: z.array(duration),
});

/** A kernel's largest launch in the captured frame. */
export const capturedLaunchSchema = z.object({
  /** The kernel's label in the trace, which tells apart the kernels of one name. */
  label: z.string(),
  /** The row of `calls` that the trace's summary has for the kernel. */
  call: z.int(),
  global: sizes,
  local: sizes.nullable(),
  offset: z.array(z.int().nonnegative()).nullable(),
  /** The frame launches the kernel so often, with so many different work sizes. */
  launches: z.int().positive(),
  workSizes: z.int().positive(),
});

export const sizeChangeSchema = z.object({
  local: sizes.nullable(),
  /** This is the new global size of the largest launch. */
  global: sizes,
  /**
   * How the global size is made to fit. "same": the local size divides it. "rounded": it is rounded up, and the kernel
   * checks its bounds. "guarded": it is rounded up, and the kernel gets a guard. "split": it is rounded down, and a
   * second launch takes the rest. "given": it is another size, as a grid-stride kernel allows.
   */
  fit: z.enum(['same', 'rounded', 'guarded', 'split', 'given']),
  /** These arguments of local memory grow with the group. */
  localArguments: z.array(z.object({ index: z.int().nonnegative(), bytes: z.int().nonnegative() })),
});

/** What a sweep of a captured kernel adds to a sweep's own keys. */
export const capturedSweepSchema = capturedLaunchSchema.extend({
  /** The best configuration, with its rounds in the whole frame. It is null if none beat the captured one. */
  best: z.object({ change: sizeChangeSchema, rounds: frameRoundsSchema }).nullable(),
  /** Other builds at the captured sizes: an edited source, or the compiler's maths options. */
  builds: z.array(
    z.object({
      /** It is "edited", or the options that were added. */
      name: z.string(),
      /** The rounds are null if it could not be run. */
      rounds: frameRoundsSchema.nullable(),
      /** "rounding": floats differ in their last digits. "varies": the captured frame's own output does not repeat. */
      output: z.enum(['identical', 'rounding', 'varies', 'different']).nullable(),
      /** This says how the output differs, or why it could not be run. */
      detail: z.string().nullable(),
    }),
  ),
});

const tunedKernelSchema = capturedLaunchSchema.extend({
  kernel: z.string(),
  /** These name the configurations that have had their turn, in this measuring or an earlier one. */
  tried: z.array(z.string()),
  /** So many of those gave other output, or could not be shown to be safe. */
  refused: z.int().nonnegative(),
  untried: z.int().nonnegative(),
  /** No configuration that was tried saves more than this share of the kernel's time. It is null if that is unknown. */
  mostShare: z.number().nullable(),
  best: z.object({ change: sizeChangeSchema, speedUp: z.number(), rounds: frameRoundsSchema }).nullable(),
  /** This says why the kernel could not be tuned. */
  reason: z.string().nullable(),
});

/** The bytes of a frame's transfers of one kind, by whether they were seen to be the same as before. */
const comparedSchema = z.object({
  sameBytes: z.number(),
  changedBytes: z.number(),
  /** These are the rounds without the transfers of the same bytes. They are null if that was not measured. */
  rounds: frameRoundsSchema.nullable(),
});

/** These are the rounds with the changes of several kernels at once. `calls` are those of their launches. */
export const togetherSchema = z.object({ calls: z.array(z.int()), rounds: frameRoundsSchema });

export const tuningSchema = z.object({
  kernels: z.array(tunedKernelSchema),
  together: togetherSchema.nullable(),
  uploads: comparedSchema.nullable(),
  roundTrips: comparedSchema.nullable(),
  /** This says why the frame could not be tuned at all. */
  reason: z.string().nullable(),
});

export type FrameRounds = z.infer<typeof frameRoundsSchema>;
export type CapturedLaunch = z.infer<typeof capturedLaunchSchema>;
export type SizeChange = z.infer<typeof sizeChangeSchema>;
export type CapturedSweep = z.infer<typeof capturedSweepSchema>;
export type TunedKernel = z.infer<typeof tunedKernelSchema>;
export type Together = z.infer<typeof togetherSchema>;
export type Compared = z.infer<typeof comparedSchema>;
export type Tuning = z.infer<typeof tuningSchema>;
