import type { Trace } from '~/core/session/trace';
import type { Capture, CapturedTrace } from '~/core/session/trace/capture';
import type { Resolved, TracedModule } from '~/core/session/trace/sites';
import { analysed } from './recording';
import { TraceBuilder, type BuilderOptions } from './records/builder';
import { unresolvedModules, withPlaces } from './sites/places';

export interface DecoderOptions extends BuilderOptions {
  originNs: bigint;
}

export interface AnalysisRequest extends Pick<Trace, 'settings' | 'exit'> {
  /** This is given once the last record is in. `isCut` says that the engine did not get to the trace's end. */
  end?: { untraced: Capture['untraced']; resolved?: Resolved | null; isCut: boolean };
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
  let whole: CapturedTrace | undefined;
  const finished = (): CapturedTrace => (whole ??= builder.finish());
  return {
    push: (bytes) => builder.push(bytes),
    unresolved: () => unresolvedModules(finished().tables),
    analyse({ end, ...launch }) {
      const captured = end ? finished() : builder.snapshot();
      if (end) {
        const { capture } = captured;
        capture.untraced = end.untraced;
        if (end.resolved) captured.tables = withPlaces(captured.tables, end.resolved);
        const diedInWindow = capture.window !== null && Boolean(launch.exit?.signal);
        if (end.isCut || end.untraced.length > 0 || diedInWindow) capture.complete = false;
      }
      return { ...analysed(launch, captured), overflowed: builder.overflowed };
    },
  };
}
