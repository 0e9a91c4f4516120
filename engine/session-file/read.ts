import AdmZip from 'adm-zip';
import { readFile, stat } from 'node:fs/promises';
import { InputError, messageOf } from '../../core/errors';
import type { Recording } from '../../core/session/events';
import { sessionSchema, type Session } from '../../core/session/schema';
import { TABLE_NAMES, type Tables } from '../../core/session/tables';
import { printable } from '../../core/text';
import { formatBytes } from '../../core/units/format';
import { decodeTable } from './arrow';
import { causeOf } from './file-errors';
import { upgrade } from './upgrade';

export const MAX_FILE_BYTES = 512 * 2 ** 20;
export const MAX_JSON_BYTES = 32 * 2 ** 20;

/** Runs a step of reading, and blames any failure on a damaged part. */
function undamaged<Value>(part: string, step: () => Value): Value {
  try {
    return step();
  } catch (error) {
    throw new Error(`it is damaged: ${part} cannot be read (${messageOf(error).replace(/^ADM-ZIP: /, '')})`);
  }
}

function entryBytes(zip: AdmZip, name: string, limitBytes: number): Buffer | null {
  const entry = undamaged('its index', () => zip.getEntry(name));
  if (!entry) return null;
  if (entry.header.size > limitBytes) {
    throw new Error(
      `its ${name} unpacks to ${formatBytes(entry.header.size)}, and the limit is ${formatBytes(limitBytes)}`,
    );
  }
  return undamaged(name, () => entry.getData());
}

function parseSession(bytes: Buffer): Session {
  const json: unknown = undamaged('session.json', () => JSON.parse(new TextDecoder().decode(bytes)));
  const parsed = sessionSchema.safeParse(upgrade(json));
  if (parsed.success) return parsed.data;
  const [issue] = parsed.error.issues;
  throw new Error(`it is damaged: session.json is wrong at ${issue?.path.join('.') || 'the top'} (${issue?.message})`);
}

/** Throws an error whose message ends the sentence "Cannot open FILE:". */
export function unpackSession(file: Buffer): Recording {
  if (file.length === 0) throw new Error('the file is empty');
  if (file.toString('latin1', 0, 2) !== 'PK') throw new Error('it is not a clgauge session');
  let zip: AdmZip;
  try {
    zip = new AdmZip(file);
  } catch {
    throw new Error('it is cut short: the end of its zip is missing');
  }
  const json = entryBytes(zip, 'session.json', MAX_JSON_BYTES);
  if (!json) throw new Error('it is a zip, but not a clgauge session: it has no session.json');
  const session = parseSession(json);

  let roomBytes = MAX_FILE_BYTES;
  const tables = TABLE_NAMES.map((name) => {
    const bytes = entryBytes(zip, `${name}.arrow`, roomBytes);
    if (!bytes) throw new Error(`it is damaged: ${name}.arrow is missing`);
    roomBytes -= bytes.length;
    return [name, undamaged(`${name}.arrow`, () => decodeTable(name, bytes))];
  });
  return { session, tables: Object.fromEntries(tables) as Tables };
}

/** Throws an InputError that names the path and the cause. */
export async function readSession(path: string): Promise<Recording> {
  try {
    const file = await stat(path);
    if (!file.isFile()) throw new Error(file.isDirectory() ? 'it is a folder' : 'it is not a regular file');
    if (file.size > MAX_FILE_BYTES) {
      throw new Error(`it is ${formatBytes(file.size)} long, and the limit is ${formatBytes(MAX_FILE_BYTES)}`);
    }
    return unpackSession(await readFile(path));
  } catch (error) {
    throw new InputError(printable(`Cannot open ${path}: ${causeOf(error)}.`));
  }
}
