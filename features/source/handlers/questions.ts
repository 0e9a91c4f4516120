// Answers what the Source view asks of the tables of the trace on show.
import { hasCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import type { TraceData } from '~/core/session/trace';
import { NONE } from '~/core/session/trace/tables';
import type { WindowContext } from '~/electron/context';
import type { GroupedCalls } from '../analysis/call-groups';
import { definitionLines } from '../analysis/definition';
import { cachedSources, kernelText, type KernelText } from '../analysis/kernel-text';
import type { jobs } from '../jobs';

interface Questions {
  groupedCalls(): Promise<GroupedCalls | null>;
  kernelSource(object: number): Promise<{ kernel: number | null; source: KernelText } | null>;
}

/** What is known of a trace goes when its tables do. A failure is not kept. */
function oncePerTrace<Value>(): (data: TraceData, work: () => Promise<Value>) => Promise<Value> {
  const known = new WeakMap<TraceData, Promise<Value>>();
  return (data, work) => {
    const value = known.get(data) ?? work();
    known.set(data, value);
    value.catch(() => known.delete(data));
    return value;
  };
}

export function traceQuestions({ tabs, analysis }: WindowContext): Questions {
  const [grouped, cached] = [oncePerTrace<GroupedCalls>(), oncePerTrace<Map<number, string>>()];

  async function groupedCalls(): Promise<GroupedCalls | null> {
    const { recording } = tabs.shown;
    const [trace, data] = [recording?.session.trace, recording?.trace];
    if (!trace || !data) return null;
    return grouped(data, () => analysis.jobs<typeof jobs>(recording)('groupCalls', { trace, data }));
  }

  /** A capture that is in memory is not copied to another thread. */
  async function sourcesIn({ session, tables, capture, captureFile }: Recording): Promise<Map<number, string>> {
    if (capture) return cachedSources(capture);
    return analysis.jobs<typeof jobs>()('cachedSources', { session, tables, captureFile });
  }

  return {
    groupedCalls,
    async kernelSource(object) {
      const { recording } = tabs.shown;
      const found = await groupedCalls();
      const [header, tables] = [recording?.session.trace, recording?.trace];
      if (!found || !header || !tables || !recording) return null;
      const kernel = found.kernelOfObject[object] ?? NONE;
      const launched = found.kernels[kernel];
      if (!launched) return { kernel: null, source: { reason: 'This kernel was never launched.' } };
      const source = kernelText({ header, tables }, launched);
      if ('text' in source || !hasCapture(recording.session)) return { kernel, source };
      const texts = await cached(tables, () => sourcesIn(recording)).catch(() => []);
      const [, text] = [...texts].find(([call]) => found.kernelOfObject[tables.calls.object[call]!] === kernel) ?? [];
      if (text === undefined) return { kernel, source };
      const lines = definitionLines(text, launched.name, launched.buildOptions);
      return { kernel, source: { text, lines, isFromCache: true } };
    },
  };
}
