// A paced loop is judged by its busy time, which is the frame less its pacing.
import type { PartTimes, TraceSummary } from '~/core/session/trace/summary';

type Frames = TraceSummary['frames'];

/** The parts of the busy time. They are the frame's own unless it is paced. */
export function busyParts({ partsNs, pacingNs }: Pick<Frames, 'partsNs' | 'pacingNs'>): PartTimes {
  return { ...partsNs, host: Math.max(0, partsNs.host - pacingNs) };
}

/** How the host's part of the busy time divides, or null if the trace cannot tell. */
export function busyHost({ hostNs, pacingNs }: Pick<Frames, 'hostNs' | 'pacingNs'>): Frames['hostNs'] {
  return hostNs && { ...hostNs, sleeping: Math.max(0, hostNs.sleeping - pacingNs) };
}
