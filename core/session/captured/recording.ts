// Puts a capture into a recording or takes it out, together with its summary.
import type { Recording } from '../events';
import type { Session } from '../schema';
import type { Trace } from '../trace';
import type { Capture } from '.';
import type { CaptureSummary, NoCaptureCause } from './summary';

export function hasCapture({ trace }: Session): boolean {
  return trace?.capture?.state === 'captured';
}

function summaryOf({ frame, contents }: Capture): CaptureSummary {
  const steps = frame.steps.slice(frame.firstStep);
  const kernels = steps.flatMap((step) => (step.kind === 'launch' ? step.kernel : []));
  const memory = frame.objects.filter((object) => 'flags' in object);
  const omissions = new Map<string, number>();
  for (const { what } of frame.omissions) omissions.set(what, (omissions.get(what) ?? 0) + 1);
  return {
    state: 'captured',
    frame: frame.number,
    commands: steps.filter((step) => 'queue' in step && 'waitsFor' in step).length,
    launches: kernels.length,
    kernels: new Set(kernels).size,
    memoryObjects: memory.length,
    bytes: [...contents.values()].reduce((sum, { length }) => sum + length, 0),
    imported: memory.filter((object) => 'imported' in object && object.imported).length,
    binaries: frame.objects.filter((each) => each.kind === 'program' && each.origin === 'binary' && !each.source)
      .length,
    omissions: [...omissions].map(([what, count]) => ({ what, count })),
  };
}

function withSummary<Kind extends Session>(recording: Recording<Kind>, summary: CaptureSummary): Recording<Kind> {
  const { session, tables, trace } = recording;
  if (!session.trace) return recording;
  return { session: { ...session, trace: { ...session.trace, capture: summary } }, tables, ...(trace && { trace }) };
}

export function withCapture<Kind extends Session>(recording: Recording<Kind>, capture: Capture): Recording<Kind> {
  return { ...withSummary(recording, summaryOf(capture)), capture };
}

export function withoutCapture<Kind extends Session>(
  recording: Recording<Kind>,
  cause: NoCaptureCause,
  fault?: string,
): Recording<Kind> {
  return withSummary(recording, { state: 'none', cause, ...(fault && { fault }) });
}

/** Whether the trace's frames have been marked in another way since one was captured. */
export function isOfOtherFrames({ capture }: Trace): boolean {
  return capture?.state === 'captured' && capture.formerFrameNs !== undefined;
}

/** The traced time of a frame like the captured one, less any pacing. */
export function tracedFrameNs({ capture, frames }: Trace): number {
  return (capture?.state === 'captured' ? capture.formerFrameNs : undefined) ?? frames.busyNs;
}

/** What is to be said of a trace's capture once it has so many frames. */
export function afterMarking(trace: Trace, frameCount: number): Trace['capture'] {
  const { capture, frames } = trace;
  // Another marker for the same loop moves the edges, which may add or drop a frame at either end.
  if (capture?.state !== 'captured' || Math.abs(frames.count - frameCount) <= 2) return capture;
  return { ...capture, formerFrameNs: tracedFrameNs(trace) };
}
