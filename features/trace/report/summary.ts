// A trace on one screen: its frame and the split, its top kernels, and what a reader must know to judge those.
import { prose, type Block } from '~/core/report/blocks';
import { figureOf } from '~/core/report/cells';
import type { SummaryParts, SummaryRoom } from '~/core/report/feature';
import { tableOf } from '~/core/report/table';
import type { Session } from '~/core/session/schema';
import type { Trace } from '~/core/session/trace';
import { clipped } from '~/core/text';
import { traceAnswer } from '../analysis/answer';
import { budgetText, hostText, paceText } from '../analysis/host/wording';
import { captureSummary } from './capture';
import { splitOf } from './frames';
import { whereField } from './lines';
import { traceAlerts } from './notes';

/** Beside the alerts, these notes say that the split is not what it seems. The rest wait for the report. */
const CAVEATS = ['two-readings', 'no-device-times', 'threads', 'disturbed'];

const NAME_CHARACTERS = 32;

function splitTable(trace: Trace): Block {
  const { title, parts } = splitOf(trace);
  return tableOf(
    parts,
    [
      { title: 'Part', text: true, cell: ({ name }) => name },
      { title, cell: ({ value, estimated }) => figureOf(value, 'ns', { estimated }) },
      { title: 'Share', cell: ({ share }) => figureOf(share, 'share') },
    ],
    { shares: parts.map(({ share }) => share), notes: [hostText(trace.frames) ?? []].flat() },
  );
}

function topKernels(trace: Trace, rows: number): Block[] {
  const { kernels, omitted, frames } = trace;
  const hasLoop = frames.loop !== 'none';
  const shown = kernels.filter(({ launchesPerFrame }) => !hasLoop || launchesPerFrame > 0).slice(0, rows);
  const table = tableOf<Trace['kernels'][number]>(
    shown,
    [
      {
        title: 'Kernel',
        text: true,
        cell: ({ label, spills }) => `${clipped(label, NAME_CHARACTERS)}${spills ? ' (spills)' : ''}`,
      },
      {
        title: hasLoop ? 'Launches/frame' : 'Launches',
        cell: (row) => figureOf(hasLoop ? row.launchesPerFrame : row.launches, 'count'),
      },
      {
        title: hasLoop ? 'Time/frame' : 'Time',
        cell: (row) => figureOf(hasLoop ? row.perFrameNs : row.deviceNs, 'ns', { estimated: row.estimated }),
      },
      ...whereField(trace, 'Launched at'),
    ],
    { more: kernels.length - shown.length + omitted.kernels },
  );
  return shown.length > 0 ? [table] : [];
}

export function traceSummary({ trace, settings }: Session, { rows, file }: SummaryRoom): SummaryParts {
  if (!trace) return {};
  const sentences = [
    traceAnswer(trace),
    paceText(trace.frames, settings.budgetNs),
    budgetText(trace.frames, settings.budgetNs),
  ];
  const notes = trace.notes.filter(({ kind }) => CAVEATS.includes(kind));
  const capture = captureSummary(trace.capture, file);
  return {
    answers: [...prose(sentences.filter(Boolean).join(' ')), ...(trace.calls.length > 0 ? [splitTable(trace)] : [])],
    details: topKernels(trace, rows),
    caveats: [...[...traceAlerts(trace, false, false), ...notes].map(({ text }) => text), ...capture.caveats],
    next: capture.next,
  };
}
