// The bulk tables as Arrow IPC files.
import {
  Dictionary,
  Float64,
  Int32,
  Table,
  tableToIPC,
  Uint64,
  Utf8,
  vectorFromArray,
  type DataType,
} from 'apache-arrow';
import { TABLE_COLUMNS, type ColumnType, type Row, type TableName } from '../../core/session/tables';
import { readTable } from './ipc';

const ARROW_TYPES: Record<ColumnType, () => DataType> = {
  int: () => new Int32(),
  float: () => new Float64(),
  text: () => new Dictionary(new Utf8(), new Int32()),
  stamp: () => new Uint64(),
};

export const MAX_TABLE_ROWS = 5_000_000;

function columnsOf(name: TableName): [string, ColumnType][] {
  return Object.entries(TABLE_COLUMNS[name]);
}

export function encodeTable(name: TableName, rows: readonly Record<string, unknown>[]): Uint8Array {
  const vectors = columnsOf(name).map(([column, type]) => {
    const values = rows.map(({ [column]: value }) =>
      type === 'stamp' && value !== null ? BigInt(value as string) : value,
    );
    return [column, vectorFromArray(values, ARROW_TYPES[type]())];
  });
  return tableToIPC(new Table(Object.fromEntries(vectors)), 'file');
}

/** Throws if the bytes are not this table. Columns that it does not know are ignored. */
export function decodeTable<Name extends TableName>(name: Name, bytes: Uint8Array): Row<Name>[] {
  const table = readTable(bytes);
  if (table.numRows > Math.min(MAX_TABLE_ROWS, bytes.length)) {
    throw new Error(`it claims ${table.numRows} rows, and the limit is ${MAX_TABLE_ROWS}`);
  }
  const rows = Array.from({ length: table.numRows }, (): Record<string, unknown> => ({}));
  for (const [column, type] of columnsOf(name)) {
    const vector = table.getChild(column);
    // Format 1 has no such column, and had no experiment that sets a local size.
    if (!vector && name === 'bursts' && column === 'local') {
      for (const row of rows) row[column] = '';
      continue;
    }
    if (String(vector?.type) !== String(ARROW_TYPES[type]())) throw new Error(`it has no ${type} column "${column}"`);
    rows.forEach((row, at) => {
      const value: unknown = vector?.get(at) ?? null;
      if (value === null && type !== 'stamp') throw new Error(`its column "${column}" has a gap`);
      row[column] = typeof value === 'bigint' ? value.toString() : value;
    });
  }
  return rows as Row<Name>[];
}
