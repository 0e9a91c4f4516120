// All knowledge of older session files is in this folder, with one upgrader for each change of format.
import { adviceRecordSchema, type AdviceRecord } from '~/core/session/advice';
import { SESSION_FORMAT } from '~/core/session/schema';
import { fromFormat1 } from './format-1';
import { fromFormat2 } from './format-2';
import { upgradedAdvice } from './format-2-advice';
import { isObject, type Saved, type Upgrader } from './upgrader';

/** Each upgrader is under the format that it reads. */
const UPGRADERS: Record<number, Upgrader> = { 1: fromFormat1, 2: fromFormat2 };

/** Brings a known format up to date, and leaves anything else for the schema to refuse. */
export function upgrade(saved: Saved): Saved {
  const { json } = saved;
  if (!isObject(json) || typeof json.format !== 'number') return saved;
  const { format } = json;
  if (format > SESSION_FORMAT) {
    throw new Error(
      `a newer clgauge saved it in format ${format}, and this one reads up to ${SESSION_FORMAT}. Update clgauge`,
    );
  }
  const upgrader = UPGRADERS[format];
  if (!upgrader) return saved;
  return upgrade({
    json: { ...upgrader.session(json), format: format + 1 },
    readTable: (name) => upgrader.tables?.[name]?.(saved) ?? saved.readTable(name),
    lacks: { ...saved.lacks, ...upgrader.traceAdditions },
  });
}

/** Upgrades advice that a recovery spool holds apart from its session, and so without a format. */
export function upgradeAdvice(json: unknown): AdviceRecord | null {
  return adviceRecordSchema.nullable().parse(upgradedAdvice(json));
}

/** Upgrades a session that has no Arrow files, as one from a recovery spool has not. */
export function upgradeJson(json: unknown): unknown {
  return upgrade({ json, readTable: (name) => Promise.reject(new Error(`${name}.arrow is missing`)) }).json;
}
