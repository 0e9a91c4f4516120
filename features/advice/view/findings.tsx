// Lays advice out in the window: a few findings, and folds for the rest.
import './findings.css';
import type { ReactNode } from 'react';
import { withControlNames } from '~/core/diagnostics/controls';
import type { Session } from '~/core/session/schema';
import { formatNs, formatShare } from '~/core/units/format';
import { Fold } from '~/renderer/parts/fold';
import { Tip } from '~/renderer/parts/tip';
import { groupsOf } from '../analysis/brief';
import { adviceFrameNs } from '../analysis/device/frame';
import type { Advice, Finding } from '../analysis/finding';
import { frameWord } from '../analysis/program-frame';
import { combinedText, pacedSavingsText } from '../analysis/wording';
import { CheckedFold, FindOut } from './checked-list';
import { FindingRow } from './finding-row';
import { LargestParts } from './largest-parts';

interface Props {
  advice: Advice;
  session: Session;
  /** The sentence that heads the page, which is not said again. */
  answer: string;
}

function Rows({ findings, ...rest }: Omit<Props, 'advice'> & { findings: readonly Finding[] }): ReactNode {
  return (
    <div className="findings">
      {findings.map((finding) => (
        <FindingRow key={finding.rule} finding={finding} {...rest} />
      ))}
    </div>
  );
}

/** What the savings come to together, and how a paced loop's are to be read. */
function Together({ advice, session }: Omit<Props, 'answer'>): ReactNode {
  const [frameNs, ns] = [adviceFrameNs(session) ?? 0, advice.combinedSavingNsPerFrame ?? 0];
  const combined = combinedText(advice, frameNs, session.trace && frameWord(session.trace));
  const paced = pacedSavingsText(advice, session);
  if (!combined) return paced && <p className="hint">{paced}</p>;
  return (
    <p className="hint">
      Together the measured fixes save {formatNs(ns)} ({formatShare(ns / frameNs)}).{' '}
      <Tip about="the savings">{[combined, paced].filter(Boolean).join(' ')}</Tip>
    </p>
  );
}

export function Findings({ advice, session, answer }: Props): ReactNode {
  const { leading, more, undecided, unhelpful } = groupsOf(advice);
  const { largestParts: parts = [] } = advice;
  const frameless =
    session.trace?.frames.loop === 'none' &&
    session.trace.kernels.length > 0 &&
    parts.length > 0 &&
    session.advice?.unmeasured;
  return (
    <>
      {session.trace && leading.length === 0 && parts.length > 0 && (
        <LargestParts trace={session.trace} parts={parts} />
      )}
      {leading.length > 0 && (
        <section className="leading-findings" aria-labelledby="findings">
          <h2 id="findings">Findings</h2>
          <Rows findings={leading} session={session} answer={answer} />
          <Together advice={advice} session={session} />
        </section>
      )}
      {frameless && <p className="soft">{withControlNames(frameless)}</p>}
      {more.length > 0 && (
        <Fold title="More findings" count={more.length}>
          <Rows findings={more} session={session} answer={answer} />
        </Fold>
      )}
      <CheckedFold title="Cannot tell" items={undecided} action={<FindOut advice={advice} session={session} />} />
      <CheckedFold title="Does not help here" items={unhelpful} />
    </>
  );
}
