// Takes the folders out of call sites.
import type { OwnPlace, Site } from '~/core/session/trace/sites';

export function withoutFolders(site: Site): Site {
  const short = <Each extends OwnPlace>(place: Each): Each => ({ ...place, file: place.shortFile });
  return { ...short(site), callers: site.callers.map(short) };
}
