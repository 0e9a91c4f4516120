import type { Trace } from '~/core/session/trace';
import type { TraceHeader, RecordedTrace } from '~/core/session/trace/header';
import type { Resolved, TracedModule } from '~/core/session/trace/sites';
import { captureOf, type Captured } from '~/features/replay/analysis/build';
import type { Hash } from '~/features/replay/analysis/build/store';
import { analysed } from './recording';
import { TraceBuilder, type BuilderOptions } from './records/builder';
import { unresolvedModules, withPlaces } from './sites/places';

export interface DecoderOptions extends BuilderOptions {
  originNs: bigint;
}

export interface AnalysisRequest extends Pick<Trace, 'settings' | 'exit'> {
  /** This is given once the last record is in. `isCut` says that the engine did not get to the trace's end. */
  end?: { untraced: TraceHeader['untraced']; resolved?: Resolved | null; isCut: boolean };
}

export interface Decoded extends ReturnType<typeof analysed> {
  overflowed: boolean;
  /** The last analysis of a trace that was to capture has the frame, or why there is none. */
  captured?: Captured;
}

/** Turns a trace's records into its analysis, on this thread or another. */
export interface Decoder {
  /** A promise asks for no more records until it has settled. */
  push(bytes: Uint8Array): Promise<unknown> | void;
  /** Gives the addresses in the trace's stacks, once the last record is in. */
  unresolved(): TracedModule[] | Promise<TracedModule[]>;
  analyse(request: AnalysisRequest): Decoded | Promise<Decoded>;
}

export function localDecoder({ originNs, ...options }: DecoderOptions, hash: Hash): Decoder {
  const builder = new TraceBuilder(originNs, options);
  let whole: RecordedTrace | undefined;
  const finished = (): RecordedTrace => (whole ??= builder.finish());
  return {
    push: (bytes) => builder.push(bytes),
    unresolved: () => unresolvedModules(finished().tables),
    analyse({ end, ...launch }) {
      const recorded = end ? finished() : builder.snapshot();
      if (end) {
        const { header } = recorded;
        header.untraced = end.untraced;
        if (end.resolved) recorded.tables = withPlaces(recorded.tables, end.resolved);
        const diedInWindow = header.window !== null && Boolean(launch.exit?.signal);
        if (end.isCut || end.untraced.length > 0 || diedInWindow) header.complete = false;
      }
      const decoded = { ...analysed(launch, recorded), overflowed: builder.overflowed };
      if (!end || !launch.settings.capture) return decoded;
      return { ...decoded, captured: captureOf(recorded, decoded.trace, () => builder.captured(), hash) };
    },
  };
}
