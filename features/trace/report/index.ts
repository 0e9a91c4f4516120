// Where a traced program's time went, for every output and for the window.
import type { FeatureReport } from '~/core/report/feature';
import { answer, only, type Block } from '~/core/report/blocks';
import { DOCUMENTS, WINDOW, type Reader } from '~/core/report/reader';
import type { TraceSession } from '~/core/session/schema';
import { traceAnswer } from '../analysis/answer';
import { memoryBlocks } from './charts';
import { factsBlock } from './facts';
import { frameSplit } from './frames';
import { lineBlocks } from './lines';
import { noteBlocks } from './notes';
import { traceSummary } from './summary';
import { traceTables } from './tables';

export function traceBlocks(session: TraceSession, reader: Reader): Block[] {
  const { trace } = session;
  const opening = answer(traceAnswer(trace));
  const facts = factsBlock(session, reader.output);
  // The window has its facts last, beside the program's output.
  const closing = [...noteBlocks(trace, reader.output), ...only(WINDOW, [{ kind: 'slot', name: 'output' }, facts])];
  if (trace.calls.length === 0) return [...opening, ...closing];
  return [
    ...opening,
    ...frameSplit(session, reader),
    ...only(DOCUMENTS, [facts]),
    ...lineBlocks(trace, reader, reader.room?.rows),
    { kind: 'slot', name: 'frameTimes' },
    ...memoryBlocks(trace),
    ...traceTables(trace, reader),
    ...closing,
  ];
}

export const report: FeatureReport = {
  section: (session, reader) =>
    session.trace ? { title: 'Where the time goes', blocks: traceBlocks(session, reader) } : null,
  summary: traceSummary,
};
