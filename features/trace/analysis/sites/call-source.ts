// Where one call came from, in words.
import type { TraceTables } from '~/core/session/trace/tables';
import { siteOf } from '.';
import { isOwn, libraryText, lineText, placeText } from './wording';

/** The user's own line comes first. A call without a stack has no facts. */
export function sourceFacts(tables: TraceTables, call: number): Record<string, string | null> {
  const site = siteOf(tables, call);
  if (!site) return {};
  return {
    Line: isOwn(site) ? placeText(site) : null,
    From: site.callers.map(placeText).join(', from ') || null,
    Made: libraryText(site) ?? (isOwn(site) ? null : `inside ${lineText(site)}`),
  };
}
