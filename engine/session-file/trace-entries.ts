// The entries that a trace adds to a session file.
import { openingCost } from '~/core/session/trace/costs';
import {
  FRAME_COLUMNS,
  OBJECT_KINDS,
  REFERENCES,
  rowCount,
  TRACE_COLUMNS,
  TRACE_TABLE_NAMES,
} from '~/core/session/trace/tables';
import type { Trace, TraceData } from '~/core/session/trace';
import { decodeColumns, decodeTexts, encodeColumns, encodeTexts } from './columns';
import { undamaged } from './file-errors';
import { expectMemory } from './memory';
import type { TraceAdditions } from './upgrade/upgrader';
import type { NewEntry, ZipReader } from './zip';

const MAX_TABLE_BYTES = 2 ** 31 - 1;
const MAX_TEXTS_BYTES = 512 * 2 ** 20;

const COLUMNS = { ...TRACE_COLUMNS, frames: FRAME_COLUMNS };
const NAMES = Object.keys(COLUMNS) as (keyof typeof COLUMNS)[];

export function traceEntries(data: TraceData): NewEntry[] {
  return [
    ...NAMES.map((name) => ({ name: `${name}.arrow`, compress: false, chunks: () => encodeColumns(data[name]) })),
    { name: 'texts.arrow', compress: false, chunks: () => encodeTexts(data.texts) },
  ];
}

function expectWithin(what: string, values: ArrayLike<number>, least: number, limit: number): void {
  for (let row = 0; row < values.length; row++) {
    const value = values[row] as number;
    if (!(value >= least && value < limit)) throw new Error(`row ${row} of ${what} holds ${value}`);
  }
}

function expectAscending(what: string, values: ArrayLike<number>): void {
  let last = -Number.MAX_VALUE;
  for (let row = 0; row < values.length; row++) {
    const value = values[row] as number;
    if (!(value >= last && value < Infinity)) throw new Error(`row ${row} of ${what} is out of order`);
    last = value;
  }
}

/** What analysis and the timeline rely on. A checksum proves only that the file is as its writer left it. */
function checkTables(data: TraceData, { apis, threads }: Trace): void {
  for (const name of TRACE_TABLE_NAMES) {
    for (const [column, target] of Object.entries(REFERENCES[name])) {
      const values = (data[name] as Record<string, ArrayLike<unknown>>)[column] as Int32Array;
      expectWithin(`${name}.${column}`, values, -1, target === 'texts' ? data.texts.length : rowCount(data[target]));
    }
  }
  expectWithin('calls.api', data.calls.api, 0, apis.length);
  expectWithin('calls.thread', data.calls.thread, 0, threads.length);
  expectWithin('calls.durationNs', data.calls.durationNs, 0, Infinity);
  expectWithin('marks.thread', data.marks.thread, 0, threads.length);
  expectWithin('marks.durationNs', data.marks.durationNs, -1, Infinity);
  expectAscending('marks.startNs', data.marks.startNs);
  expectWithin('objects.kind', data.objects.kind, 0, OBJECT_KINDS.length);
  expectAscending('calls.startNs', data.calls.startNs);
  expectAscending('commands.call', data.commands.call);
  expectAscending('events.call', data.events.call);
  expectAscending('frames.startNs', data.frames.startNs);
}

function openingBytes(zip: ZipReader): number {
  return openingCost((table) => zip.unpackedBytes(`${table}.arrow`));
}

/** Reads a table, and gives it the columns that its format lacked. */
async function readColumns(zip: ZipReader, name: keyof typeof COLUMNS, lacks: TraceAdditions): Promise<unknown> {
  const added = lacks[name];
  const all = Object.entries(COLUMNS[name]);
  if (added === null) return Object.fromEntries(all.map(([column, Class]) => [column, new Class(0)]));
  const bytes = await zip.read(`${name}.arrow`, MAX_TABLE_BYTES);
  const saved = Object.fromEntries(all.filter(([column]) => added?.[column] === undefined));
  const table = await undamaged(`${name}.arrow`, () => decodeColumns(saved, bytes));
  const rows = rowCount(table);
  return Object.fromEntries(
    all.map(([column, Class]) => [column, table[column] ?? new Class(rows).fill(added![column]!)]),
  );
}

export async function readTraceEntries(zip: ZipReader, trace: Trace, lacks: TraceAdditions = {}): Promise<TraceData> {
  expectMemory(openingBytes(zip));
  const tables: Record<string, unknown> = {};
  for (const name of NAMES) tables[name] = await readColumns(zip, name, lacks);
  const texts = await zip.read('texts.arrow', MAX_TEXTS_BYTES);
  const data = { ...tables, texts: await undamaged('texts.arrow', () => decodeTexts(texts)) } as TraceData;
  await undamaged('its trace', () => checkTables(data, trace));
  return data;
}
