// From a finding's evidence to the places in the user's code.
import type { Session } from '~/core/session/schema';
import { keptSite } from '~/core/session/trace/sites';
import type { Evidence, FindingSite } from './finding';

export function findingSites({ trace }: Session, evidence: readonly Evidence[]): FindingSite[] {
  const sites = evidence.flatMap(({ call }) => (trace && keptSite(trace, call)) ?? []);
  const callers = sites.flatMap(({ callers, library, entry }) =>
    callers.map((place): FindingSite => ({ ...place, library, entry, callers: [], isCaller: true })),
  );
  const distinct = new Map<string, FindingSite>();
  for (const site of [...sites, ...callers]) {
    const key = JSON.stringify([site.module, site.function, site.file, site.line, site.address]);
    if (!distinct.has(key)) distinct.set(key, site);
  }
  return [...distinct.values()];
}
