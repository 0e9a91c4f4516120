import type { ReactNode } from 'react';
import type { Session } from '~/core/session/schema';
import { LongerButton } from '~/features/run/view/longer-button';
import { SiteLink } from '~/features/source/view/site-link';
import { siteText } from '~/features/trace/analysis/sites/wording';
import { showOnTimeline } from '~/features/trace/view/timeline/store';
import { CopyButton } from '~/renderer/parts/blocks';
import { experimentsBehind, shortEvidence } from '../analysis/brief';
import type { Evidence, Finding } from '../analysis/finding';
import { alternativeText, savingText } from '../analysis/wording';

/** Gives what shows a piece of evidence on the timeline, if it has a place there. */
export function showEvidence({ call, span }: Evidence): (() => void) | undefined {
  const target =
    call === undefined ? span && { fromNs: span.startNs, toNs: span.endNs } : ({ kind: 'call', row: call } as const);
  return target && (() => void showOnTimeline(target));
}

function EvidenceItem(evidence: Evidence): ReactNode {
  const show = showEvidence(evidence);
  if (!show) return <li>{evidence.text}</li>;
  return (
    <li>
      <button className="link" title="Show it on the timeline" onClick={show}>
        {evidence.text}
      </button>
    </li>
  );
}

function Listing({ title, code, copies }: { title: string; code: string; copies?: boolean }): ReactNode {
  return (
    <figure>
      <figcaption>
        {title}
        {copies && <CopyButton className="small" text={`${code}\n`} />}
      </figcaption>
      <pre className="listing" tabIndex={0} aria-label={title}>
        {code}
      </pre>
    </figure>
  );
}

/** A finding's evidence, the range of its saving, all its lines, and its code sample. */
export function FindingDetails(props: { finding: Finding; session: Session; answer: string }): ReactNode {
  const { finding, session, answer } = props;
  const { rule, before, after } = finding;
  const saving = savingText(finding);
  const figures = [saving && `It saves ${saving}.`, alternativeText(finding)].flatMap((text) => (text ? { text } : []));
  const evidence = [...shortEvidence(finding, session, answer), ...figures];
  const sites = finding.sites.filter(({ isCaller }) => !isCaller);
  return (
    <div className="finding-details">
      {evidence.length > 0 && (
        <ul aria-label="Evidence">
          {evidence.map((each, at) => (
            <EvidenceItem key={at} {...each} />
          ))}
        </ul>
      )}
      {finding.sites.length > 1 && (
        <ul aria-label="Lines">
          {sites.map((site, at) => (
            <li key={at}>
              <SiteLink site={site}>{siteText(site)}</SiteLink>
            </li>
          ))}
        </ul>
      )}
      {session.kind === 'run' && <LongerButton experiments={experimentsBehind(rule, session)} />}
      {after && (
        <div className="finding-code">
          {before && <Listing title="Before" code={before} />}
          <Listing title="After" code={after} copies />
        </div>
      )}
    </div>
  );
}
