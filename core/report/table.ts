import type { Mark } from '../session/schema';
import { cellText, type Cell } from './cells';
import type { Output, Picker } from './reader';

/** A block with a title is a panel in the window. */
export interface Titled {
  /** The window heads the panel with this, and HTML a chart. */
  title?: string;
  /** Notes say how to read the block. Documents put them under it, and the window in a tooltip. */
  notes?: string[];
  /** Only the window shows this note. */
  hint?: string;
  pickers?: Picker[];
  /** The window shows only the title, until that is pressed. */
  folded?: boolean;
  /** The window sets it beside the block before it, if there is room. "narrow" blocks need less of it. */
  beside?: boolean | 'narrow';
}

export interface Column {
  /** The window gives it a capital, unless it is `verbatim`. */
  title: string;
  verbatim?: boolean;
  /** Text is set left, and figures right. */
  text?: boolean;
  help?: string;
  /** The window puts a key in this colour before the title. */
  colour?: string;
  /** The key is the marker with this number, as in a chart. */
  marker?: number;
  /** Only a group's first row shows its cell. */
  oncePerGroup?: boolean;
  only?: readonly Output[];
}

export interface Row {
  cells: Cell[];
  /** A view knows the row by this. */
  id?: string;
  /** A rule is drawn wherever this changes from one row to the next. */
  group?: string | number;
}

export interface Table extends Titled {
  kind: 'table';
  /** Documents put this line above the table. */
  caption?: string;
  /** Screen readers call the table this, in place of its title. */
  label?: string;
  columns: Column[];
  rows: Row[];
  sortable?: boolean;
  /** Cells with `picks` set this choice. */
  choice?: Pick<Picker, 'name' | 'value'>;
  /** A short report shows the rows with these indices, in place of the first ones. */
  headline?: number[];
  /** These marks hold for most rows, and were taken off them. */
  common?: { mark: Mark; where: string; sentence: string }[];
  /** So many rows were left off. */
  more?: number;
  /** Each row's share of the whole, from 0 to 1, is drawn as a bar where there are no charts. */
  shares?: number[];
  /** HTML shades each cell by its speed as a share of the best. */
  heat?: (number | null)[][];
}

/** A column, and how to get its cell from an item. */
export interface Field<Item> extends Column {
  cell(item: Item): Cell | undefined;
}

interface Options<Item> extends Partial<Omit<Table, 'headline'>> {
  only?: readonly Output[];
  headline?: readonly Item[];
  idOf?(item: Item): string;
  groupOf?(item: Item): string | number;
}

/** A row for each item. */
export function tableOf<Item>(items: readonly Item[], fields: readonly Field<Item>[], options?: Options<Item>): Table {
  const { headline, idOf, groupOf, ...more } = options ?? {};
  const columns = fields.map((field) => {
    const column: Column & Partial<Field<Item>> = { ...field };
    delete column.cell;
    return column;
  });
  const rows = items.map((item) => ({
    cells: fields.map((field) => field.cell(item) ?? null),
    id: idOf?.(item),
    group: groupOf?.(item),
  }));
  return { kind: 'table', columns, rows, headline: headline?.map((item) => items.indexOf(item)), ...more };
}

/** A table from ready cells. The first `textColumns` hold text, and by default that is one. */
export function table(
  head: readonly (string | Column)[],
  rows: readonly Cell[][],
  { textColumns = 1, ...options }: Options<Cell[]> & { textColumns?: number } = {},
): Table {
  const fields = head.map((column, at) => ({
    text: at < textColumns,
    ...(typeof column === 'string' ? { title: column } : column),
    cell: (row: Cell[]) => row[at],
  }));
  return tableOf(rows, fields, options);
}

export function startsGroup(rows: readonly Row[], at: number): boolean {
  return at === 0 || rows[at]?.group !== rows[at - 1]?.group;
}

export function rowTexts({ columns, rows }: Table): string[][] {
  return rows.map(({ cells }, row) =>
    cells.map((cell, at) => (columns[at]?.oncePerGroup && !startsGroup(rows, row) ? '' : cellText(cell))),
  );
}

/** What a document says under the table. */
export function notesOf({ common = [], notes = [] }: Table): string[] {
  return [...common.map(({ sentence }) => sentence), ...notes];
}

const BAR_COLUMNS = 30;

/** The table with its shares as a last column of bars. */
export function withBars(given: Table): Table {
  const { columns, rows, shares } = given;
  if (!shares) return given;
  const bar = (share = 0): string => '█'.repeat(Math.round(share * BAR_COLUMNS)).padEnd(BAR_COLUMNS);
  return {
    ...given,
    columns: [...columns, { title: '', text: true }],
    rows: rows.map((row, at) => ({ ...row, cells: [...row.cells, bar(shares[at])] })),
  };
}
