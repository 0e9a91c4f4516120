import { refusal, windowText } from '~/core/diagnostics/refusal';
import { open, stat, type FileHandle } from 'node:fs/promises';
import { resolve } from 'node:path';
import { hasCapture } from '~/core/session/captured/recording';
import type { Recording } from '~/core/session/events';
import { TABLE_NAMES, type Tables } from '~/core/session/tables';
import { printable } from '~/core/text';
import { formatBytes } from '~/core/units/format';
import { decodeTable } from './arrow';
import { captureChecksum } from './capture';
import { causeOf, undamaged } from './file-errors';
import { withRounds } from './rounds';
import { checkedSession, MAX_JSON_BYTES, parseSessionJson } from './session-json';
import { readTraceEntries } from './trace-entries';
import { upgrade } from './upgrade';
import type { Saved } from './upgrade/upgrader';
import { ZipReader } from './zip';

const MAX_FILE_BYTES = 8 * 2 ** 30;
/** This limits all the tables that become rows of objects, and also what unpacking may add to a file that was zipped anew. */
const MAX_UNPACKED_BYTES = 512 * 2 ** 20;

export interface ReadOptions {
  /** False leaves a trace's tables unread, and unchecked. */
  traceTables?: boolean;
}

/** The tables that it reads share one limit. */
function tableReader(zip: ZipReader): Saved['readTable'] {
  let roomBytes = MAX_UNPACKED_BYTES;
  return async (name) => {
    const bytes = await zip.read(`${name}.arrow`, roomBytes);
    roomBytes -= bytes.length;
    return bytes;
  };
}

async function readTables({ readTable }: Saved): Promise<Tables> {
  const tables: Record<string, unknown> = {};
  for (const name of TABLE_NAMES) {
    const bytes = await readTable(name);
    tables[name] = await undamaged(`${name}.arrow`, () => decodeTable(name, bytes));
  }
  return tables as Tables;
}

async function unpack(path: string, file: FileHandle, { traceTables = true }: ReadOptions): Promise<Recording> {
  const { buffer: start } = await file.read(Buffer.alloc(2), 0, 2, 0);
  if (start.toString('latin1') !== 'PK') throw new Error('it is not a clgauge session');
  const zip = await ZipReader.open(file);
  if (!zip.has('session.json')) throw new Error('it is a zip, but not a clgauge session: it has no session.json');
  const json = await parseSessionJson(await zip.read('session.json', MAX_JSON_BYTES));
  const saved = upgrade({ json, readTable: tableReader(zip) });
  const checked = checkedSession(saved.json);
  if (zip.inflationBytes > MAX_UNPACKED_BYTES) {
    const limit = formatBytes(MAX_UNPACKED_BYTES);
    throw new Error(`unpacking would add ${formatBytes(zip.inflationBytes)} to it, and the limit is ${limit}`);
  }
  const session = await withRounds(checked, saved);
  const tables = await readTables(saved);
  const captureFile = { path: resolve(path), checksum: captureChecksum(zip) };
  const recording = { session, tables, ...(hasCapture(session) && { captureFile }) };
  if (!session.trace || !traceTables) return recording;
  return { ...recording, trace: await readTraceEntries(zip, session.trace, saved.lacks) };
}

/** Throws an InputError that names the path and the cause. */
export async function readSession(path: string, options: ReadOptions = {}): Promise<Recording> {
  try {
    const found = await stat(path);
    if (!found.isFile()) throw new Error(found.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    if (found.size === 0) throw new Error('the file is empty');
    if (found.size > MAX_FILE_BYTES) {
      throw new Error(`it is ${formatBytes(found.size)} long, and the limit is ${formatBytes(MAX_FILE_BYTES)}`);
    }
    const file = await open(path);
    return await unpack(path, file, options).finally(() => file.close());
  } catch (error) {
    throw refusal((inWindow) =>
      printable(`Cannot open ${path}: ${(inWindow && windowText(error)) || causeOf(error)}.`),
    );
  }
}
