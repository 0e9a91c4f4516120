import type { Recording } from '~/core/session/events';
import type { TraceSession } from '~/core/session/schema';
import type { Trace, TraceData } from '~/core/session/trace';
import type { FrameLoop } from '~/core/session/trace/launch';
import { hashOf } from '~/engine/session-file/hash';
import { localDecoder, type AnalysisRequest, type Decoder, type DecoderOptions } from './analysis/decoder';
import { withFrameKernel } from './analysis/recording';
import { findCalls } from './analysis/timeline/search';
import { TraceSource } from './analysis/timeline/source';
import { Timeline } from './analysis/timeline/timeline';

export { revised as onOpen } from './analysis/revise';

/** A window records one trace at a time. */
let decoder: Decoder | null = null;

function begun(): Decoder {
  if (!decoder) throw new Error('The analysis of the trace was interrupted.');
  return decoder;
}

export const jobs = {
  /** Null lets go of the last trace's decoder. */
  resetDecoder: (options: DecoderOptions | null) => void (decoder = options && localDecoder(options, hashOf)),
  decode: (bytes: Uint8Array) => begun().push(bytes),
  unresolved: () => begun().unresolved(),
  analyse: (request: AnalysisRequest) => begun().analyse(request),
  markFrames: ({ recording, kernel, loop }: { recording: Recording; kernel: string | null; loop?: FrameLoop }) =>
    withFrameKernel(recording, kernel, loop),
  indexTimeline: ({ session, data }: { session: TraceSession; data: TraceData }) =>
    new Timeline(session.trace, data, session, []).index,
  findCalls: ({ trace, data, text }: { trace: Trace; data: TraceData; text: string }) =>
    findCalls(new TraceSource(trace, data), text),
};
