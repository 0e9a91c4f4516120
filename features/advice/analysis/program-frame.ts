// The time that savings are shares of: a frame, less its pacing and the tracer's own work, which no fix removes.
import { sum } from 'simple-statistics';
import { busyParts } from '~/features/trace/analysis/host/busy';
import type { Trace } from '~/core/session/trace';

/** The tracer's work is left in the frame while it is under this share of it. */
const LEAST_TOLD = 0.03;
/** In a shorter trace, the tracer's cost is mostly that of its start. */
const FEWEST_FRAMES = 100;

/** Gives what the tracer measured of its own work in a frame. It does that between the calls, so it is in the `host` part. */
export function tracerNs({ overhead, calls, threads, frames }: Trace): number {
  const callsOfThread = sum(calls.map(({ countPerFrame }) => countPerFrame)) / Math.max(threads.length, 1);
  const ns = Math.round(Math.min(overhead.perCallNs * callsOfThread, busyParts(frames).host));
  return frames.count >= FEWEST_FRAMES && ns >= LEAST_TOLD * frames.busyNs && ns < frames.busyNs / 2 ? ns : 0;
}

export function programFrameNs(trace: Trace): number {
  return trace.frames.busyNs - tracerNs(trace);
}

/** What a sentence calls that time. */
export function frameWord({ frames }: Trace): string {
  return frames.paced ? 'busy time' : 'frame';
}
