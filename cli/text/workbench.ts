// A sweep of the user's kernel, for a terminal.
import { resultsOf } from '../../core/analysis/select';
import { formatSpeedUp, outvotedNote, ranked, unwrittenNotes, workbenchAnswer } from '../../core/kernel/answer';
import type { Configuration, Workbench } from '../../core/kernel/workbench';
import type { Session } from '../../core/session/schema';
import { counted } from '../../core/text';
import { figure, interval, marked, MISSING } from './figures';
import { paragraph, table } from './layout';

const RANKED_ROWS = 10;
const MAP_COLUMNS = 14;
const MAP_ROWS = 16;
const FAULTS_SHOWN = 6;
const SIGNS: Partial<Record<Configuration['fate'], string>> = { untried: '.', failed: 'x', 'wrong-output': '!' };

/** The finalists first, since only their figures come from the same rounds. */
function ranking(session: Session, workbench: Workbench): string | null {
  const all = ranked(workbench);
  const finalists = all.filter(({ fate }) => fate === 'finalist');
  const shown = [...finalists, ...all.filter(({ fate }) => fate !== 'finalist')].slice(0, RANKED_ROWS);
  const baseline = all.find(({ variant }) => variant === workbench.best?.baseline);
  const rows = shown.map(({ variant, fate, medianNs }) => {
    const [result] = resultsOf(session, { experiment: 'kernel', variant });
    const speedUp =
      baseline && fate === 'finalist' && medianNs > 0 ? formatSpeedUp(baseline.medianNs / medianNs) : MISSING;
    return [marked(variant, result), fate, figure(result), interval(result), speedUp];
  });
  if (rows.length === 0) return null;
  const more = all.length > shown.length ? `\n  and ${all.length - shown.length} more` : '';
  return table(['configuration', 'fate', 'time', '95% interval', 'speed-up'], rows, 2) + more;
}

/** For the leader's -D values and third side. Where there are too many sides, those with the fastest cells are shown. */
function heatMap(workbench: Workbench): string | null {
  const sized = ranked(workbench).filter(({ local }) => local);
  const leader = sized.find(({ variant }) => variant === workbench.best?.variant) ?? sized[0];
  if (!leader?.local || sized.length <= RANKED_ROWS) return null;
  const restOf = ({ local, variant }: Configuration): string =>
    [local?.[2] && `third side ${local[2]}`, ...variant.split(' ').slice(1)].filter(Boolean).join(', ');
  const inPlane = (each: Configuration): boolean => each.local !== null && restOf(each) === restOf(leader);
  const plane = [leader, ...sized, ...workbench.configurations].filter(inPlane);
  const sides = (at: number, most: number): number[] =>
    [...new Set(plane.map(({ local }) => local?.[at] ?? 1))].slice(0, most).sort((a, b) => a - b);
  const columns = sides(0, MAP_COLUMNS);
  const cell = (x: number, y: number): string => {
    const found = plane.find(({ local }) => local?.[0] === x && (local[1] ?? 1) === y);
    if (!found) return '';
    const ratio = (found.medianNs ?? 0) / Math.max(leader.medianNs, 1);
    return SIGNS[found.fate] ?? (found.variant === leader.variant ? '[1]' : ratio.toFixed(ratio < 10 ? 1 : 0));
  };
  const rows = sides(1, MAP_ROWS).map((y) => [String(y), ...columns.map((x) => cell(x, y))]);
  const title = `Time as a multiple of [1], by local size${restOf(leader) && ` (${restOf(leader)})`}. `;
  return `${paragraph(`${title}Signs: . untried, ! wrong output, x failed.`)}\n${table(['y \\ x', ...columns.map(String)], rows, 0)}`;
}

function faults({ configurations }: Workbench, fate: Configuration['fate'], title: string): string | null {
  const found = configurations.filter((each) => each.fate === fate);
  const byReason = new Map<string | null, string[]>();
  for (const { reason, variant } of found) byReason.set(reason, [...(byReason.get(reason) ?? []), variant]);
  const lines = [...byReason].slice(0, FAULTS_SHOWN).map(([reason, variants]) => {
    const others = variants.length > 3 ? ` and ${variants.length - 3} more` : '';
    return paragraph(`  ${variants.slice(0, 3).join(', ')}${others}: ${reason}`, '    ');
  });
  const more = byReason.size > FAULTS_SHOWN ? ['  and more, which the JSON report lists'] : [];
  return found.length > 0
    ? [`${title} (${counted(found.length, 'configuration')}):`, ...lines, ...more].join('\n')
    : null;
}

/** Empty without a sweep. It lists the sweep's failures itself. */
export function workbenchBlocks(session: Session): string[] {
  const { workbench } = session;
  if (!workbench) return [];
  const { args, global, notes } = workbench;
  const given = table(
    ['argument', 'type', 'given'],
    args.map(({ name, type, value }) => [name, type, value]),
    3,
  );
  return [
    ...[workbenchAnswer(session), outvotedNote(workbench), ...unwrittenNotes(workbench), ...notes].map(
      (text) => text && paragraph(text),
    ),
    `Global size ${global.join('x')}${args.length > 0 ? `\n${given}` : ''}`,
    ranking(session, workbench),
    heatMap(workbench),
    faults(workbench, 'wrong-output', workbench.outvoted ? 'Other output than the first' : 'Wrong output'),
    faults(workbench, 'failed', 'Failed'),
  ].filter((block) => block !== null);
}
