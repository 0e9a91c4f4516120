import type { Trace } from '~/core/session/trace';
import type { TraceHeader, RecordedTrace } from '~/core/session/trace/header';
import type { Resolved, TracedModule } from '~/core/session/trace/sites';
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

export type Decoded = ReturnType<typeof analysed> & { overflowed: boolean };

/** Turns a trace's records into its analysis, on this thread or another. */
export interface Decoder {
  /** A promise asks for no more records until it has settled. */
  push(bytes: Uint8Array): Promise<unknown> | void;
  /** Gives the addresses in the trace's stacks, once the last record is in. */
  unresolved(): TracedModule[] | Promise<TracedModule[]>;
  analyse(request: AnalysisRequest): Decoded | Promise<Decoded>;
}

export function localDecoder({ originNs, ...options }: DecoderOptions): Decoder {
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
      return { ...analysed(launch, recorded), overflowed: builder.overflowed };
    },
  };
}
