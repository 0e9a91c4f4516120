import type { Trace, TraceData } from '~/core/session/trace';
import { groupCalls } from './analysis/call-groups';

export const jobs = {
  groupCalls: ({ trace, data }: { trace: Trace; data: TraceData }) => groupCalls(trace, data),
};
