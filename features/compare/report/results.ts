// The tables and lists of compared results.
import { withControlNames } from '~/core/diagnostics/controls';
import { groupsOf } from '~/core/groups';
import { list, type Block } from '~/core/report/blocks';
import { figureOf, intervalOf, type Cell, type Tone, type Words } from '~/core/report/cells';
import { picked, type Picker, type Reader } from '~/core/report/reader';
import { tableOf, type Column, type Field } from '~/core/report/table';
import { clipped } from '~/core/text';
import { formatNs } from '~/core/units/format';
import { formatSpeed } from '~/core/units/ratio';
import type { ComparedSession } from '../analysis/comparison-set';
import {
  changesFirst,
  distinct,
  isNews,
  type Compared,
  type Outcome,
  type Row,
  type SideBySide,
} from '../analysis/side-by-side';
import {
  VERDICTS,
  type ComparedResult,
  type Figure,
  type UnmatchedResult,
  type ChangeVerdict,
} from '../analysis/types';
import { formatInterval, isChange } from '../analysis/wording';

const MOST_CHANGES = 25;
const MOST_NAMES = 3;
const NAME_CHARACTERS = 40;
const COUNT_NOTE = 'Times are per frame; "in 2" is the number of launches or calls in a frame.';

type Standing = ChangeVerdict | 'failed';
const TONES: Partial<Record<Standing, Tone>> = {
  faster: 'ok',
  slower: 'problem',
  failed: 'problem',
  incomparable: 'warning',
};
/** Colour is never all that tells slower from faster. */
export const SIGNS: Partial<Record<Standing, string>> = { slower: '↑ ', faster: '↓ ' };

const FILTERS: Record<string, (outcome: Outcome) => boolean> = {
  'Every verdict': () => true,
  'real changes': isNews,
  ...Object.fromEntries(
    Object.entries(VERDICTS).map(([key, words]) => [words, ({ verdict }: Outcome) => verdict === key]),
  ),
};

/** The commonest verdict says the least, and so has no badge. */
export function verdictCell(verdict: Standing, before = '', after = ''): Words {
  const text = before + (verdict === 'failed' ? verdict : VERDICTS[verdict]) + after;
  return { text, tone: TONES[verdict] ?? 'soft', badge: verdict !== 'noisy' };
}

export function sessionColumn({ name, slot }: ComparedSession): Column {
  return { title: clipped(name, NAME_CHARACTERS), help: name, verbatim: true, colour: `session-${slot}`, marker: slot };
}

function figureText({ medianNs, countPerFrame }: Figure): string {
  return `${formatNs(medianNs)}${countPerFrame === undefined ? '' : ` in ${Number(countPerFrame.toPrecision(3))}`}`;
}

function timeField(session: ComparedSession): Field<Row> {
  const cell = ({ figures }: Row): Cell => {
    const figure = figures.get(session.slot);
    if (!figure) return figures.size > 0 ? null : '';
    const interval = intervalOf(figure.ciLowNs, figure.ciHighNs);
    return figureOf(figure.medianNs, 'ns', { text: figureText(figure), interval });
  };
  return { ...sessionColumn(session), cell };
}

/** `reasons` are listed under the table, and a verdict cites its own by number. */
function resultFields({ baseline, others }: SideBySide, { output }: Reader, reasons: string[] = []): Field<Row>[] {
  const fieldsOf = (session: Compared): [time: Field<Row>, verdict: Field<Row>, ...Field<Row>[]] => {
    const of =
      (cell: (outcome: Outcome) => Cell) =>
      ({ outcomes }: Row): Cell => {
        const outcome = outcomes.get(session.slot);
        return outcome ? cell(outcome) : null;
      };
    const verdict = of(({ verdict, failed, reason }) => {
      const number = reasons.indexOf(reason ?? '') + 1;
      const sign = output === 'window' ? SIGNS[verdict] : '';
      return {
        ...verdictCell(failed ? 'failed' : verdict, sign, number ? ` (${number})` : ''),
        help: reason ?? undefined,
      };
    });
    const ratio = of((outcome) =>
      outcome.ratio === null
        ? null
        : { text: formatSpeed(outcome.ratio), tone: isNews(outcome) ? 'strong' : undefined },
    );
    return [
      timeField(session),
      { title: 'verdict', text: true, cell: verdict },
      { title: 'change', cell: ratio },
      { title: 'interval', cell: of(formatInterval) },
    ];
  };
  const label = { title: 'result', text: true, cell: (row: Row) => row.label };
  if (others.length > 1) return [label, timeField(baseline), ...others.flatMap(fieldsOf)];
  const [time, verdict, ...rest] = fieldsOf(others[0]!);
  return [label, verdict, timeField(baseline), time, ...rest];
}

