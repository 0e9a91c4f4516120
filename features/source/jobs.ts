import type { Recording } from '~/core/session/events';
import type { Trace, TraceData } from '~/core/session/trace';
import { loadCapture } from '~/engine/session-file/capture';
import { groupCalls } from './analysis/call-groups';
import { cachedSources } from './analysis/kernel-text';

export const jobs = {
  groupCalls: ({ trace, data }: { trace: Trace; data: TraceData }) => groupCalls(trace, data),
  cachedSources: async (recording: Recording) => cachedSources(await loadCapture(recording)),
};
