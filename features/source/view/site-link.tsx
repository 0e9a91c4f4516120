import type { ReactNode } from 'react';
import type { OwnPlace, Site } from '~/core/session/trace/sites';
import { lineText, placeText, shortSiteText, siteText } from '~/features/trace/analysis/sites/wording';
import { showSource } from './store';

/** A place with a line leads to it. Any other is only named. */
export function SiteLink({ site, children }: { site: Site | OwnPlace; children?: ReactNode }): ReactNode {
  const [text, help] = 'callers' in site ? [shortSiteText(site), siteText(site)] : [lineText(site), placeText(site)];
  if (site.file === null || site.line === null) return <span title={help}>{children ?? text}</span>;
  return (
    <button className="link" title={`Show ${help}`} onClick={() => showSource(site)}>
      {children ?? text}
    </button>
  );
}