function countNotes(rows: readonly Row[]): string[] {
  const figures = rows.flatMap((row) => [...row.figures.values()]);
  return figures.some(({ countPerFrame }) => countPerFrame !== undefined) ? [COUNT_NOTE] : [];
}

/** A document's tables. The results that only one side has are left to `reasonBlocks`. */
export function changeBlocks(compared: SideBySide, reader: Reader, all: boolean): Block[] {
  const has = (row: Row, test: (outcome: Outcome) => boolean): boolean => [...row.outcomes.values()].some(test);
  const rows = [...compared.results, ...compared.pools].filter((row) => has(row, ({ isUnmatched }) => !isUnmatched));
  const changes = changesFirst(rows.filter((row) => has(row, isChange)));
  const tableBlock = (caption: string, shown: Row[], more = 0): Block[] => {
    const isText = reader.output === 'text';
    const notes = [...countNotes(shown), ...(more > 0 && isText ? [`and ${more} more; --all lists them.`] : [])];
    const options = { caption, notes, more: isText ? 0 : more };
    return shown.length > 0 ? [tableOf(shown, resultFields(compared, reader), options)] : [];
  };
  const shown = all ? changes : changes.slice(0, MOST_CHANGES);
  return [
    ...tableBlock('Changes, the largest first:', shown, changes.length - shown.length),
    ...tableBlock('No clear change:', all ? rows.filter((row) => !has(row, isChange)) : []),
  ];
}

/** A document's lists. Each names the results that share a reason, and gives the reason once. */
export function reasonBlocks({ name, comparison }: Compared, isNamed: boolean, all: boolean): Block[] {
  const unmatched = (side: UnmatchedResult['side'], failed: boolean): UnmatchedResult[] =>
    comparison.unmatched.filter((result) => result.side === side && result.failed === failed);
  const explained = (verdict: ChangeVerdict): ComparedResult[] =>
    comparison.cells.filter((result) => result.verdict === verdict && result.reason);
  const lists: Record<string, (ComparedResult | UnmatchedResult)[]> = {
    'Now failing': unmatched('before', true),
    'No longer failing': unmatched('after', true),
    Undecided: explained('noisy').filter(({ ratioLow }) => all || ratioLow !== null),
    'Not comparable': explained('incomparable'),
    'Only before': unmatched('before', false),
    'Only after': unmatched('after', false),
  };
  return Object.entries(lists).flatMap(([title, results]) => {
    const items = groupsOf(results, ({ reason }) => reason).map((group) => {
      const names = group
        .slice(0, all ? undefined : MOST_NAMES)
        .map((result) => ('figure' in result ? `${result.label} (${figureText(result.figure)})` : result.label));
      const more = group.length > names.length ? `; and ${group.length - names.length} more` : '';
      return `${names.join('; ')}${more}. ${group[0].reason ?? ''}`.trimEnd();
    });
    return list(items, { caption: `${title}${isNamed ? `, for ${name}` : ''}:` });
  });
}

function verdictPicker(reader: Reader): Picker {
  const options = Object.keys(FILTERS).map((words): [string, string] => [words, words]);
  return picked(reader, { name: 'compare-verdict', label: 'Verdict', options, value: options[0]![0] });
}

/** The rows that have the picked verdict and every word of the search. A pool is there only if it changed. */
export function matchingRows({ results, pools }: SideBySide, reader: Reader, search: string): Row[] {
  const words = search.toLowerCase().split(/\s+/);
  const passes = FILTERS[verdictPicker(reader).value]!;
  return changesFirst([...pools.filter(({ outcomes }) => [...outcomes.values()].some(isChange)), ...results]).filter(
    ({ label, outcomes }) =>
      words.every((word) => label.toLowerCase().includes(word)) && [...outcomes.values()].some(passes),
  );
}

/** The window's one table, which the user filters. */
export function filteredBlocks(compared: SideBySide, reader: Reader, rows: readonly Row[]): Block[] {
  const outcomes = rows.flatMap((row) => [...row.outcomes.values()]);
  const reasons = distinct(outcomes, ({ reason }) => reason ?? '').filter(Boolean);
  const panel = { title: 'Results', pickers: [verdictPicker(reader)] };
  if (rows.length === 0) return [{ kind: 'text', lines: ['No result matches.'], ...panel }];
  const hint =
    'Real changes come first, with those that several results show together. A change is from the baseline, and its ' +
    'interval allows for drift between runs and for the number of results.';
  const groupOf = (row: Row): number => Number([...row.outcomes.values()].some(isNews));
  const fields = resultFields(compared, reader, reasons);
  return [
    tableOf(rows, fields, { ...panel, label: 'Compared results', groupOf, notes: countNotes(rows), hint }),
    ...list(
      reasons.map((reason, at) => `(${at + 1}) ${withControlNames(reason)}`),
      { title: panel.title },
    ),
  ];
}
