// A sweep of the user's kernel. Its figures are the session's results of the experiment `kernel`.
import * as z from 'zod';
import { capturedSweepSchema } from './tuning';

const sizes = z.array(z.number().int().positive()).min(1).max(3);

const configurationSchema = z.object({
  /** Its name in the results. */
  variant: z.string(),
  /** Null for the driver's own choice. */
  local: sizes.nullable(),
  defines: z.record(z.string(), z.string()),
  /** The global size that it is launched with, where that is not the sweep's. */
  global: sizes.optional(),
  /** Why, unless it only follows the -D values: it is rounded up to the local size, or resized for a grid-stride loop. */
  globalChange: z.enum(['rounded', 'strided']).optional(),
  /**
   * "dropped" lost early and has few samples. A "finalist" was measured again. The last three have no figure:
   * "untried" is still to come, or lay far from the leaders of a large search.
   */
  fate: z.enum(['measured', 'dropped', 'finalist', 'wrong-output', 'failed', 'untried']),
  /** Why it failed, or how its output differs. */
  reason: z.string().nullable(),
  medianNs: z.number().nonnegative().nullable(),
});

const count = z.number().nonnegative();

const mathsTrialSchema = z.object({
  /** The compiler's option. */
  option: z.enum(['-cl-single-precision-constant', '-cl-mad-enable', '-cl-fast-relaxed-math']),
  /** The time with it, and that without over it, with a 95% interval. They are null if it did not build or run. */
  medianNs: count.nullable(),
  speedUp: count.nullable(),
  ciLow: count.nullable(),
  ciHigh: count.nullable(),
  /** This judges the time alone. */
  verdict: z.enum(['helps', 'does not help', 'cannot tell']),
  /** Whether every output was compared, and stayed within the tolerance for rounding. */
  outputHolds: z.boolean(),
  /** The outputs that changed. `largest` is the largest difference, and `scale` the largest value without the option. */
  differences: z.array(
    z.object({ argument: z.string(), values: count, differing: count, largest: count, scale: count, notFinite: count }),
  ),
});

export const workbenchSchema = z.object({
  kernel: z.string(),
  /** A trace without a capture launched the kernel with this local size. */
  tracedLocal: z.array(z.int().positive()).optional(),
  /** Its label, if it is from a trace. That tells apart the kernels of one name. */
  label: z.string().optional(),
  /** Present if it ran on its real data, in a captured frame. The baseline is then the captured launch, and `best.verdict` is the whole frame's. */
  captured: capturedSweepSchema.optional(),
  global: sizes,
  /** True if the user gave no global size. */
  globalGuessed: z.boolean().optional(),
  /** What each argument got, written as an override would be. It is `guessed` unless the user gave it. */
  args: z.array(z.object({ name: z.string(), type: z.string(), value: z.string(), guessed: z.boolean().optional() })),
  configurations: z.array(configurationSchema),
  /**
   * The best against the baseline, from fresh samples. Null until they are in, and where there is no verdict. The
   * baseline is the driver's own choice with the first -D values, or where that cannot run, the first configuration.
   */
  best: z
    .object({
      variant: z.string(),
      baseline: z.string(),
      /** The baseline's time over the best's, with its 95% interval. */
      speedUp: z.number(),
      ciLow: z.number().nullable(),
      ciHigh: z.number().nullable(),
      /** Whether changing from the baseline is worth it. "does not help" holds for every finalist. */
      verdict: z.enum(['helps', 'does not help', 'cannot tell']).optional(),
      /** The highest speed-up within any finalist's interval. */
      atMost: z.number().nullable().optional(),
    })
    .nullable(),
  /** Present if the times say nothing about the kernel's real work. */
  noVerdict: z
    .object({
      /**
       * "no-output": nothing was written. "idle": a part of the grid gives all of the output. "cut-short", "loop" and
       * "unrepeatable": a guess leaves most of a buffer unused, bounds a loop, or may be why the output varies.
       * "out-of-bounds": it reaches far outside a buffer. "device": none of these, but the device is at fault.
       */
      cause: z.enum(['device', 'no-output', 'idle', 'cut-short', 'loop', 'unrepeatable', 'out-of-bounds']),
      /** The buffer or integer that shows it. */
      argument: z.string().optional(),
      /** The guessed arguments that need their real values. */
      give: z.array(z.string()),
      /** True if the device got a trivial kernel wrong too, so that other arguments would not help. */
      deviceAtFault: z.boolean().optional(),
    })
    .optional(),
  /** Present if more configurations gave one same wrong output, to the bit, than agreed with the first. */
  outvoted: z.object({ first: z.string(), by: z.array(z.string()) }).optional(),
  /** Options for faster maths, each tried on the configuration to use. They have no part in `best`. */
  maths: z.array(mathsTrialSchema).optional(),
  /** The bandwidth of the configuration to use. It is an upper figure, since a kernel may touch only part of a buffer. */
  bandwidth: z
    .object({
      /** The bytes of its inputs, and those that it writes. */
      bytes: count,
      bytesPerSecond: count,
      /** What the device's fastest plain copy of as many bytes reads and writes. */
      copyBytesPerSecond: count,
    })
    .optional(),
  /** What Mesa's compiler for Mali says of that configuration. A figure that it does not give for this GPU is null. */
  compiler: z
    .object({
      instructions: count,
      registers: count.nullable(),
      /** The instructions that move registers to memory, and back. */
      spills: count,
      fills: count,
      /** The cycles of one pass through the code in its busiest unit, and that unit. A loop counts once. */
      cycles: count.nullable(),
      busiestUnit: z.enum(['arithmetic', 'load/store', 'texture']).nullable(),
    })
    .optional(),
  /** Outputs with bytes that the kernel never wrote. */
  unwritten: z.array(
    z.object({ argument: z.string(), bytes: z.number(), ofBytes: z.number(), firstOffset: z.number() }),
  ),
  /** Sentences on what the check of outputs could not cover, and on what else limits the answer. */
  notes: z.array(z.string()),
});

export type Configuration = z.infer<typeof configurationSchema>;
export type Workbench = z.infer<typeof workbenchSchema>;
export type Best = NonNullable<Workbench['best']>;
export type NoVerdict = NonNullable<Workbench['noVerdict']>;
export type MathsTrial = z.infer<typeof mathsTrialSchema>;
export type Bandwidth = NonNullable<Workbench['bandwidth']>;
export type CompilerFigures = NonNullable<Workbench['compiler']>;

/** Names a configuration, such as "16x8 TILE=4" or "64 global=4096". The driver's own choice is "NULL". */
export function variantName({
  local,
  defines,
  global,
  globalChange,
}: Pick<Configuration, 'local' | 'defines' | 'global' | 'globalChange'>): string {
  return [
    local?.join('x') ?? 'NULL',
    ...Object.entries(defines).map(([name, value]) => `${name}=${value}`),
    ...(globalChange === 'strided' ? [`global=${global?.join('x')}`] : []),
  ].join(' ');
}
