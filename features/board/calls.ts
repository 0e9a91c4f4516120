import * as z from 'zod';
import type { CallTable } from '~/core/ipc';
import { trusted } from '~/core/rpc';
import type { TrackSeries } from '~/core/tracks';
import { resolution } from '~/core/window-calls';
import type { StepTimes } from './analysis/steps';
import type { ExperimentSpan } from './analysis/stretches';

export const calls = {
  clocks: { args: z.object({ of: z.enum(['live', 'session']), buckets: resolution }), reply: trusted<TrackSeries[]>() },
  /** Gives the clocks that bear on the run on show, its throttling, and when each experiment ran. */
  runClocks: {
    args: z.object({ buckets: resolution }),
    reply: trusted<{ series: TrackSeries[]; spans: ExperimentSpan[] }>(),
  },
  /** Gives the time at each clock, from the session's recorded clocks. */
  steps: { args: z.null(), reply: trusted<StepTimes[]>() },
} satisfies CallTable;

declare module '~/core/ipc' {
  interface CallTables {
    board: typeof calls;
  }
}
