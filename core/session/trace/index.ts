import * as z from 'zod';
import { captureSummarySchema } from '../captured/summary';
import { headerSchema } from './header';
import { launchSchema } from './launch';
import { summarySchema, type FrameTable } from './summary';
import type { TraceTables } from './tables';

/** A trace's part of session.json, and of the JSON report. */
export const traceSchema = z.object({
  ...launchSchema.shape,
  ...headerSchema.shape,
  ...summarySchema.shape,
  /** It is null unless a capture was asked for. */
  capture: captureSummarySchema.nullable(),
});

export type Trace = z.infer<typeof traceSchema>;

/** A trace's bulk: what was recorded, and the frames found in it. */
export type TraceData = TraceTables & { frames: FrameTable };

export function callCount({ calls }: Trace): number {
  return calls.reduce((sum, { count }) => sum + count, 0);
}
