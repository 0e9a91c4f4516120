import type { ReactNode } from 'react';
import type { Advice, Checked } from '../../../../core/advice/finding';
import { adviceFrameNs } from '../../../../core/advice/rules/device/frame';
import { combinedText, outlookText } from '../../../../core/advice/wording';
import { Figures } from '../../../parts/answer';
import { Panel } from '../../../parts/panel';
import { useShared } from '../../../shared-state';
import { FindingRow } from './finding-row';

function CheckedList({ title, checked }: { title: string; checked: readonly Checked[] }): ReactNode {
  if (checked.length === 0) return null;
  return (
    <section className="checked" aria-label={title}>
      <h3>{title}</h3>
      <dl className="facts">
        {checked.map(({ rule, reason }) => (
          <div key={rule}>
            <dt>{rule}</dt>
            <dd>{reason}</dd>
          </div>
        ))}
      </dl>
    </section>
  );
}

/** `answer` is the sentence that heads the page. */
export function Findings({ advice, answer }: { advice: Advice; answer: string }): ReactNode {
  const frameNs = useShared(({ session }) => session && adviceFrameNs(session));
  const outlook = useShared(({ session }) => session && outlookText(advice, session));
  const hasBanner = useShared(({ session }) => session?.warnings.some(({ code }) => code === 'cpu-fallback'));
  const findings = advice.findings.filter(({ rule }) => !(hasBanner && rule === 'cpu-device'));
  const checked = advice.checked.map((each) => ({ ...each, reason: each.reason.replace(` ${answer}`, '') }));
  if (findings.length + checked.length === 0 && !outlook) return null;
  const sum = frameNs !== null && combinedText(advice, frameNs);
  return (
    <Panel
      title="Findings"
      controls={
        sum && (
          <span className="combined">
            <Figures>{sum}</Figures>
          </span>
        )
      }
    >
      {outlook && <p className="soft">{outlook}</p>}
      {findings.map((finding) => (
        <FindingRow key={finding.rule} finding={finding} frameNs={frameNs} answer={answer} />
      ))}
      <CheckedList title="Checked, would not help here" checked={checked.filter(({ unjudged }) => !unjudged)} />
      <CheckedList title="Seen, but not measured" checked={checked.filter(({ unjudged }) => unjudged)} />
    </Panel>
  );
}
