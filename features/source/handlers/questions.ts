// Answers what the Source view asks of the tables of the trace on show.
import { NONE } from '~/core/session/trace/tables';
import type { WindowContext } from '~/electron/context';
import type { GroupedCalls } from '../analysis/call-groups';
import { definitionLines } from '../analysis/definition';
import { kernelText, type KernelText } from '../analysis/kernel-text';
import type { jobs } from '../jobs';
import { capturedSources } from './captured-sources';
import { oncePerTrace } from './once-per-trace';

interface Questions {
  groupedCalls(): Promise<GroupedCalls | null>;
  kernelSource(object: number): Promise<{ kernel: number | null; source: KernelText } | null>;
}

export function traceQuestions({ tabs, analysis }: WindowContext): Questions {
  const grouped = oncePerTrace<GroupedCalls>();

  async function groupedCalls(): Promise<GroupedCalls | null> {
    const { recording } = tabs.shown;
    const [trace, data] = [recording?.session.trace, recording?.trace];
    if (!trace || !data) return null;
    return grouped(data, () => analysis.jobs<typeof jobs>(recording)('groupCalls', { trace, data }));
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
      if ('text' in source) return { kernel, source };
      const texts = await capturedSources(analysis, recording);
      const [, text] = [...texts].find(([call]) => found.kernelOfObject[tables.calls.object[call]!] === kernel) ?? [];
      if (text === undefined) return { kernel, source };
      const lines = definitionLines(text, launched.name, launched.buildOptions);
      return { kernel, source: { text, lines, isFromCache: true } };
    },
  };
}
