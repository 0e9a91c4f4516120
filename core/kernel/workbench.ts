// A sweep of the user's kernel. Its figures are the session's results of the experiment `kernel`.
import * as z from 'zod';

const sizes = z.array(z.number().int().positive()).min(1).max(3);

export const configurationSchema = z.object({
  /** Its name in the results. */
  variant: z.string(),
  /** Null for the driver's own choice. */
  local: sizes.nullable(),
  defines: z.record(z.string(), z.string()),
  /** "dropped" lost early and has few samples. A "finalist" was measured again. The last two have no figure. */
  fate: z.enum(['measured', 'dropped', 'finalist', 'wrong-output', 'failed']),
  /** Why it has no figure. */
  reason: z.string().nullable(),
  medianNs: z.number().nonnegative().nullable(),
});

export const workbenchSchema = z.object({
  kernel: z.string(),
  global: sizes,
  /** What each argument was given, written as an override would be. */
  args: z.array(z.object({ name: z.string(), type: z.string(), value: z.string() })),
  configurations: z.array(configurationSchema),
  /** The best against the driver's own choice, from the finalists' fresh samples. Null until they are in. */
  best: z
    .object({
      variant: z.string(),
      baseline: z.string(),
      /** The baseline's time over the best's, with its 95% interval. */
      speedUp: z.number(),
      ciLow: z.number().nullable(),
      ciHigh: z.number().nullable(),
    })
    .nullable(),
  /** Outputs with bytes that the kernel never wrote. */
  unwritten: z.array(
    z.object({ argument: z.string(), bytes: z.number(), ofBytes: z.number(), firstOffset: z.number() }),
  ),
});

export type Configuration = z.infer<typeof configurationSchema>;
export type Workbench = z.infer<typeof workbenchSchema>;
