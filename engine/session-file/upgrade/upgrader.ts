export type Json = Record<string, unknown>;

/** A session as some format stores it. Nothing in it has been checked. */
export interface Saved {
  json: unknown;
  /** Gives the Arrow file of a table, such as "bursts". */
  readTable(name: string): Promise<Uint8Array>;
  /** What the file lacks of a trace's present tables. */
  lacks?: TraceAdditions;
}

/** For each table of a trace, the value of every row in each new column. A new table is null, and has no rows. */
export type TraceAdditions = Record<string, Record<string, number> | null>;

/** Turns one format into the next. It must not throw on damaged JSON, which the schema refuses afterwards. */
export interface Upgrader {
  session(json: Json): Json;
  /** The tables that are new or changed. Each is made from the whole of the old session. */
  tables?: Record<string, (old: Saved) => Promise<Uint8Array>>;
  traceAdditions?: TraceAdditions;
}

export function isObject(value: unknown): value is Json {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** Adds the keys that an object lacks, or that each object of a list lacks. */
export function withDefaults(value: unknown, defaults: Json): unknown {
  if (Array.isArray(value)) return value.map((item) => withDefaults(item, defaults));
  return isObject(value) ? { ...defaults, ...value } : value;
}
