// What the window knows of a run's stages before it starts, and remembers of them afterwards.
import * as z from 'zod';

const ns = z.number().nonnegative();

export const stageOutlineSchema = z.object({
  /** The run's progress names the stage by this. */
  label: z.string(),
  experiment: z.string(),
  kind: z.string(),
  bytes: ns,
  /** This differs between stages that are sampled for different lengths. */
  effort: z.string(),
  /** The number of variants to measure, counting each side of a comparison. */
  cells: z.int().positive(),
  /** The time that the plan expects, and the most that the time limits allow. */
  plannedNs: ns,
  limitNs: ns,
  /** What sets `plannedNs`: the least time that a variant gets, the size of its data, or a length by design. */
  setBy: z.enum(['least', 'size', 'design']),
  /** The length of a round, where that is by design. */
  stillNs: ns.optional(),
});

export const stageTimeSchema = stageOutlineSchema.extend({ tookNs: ns });

export type StageOutline = z.infer<typeof stageOutlineSchema>;
export type StageTime = z.infer<typeof stageTimeSchema>;
