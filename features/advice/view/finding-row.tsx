import type { ReactNode } from 'react';
import { capitalised } from '~/core/results/verdict-text';
import type { Session } from '~/core/session/schema';
import { SiteLink } from '~/features/source/view/site-link';
import { Figures } from '~/renderer/parts/answer';
import { useFold } from '~/renderer/parts/fold';
import { shortVerdict } from '../analysis/brief';
import { adviceFrameNs } from '../analysis/device/frame';
import type { Finding } from '../analysis/finding';
import { ruleTitle } from '../analysis/titles';
import { FindingDetails, showEvidence } from './finding-details';
import { NextStep } from './next-step';
import { SavingBar } from './saving-bar';

interface Props {
  finding: Finding;
  session: Session;
  /** The sentence that heads the page, which is not said twice. */
  answer: string;
}

/** A finding's title, line, next steps and saving. Its title unfolds the rest. */
export function FindingRow({ finding, session, answer }: Props): ReactNode {
  const { rule, savingKind, savingNsPerFrame: ns = 0, savingRangeNs: [lowNs, highNs] = [ns, ns], next } = finding;
  const [isOpen, toggle] = useFold(rule);
  const [site] = finding.sites;
  const onTimeline = finding.evidence.map(showEvidence).find(Boolean);
  // The title has said that much.
  const [verdict, opening] = [shortVerdict(finding, session), `${ruleTitle(rule)}, since `];
  const frameNs = adviceFrameNs(session);
  return (
    <article className="finding" aria-label={ruleTitle(rule)} data-rule={rule}>
      <header>
        <h3>
          <button className="unfolds" aria-expanded={isOpen} onClick={toggle}>
            {ruleTitle(rule)}
          </button>
        </h3>
        {finding.isOutOfReach && <span className="mark">not yours to change</span>}
        <span className="finding-site">{site && <SiteLink site={site} />}</span>
        {onTimeline && (
          <button className="small" title="Show it on the timeline" onClick={onTimeline}>
            Timeline
          </button>
        )}
        {next && <NextStep next={next} />}
      </header>
      <p className="finding-verdict">
        <Figures>{verdict.startsWith(opening) ? capitalised(verdict.slice(opening.length)) : verdict}</Figures>
      </p>
      {savingKind && frameNs ? (
        <SavingBar
          saving={{ ns, lowNs, highNs }}
          frameNs={frameNs}
          isBound={savingKind === 'bound'}
          part={finding.parts?.[0]}
        />
      ) : null}
      {isOpen && <FindingDetails finding={finding} session={session} answer={answer} />}
    </article>
  );
}
