// From a call to its stack, and from that to the place in the user's own code.
import type { Site } from '~/core/session/trace/sites';
import { NONE, type TraceTables } from '~/core/session/trace/tables';
import { SiteIndex } from './site-index';

export { stackFrames } from './frames';

const indexes = new WeakMap<Int32Array, SiteIndex>();

/** The index is made once for a trace's stacks. */
export function sitesOf(tables: TraceTables): SiteIndex {
  const { text } = tables.stacks;
  if (indexes.get(text)?.texts !== tables.texts) indexes.set(text, new SiteIndex(tables));
  return indexes.get(text)!;
}

/** Gives the site of a call, or null if the trace has no stack for it. Calls from one site get the same object. */
export function siteOf(tables: TraceTables, call: number): Site | null {
  const stack = tables.calls.stack[call] ?? NONE;
  if (stack === NONE) return null;
  const { sites, siteOfStack } = sitesOf(tables);
  return sites[siteOfStack[stack]!] ?? null;
}
