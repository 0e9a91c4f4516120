import { useState, type ReactNode } from 'react';
import type { Evidence, Finding } from '../analysis/finding';
import { siteTexts } from '../analysis/wording';
import { bridge } from '~/renderer/bridge';
import { Figures } from '~/renderer/parts/answer';
import { showOnTimeline } from '~/features/trace/view/timeline/store';
import { NextStep } from './next-step';
import { SavingBar } from './saving-bar';

function EvidenceItem({ text, call, span }: Evidence): ReactNode {
  const target =
    call === undefined ? span && { fromNs: span.startNs, toNs: span.endNs } : ({ kind: 'call', row: call } as const);
  if (!target) return <li>{text}</li>;
  return (
    <li>
      <button className="link" title="Select it on the timeline" onClick={() => void showOnTimeline(target)}>
        {text}
      </button>
    </li>
  );
}

function Listing({ title, code, copies }: { title: string; code: string; copies?: boolean }): ReactNode {
  return (
    <figure>
      <figcaption>
        {title}
        {copies && <button onClick={() => void bridge.call('copy', { text: `${code}\n` })}>Copy</button>}
      </figcaption>
      <pre className="listing" tabIndex={0} aria-label={title}>
        {code}
      </pre>
    </figure>
  );
}

function Savings({ finding, frameNs }: { finding: Finding; frameNs: number }): ReactNode {
  const {
    savingNsPerFrame: ns = 0,
    savingRangeNs: [lowNs, highNs] = [ns, ns],
    savingKind,
    alternative,
    parts,
  } = finding;
  return (
    <div className="gains">
      <SavingBar saving={{ ns, lowNs, highNs }} frameNs={frameNs} isBound={savingKind === 'bound'} part={parts?.[0]} />
      {alternative && (
        <div className="second-figure">
          <p className="sentence">
            {alternative.condition}:{!alternative.saving && <b> no saving</b>}
          </p>
          {alternative.saving && <SavingBar saving={alternative.saving} frameNs={frameNs} part={parts?.[0]} />}
        </div>
      )}
    </div>
  );
}

interface Props {
  finding: Finding;
  frameNs: number | null;
  /** The sentence that heads the page, which is not said twice. */
  answer: string;
}

export function FindingRow({ finding, frameNs, answer }: Props): ReactNode {
  const { rule, verdict, savingKind, before, after, next } = finding;
  const [showsCode, setShowsCode] = useState(false);
  const evidence = finding.evidence.filter(({ text }) => text !== answer);
  return (
    <article className="finding" aria-label={rule}>
      <div className="finding-words">
        <h3>
          <Figures>{verdict}</Figures>
        </h3>
        {siteTexts(finding).map((text) => (
          <p key={text} className="finding-site">
            {text}
          </p>
        ))}
        {evidence.length > 0 && (
          <ul aria-label="Evidence">
            {evidence.map((each, index) => (
              <EvidenceItem key={index} {...each} />
            ))}
          </ul>
        )}
      </div>
      {savingKind && frameNs ? <Savings finding={finding} frameNs={frameNs} /> : null}
      <div className="finding-steps row">
        {after && (
          <button aria-expanded={showsCode} onClick={() => setShowsCode(!showsCode)}>
            Before and after
          </button>
        )}
        {next && <NextStep next={next} />}
      </div>
      {after && showsCode && (
        <div className="finding-code">
          {before && <Listing title="Before" code={before} />}
          <Listing title="After" code={after} copies />
        </div>
      )}
    </article>
  );
}
