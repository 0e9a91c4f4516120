import { advise } from '../../core/advice/advise';
import { unsaidWarnings } from '../../core/advice/rules/session/restated';
import { armOf } from '../../core/analysis/governors';
import { resultsOf } from '../../core/analysis/select';
import { skipNotes } from '../../core/analysis/skipped';
import { deviceTypeLabel } from '../../core/device';
import type { Session } from '../../core/session/schema';
import type { Trace } from '../../core/trace/trace';
import { commandText, exitText } from '../../core/trace/wording';
import { formatNs } from '../../core/units/format';
import { adviceBlocks } from './advice';
import { boardBlocks } from './board';
import { comparisonBlocks } from './comparison';
import { legend } from './figures';
import { paragraph } from './layout';
import { SECTIONS } from './sections';
import { traceBlocks } from './trace';
import { workbenchBlocks } from './workbench';

/** The most rows of a trace's table, directly after the program and in a report. */
const TRACE_ROWS = { summary: 5, report: 30 };

const ENDINGS: Record<Session['status'], string> = {
  running: 'still running',
  complete: 'complete',
  stopped: 'stopped early',
  failed: 'cut short by a failure',
};

function heading(title: string): string {
  return `${title}\n${'-'.repeat(title.length)}`;
}

function programLine({ settings, exit }: Trace): string {
  const text = commandText(settings.command);
  return `${text.length > 300 ? `${text.slice(0, 300)}…` : text} ${exitText(exit)}`;
}

function header({
  device,
  host,
  board,
  settings,
  startedAt,
  durationNs,
  status,
  notes,
  warnings,
  governors,
  trace,
}: Session): string {
  const when = `${startedAt.slice(0, 16).replace('T', ' ')} UTC`;
  const cores = host.cpus ? `, pinned to CPU ${host.cpus.join(',')}` : '';
  const lines = [
    ...(trace ? [['Program', programLine(trace)]] : []),
    ['Device', device ? `${device.name} (${deviceTypeLabel(device)})` : 'none was used'],
    ...(device ? [['Driver', `${device.platform} ${device.driver}`]] : []),
    ['Machine', `${board.model ?? host.name}, ${host.arch}${cores}`],
    trace
      ? [
          'Trace',
          `${when}, ${formatNs(durationNs)}, ${status !== 'complete' || trace.complete ? ENDINGS[status] : 'incomplete'}`,
        ]
      : ['Run', `${when}, ${settings.quick ? 'quick' : 'full'}, ${formatNs(durationNs)}, ${ENDINGS[status]}`],
    ...(settings.governor === 'compare'
      ? [['Compare', 'The tables are for the present governors. Every other round held:']]
      : []),
    ...governors
      .filter(({ applied }) => applied)
      .map(({ label, detail }, at) => [at === 0 ? 'Held' : '', `${label}: ${detail}`]),
    ...(notes ? [['Notes', notes]] : []),
    ...warnings.map(({ message }) => ['Warning', message]),
  ];
  return lines.map(([label = '', text]) => paragraph(`${label.padEnd(9)}${text}`, ' '.repeat(9))).join('\n');
}

/** The header and the findings. `warnings` are those to print unless a finding says the same. */
function lead(session: Session, warnings = session.warnings): [header: string, ...findings: string[]] {
  const advice = advise(session);
  const blocks = adviceBlocks(advice, session);
  const unsaid = unsaidWarnings({ ...session, warnings }, advice.findings);
  return [header({ ...session, warnings: unsaid }), ...(blocks.length > 0 ? [heading('Findings'), ...blocks] : [])];
}

function traceText(opening: readonly string[], { trace, settings }: Session, rows: number): string[] {
  const blocks = trace ? traceBlocks(trace, settings.budgetNs, rows) : [];
  return [...opening, opening.length > 1 ? heading('Where the time goes') : '', ...blocks].filter(Boolean);
}

/** What `trace` prints when the program has ended. The warnings have been printed by then. */
export function traceSummary(session: Session): string {
  // What is merely alive at the end does no harm, and most programs leave some.
  const trace = session.trace && {
    ...session.trace,
    leaks: session.trace.leaks.filter(({ type }) => type === 'growing'),
  };
  return traceText(lead(session, []), { ...session, trace }, TRACE_ROWS.summary).join('\n\n');
}

/** A session for a terminal. */
export function textReport(session: Session): string {
  if (session.trace) {
    const board = [heading('Board, as the program started'), ...boardBlocks(session.board)];
    return [...traceText(lead(session), session, TRACE_ROWS.report), ...board].filter(Boolean).join('\n\n');
  }
  const present = armOf(session, 'present');
  const comparison = comparisonBlocks(session);
  const sections = SECTIONS.filter(({ experiment }) => resultsOf(present, { experiment }).length > 0);
  const skips = skipNotes(session.skipped.filter(({ experiment }) => experiment !== 'kernel')).map(
    ({ cells, kind, reason }) => paragraph(`  ${kind === 'failed' ? 'FAILED ' : ''}${cells}: ${reason}`, '    '),
  );
  const signs = legend(session.results);
  return [
    ...lead(session),
    ...(session.results.length === 0 ? ['Nothing was measured.'] : []),
    ...(session.workbench ? [heading('Your kernel'), ...workbenchBlocks(session)] : []),
    ...sections.flatMap(({ title, blocks }) => [heading(title), ...blocks(present)]),
    ...(comparison.length > 0 ? [heading('Present governors against performance'), ...comparison] : []),
    heading('Board, as the run began'),
    ...boardBlocks(session.board),
    ...(skips.length > 0 ? [heading('Skipped'), skips.join('\n')] : []),
    ...(signs.length > 0 ? [heading('Marks'), signs.join('\n')] : []),
  ]
    .filter(Boolean)
    .join('\n\n');
}
