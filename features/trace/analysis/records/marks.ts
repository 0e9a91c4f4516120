// Pairs the beginnings and ends of the ranges that a program marks.
import { maskProse } from '~/core/secrets';
import { NONE, TRACE_COLUMNS } from '~/core/session/trace/tables';
import { GrowingTable, type Texts } from './containers';
import { WORD_BYTES } from './format';
import type { RecordStream } from './stream';

/** These are the kinds of tracer/format.h. */
export const MARK = { FRAME: 0, BEGIN: 1, END: 2 } as const;
const MAX_NAME_BYTES = 120;
const UTF8 = new TextDecoder();

/** Whether the present record, which is a mark, has the words that its head promises. */
export function isSoundMark({ slot, small, large }: RecordStream): boolean {
  return slot <= MARK.END && small >= 0 && small <= MAX_NAME_BYTES && large === 1 + Math.ceil(small / WORD_BYTES);
}

/** The name follows the head and the time. */
export function markName({ halves, at, small }: RecordStream): Uint8Array {
  return new Uint8Array(halves.buffer, at * 4 + 2 * WORD_BYTES, small);
}

/** A thread's ranges of one name: the row of `texts` with it, and the rows of `marks` that have not ended. */
interface OpenRanges {
  text: number;
  rows: number[];
}

export class Marks {
  readonly table: GrowingTable<typeof TRACE_COLUMNS.marks>;
  private readonly open = new WeakMap<object, Map<string, OpenRanges>>();
  /** A loop repeats its names, so each is masked only once. */
  private readonly textOfName = new Map<string, number>();

  constructor(
    private readonly texts: Texts,
    mostRows: number,
  ) {
    this.table = new GrowingTable(TRACE_COLUMNS.marks, mostRows);
  }

  /** Takes the present record. An end with no beginning, as at the start of a window, counts for nothing. */
  add(thread: { row: number }, records: RecordStream, atNs: number): void {
    if (records.slot === MARK.FRAME) return void this.addRow(thread.row, NONE, atNs);
    const name = UTF8.decode(markName(records));
    let names = this.open.get(thread);
    if (!names) this.open.set(thread, (names = new Map()));
    const ranges = names.get(name);
    if (records.slot === MARK.BEGIN) {
      const { text, rows } = ranges ?? { text: this.textOf(name), rows: [] };
      if (text === NONE) return;
      rows.push(this.addRow(thread.row, text, atNs));
      if (!ranges) names.set(name, { text, rows });
    } else if (ranges) {
      const row = ranges.rows.pop()!;
      const { startNs, durationNs } = this.table.columns;
      durationNs[row] = atNs - startNs[row]!;
      if (ranges.rows.length === 0) names.delete(name);
    }
  }

  private textOf(name: string): number {
    if (!this.textOfName.has(name)) this.textOfName.set(name, this.texts.add({ range: maskProse(name) }));
    return this.textOfName.get(name)!;
  }

  private addRow(thread: number, name: number, atNs: number): number {
    const row = this.table.add();
    const { columns } = this.table;
    columns.startNs[row] = atNs;
    columns.durationNs[row] = name === NONE ? 0 : NONE;
    columns.thread[row] = thread;
    columns.name[row] = name;
    return row;
  }
}
