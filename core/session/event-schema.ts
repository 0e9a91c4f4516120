// This is apart from events.ts, so that only a client of a remote board builds the schema.
import * as z from 'zod';
import { warningSchema } from '../diagnostics/schema';
import {
  announcedSessionSchema,
  comparisonSchema,
  energySchema,
  resultSchema,
  runSessionSchema,
  skippedSchema,
  timestampsSchema,
} from './schema';
import { shippedKernelSchema } from './shipped-kernel';
import { togetherSchema } from './tuning';
import { workbenchSchema } from './workbench';

const elapsedNs = z.number().nonnegative();

export const sessionEventSchema = z.discriminatedUnion('type', [
  z.object({ type: z.literal('started'), session: announcedSessionSchema }),
  z.object({
    type: z.literal('cells'),
    results: z.array(resultSchema),
    skipped: z.array(skippedSchema),
    comparisons: z.array(comparisonSchema).optional(),
    energy: z.array(energySchema).optional(),
    kernels: z.array(shippedKernelSchema).optional(),
    elapsedNs,
  }),
  z.object({ type: z.literal('timestamps'), timestamps: timestampsSchema }),
  z.object({
    type: z.literal('workbench'),
    workbench: workbenchSchema,
    otherWorkbenches: z.array(workbenchSchema).optional(),
    together: togetherSchema.optional(),
  }),
  z.object({ type: z.literal('warning'), warning: warningSchema }),
  z.object({ type: z.literal('finished'), status: runSessionSchema.shape.status, elapsedNs }),
]);
