// Picks the sites that a session keeps, so that advice and reports need no tables.
import type { KeptSites } from '~/core/session/trace/sites';
import type { TraceSummary } from '~/core/session/trace/summary';
import type { TraceTables } from '~/core/session/trace/tables';
import { siteOf } from '.';

/** A row of `calls` is under such a key, alone or in a list or a record of rows. */
const CALL_KEY = /^calls?$|Calls?$/;

function gatherCalls(value: unknown, calls: Set<number>, isUnderKey = false, isCall = false): void {
  if (typeof value === 'number' && isCall) calls.add(value);
  if (typeof value !== 'object' || value === null) return;
  for (const [key, item] of Object.entries(value))
    gatherCalls(item, calls, CALL_KEY.test(key), isUnderKey || CALL_KEY.test(key));
}

/** Gives the rows of `calls` that a pattern refers to, in its own order. */
export function callsIn(pattern: unknown): number[] {
  const calls = new Set<number>();
  gatherCalls(pattern, calls);
  return [...calls];
}

export function sitesToKeep(tables: TraceTables, summary: TraceSummary, patterns: object = {}): KeptSites {
  if (tables.stacks.text.length === 0) return [];
  const calls = callsIn([{ ...summary, sites: null, lines: null }, patterns]);
  const kept = new Map<string, KeptSites[number]>();
  for (const call of calls.sort((a, b) => a - b)) {
    const site = siteOf(tables, call);
    if (!site) continue;
    const key = JSON.stringify(site);
    if (!kept.has(key)) kept.set(key, { calls: [], site });
    kept.get(key)!.calls.push(call);
  }
  return [...kept.values()];
}
