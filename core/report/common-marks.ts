// A mark on nearly every row tells no row from another, so it is said once for the table.
import { MARKS, type Mark } from '../session/schema';
import { listed } from '../text';
import type { Cell } from './cells';
import type { Output } from './reader';
import type { Table } from './table';

const FEWEST_ROWS = 3;

/** The marks that an output would show in a cell. Only documents mark a figure, and only as noisy. */
function shownMarks(cell: Cell | undefined, output: Output): Mark[] {
  if (!cell || typeof cell === 'string') return [];
  const marks = cell.marks ?? [];
  if (output === 'window') return 'value' in cell ? [] : marks;
  return marks.filter((mark) => (mark === 'noisy') === 'value' in cell);
}

function without(cell: Cell, marks: readonly Mark[]): Cell {
  if (!cell || typeof cell === 'string' || !cell.marks) return cell;
  return { ...cell, marks: cell.marks.filter((mark) => !marks.includes(mark)) };
}

function isBlank(cell: Cell | undefined): boolean {
  return !cell || (typeof cell !== 'string' && !('value' in cell) && !cell.text && !cell.marks?.length);
}

/** Moves the marks that most of a column's rows have into `common`. A column that had nothing else goes. */
export function withCommonMarks(table: Table, output: Output): Table {
  const { columns, rows } = table;
  if (rows.length < FEWEST_ROWS) return table;
  const found = columns.flatMap(({ title }, column) =>
    (Object.keys(MARKS) as Mark[]).flatMap((mark) => {
      const count = rows.filter(({ cells }) => shownMarks(cells[column], output).includes(mark)).length;
      return count > rows.length / 2 ? { mark, column, title, isAll: count === rows.length } : [];
    }),
  );
  if (found.length === 0) return table;
  const takenFrom = columns.map((_, at) => found.filter(({ column }) => column === at).map(({ mark }) => mark));
  const cleared = rows.map(({ cells }) => cells.map((cell, at) => without(cell, takenFrom[at] ?? [])));
  const stays = takenFrom.map((marks, at) => marks.length === 0 || cleared.some((cells) => !isBlank(cells[at])));
  const common = [...new Set(found.map(({ mark }) => mark))].map((mark) => {
    const own = found.filter((each) => each.mark === mark);
    const where = own.every(({ isAll }) => isAll) ? 'every row' : 'most rows';
    const titles = listed([...new Set(own.map(({ title }) => title))]);
    const sentence = mark === 'noisy' ? `Noisy in ${where}: ${titles}.` : `In ${where} ${MARKS[mark]}.`;
    return { mark, where, sentence };
  });
  return {
    ...table,
    columns: columns.filter((_, at) => stays[at]),
    rows: rows.map((row, at) => ({ ...row, cells: cleared[at]!.filter((_, column) => stays[column]) })),
    common,
  };
}
