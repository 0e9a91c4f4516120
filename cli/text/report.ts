import { armOf } from '../../core/analysis/governors';
import { resultsOf } from '../../core/analysis/select';
import { skipNotes } from '../../core/analysis/skipped';
import { deviceTypeLabel } from '../../core/device';
import type { Session } from '../../core/session/schema';
import { formatNs } from '../../core/units/format';
import { boardBlocks } from './board';
import { comparisonBlocks } from './comparison';
import { legend } from './figures';
import { paragraph } from './layout';
import { SECTIONS } from './sections';

const ENDINGS: Record<Session['status'], string> = {
  running: 'still running',
  complete: 'complete',
  stopped: 'stopped early',
  failed: 'cut short by a failure',
};

function heading(title: string): string {
  return `${title}\n${'-'.repeat(title.length)}`;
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
}: Session): string {
  const when = `${startedAt.slice(0, 16).replace('T', ' ')} UTC`;
  const cores = host.cpus ? `, pinned to CPU ${host.cpus.join(',')}` : '';
  const lines = [
    ['Device', device ? `${device.name} (${deviceTypeLabel(device)})` : 'none was used'],
    ...(device ? [['Driver', `${device.platform} ${device.driver}`]] : []),
    ['Machine', `${board.model ?? host.name}, ${host.arch}${cores}`],
    ['Run', `${when}, ${settings.quick ? 'quick' : 'full'}, ${formatNs(durationNs)}, ${ENDINGS[status]}`],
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

/** A session for a terminal. */
export function textReport(session: Session): string {
  const present = armOf(session, 'present');
  const comparison = comparisonBlocks(session);
  const sections = SECTIONS.filter(({ experiment }) => resultsOf(present, { experiment }).length > 0);
  const skips = skipNotes(session.skipped).map(({ cells, kind, reason }) =>
    paragraph(`  ${kind === 'failed' ? 'FAILED ' : ''}${cells}: ${reason}`, '    '),
  );
  const signs = legend(session.results);
  return [
    header(session),
    ...(session.results.length === 0 ? ['Nothing was measured.'] : []),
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
