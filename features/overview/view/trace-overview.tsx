import type { ReactNode } from 'react';
import type { TraceSession } from '~/core/session/schema';
import { withShortNames } from '~/features/advice/analysis/brief';
import type { Advice } from '~/features/advice/analysis/finding';
import { Caveats, UnsaidWarnings } from '~/features/advice/view/caveats';
import { Findings } from '~/features/advice/view/findings';
import { AdvisingNotice } from '~/features/advice/view/advising-notice';
import { useAdvice } from '~/features/advice/view/use-advice';
import { AgainLine } from '~/features/compare/view/again-line';
import { ReplayButton } from '~/features/replay/view/buttons';
import { traceAnswer } from '~/features/trace/analysis/answer';
import { exitText } from '~/features/trace/analysis/wording';
import { TraceAgainButton } from '~/features/trace/view/launch/trace-again-button';
import { TraceAlerts } from '~/features/trace/view/links';
import { ProgramOutput } from '~/features/trace/view/program-output';
import { Answer } from '~/renderer/parts/answer';
import { Fold } from '~/renderer/parts/fold';
import { useShared } from '~/renderer/shared-state';
import { SessionCaption } from './caption';
import { Conditions } from './conditions';
import { FrameSplit } from './frame-split';
import { FrameStrip } from './frame-strip';

/** With no calls, a notice has said why, and its finding adds only what to try. */
function NextToTry({ advice }: { advice: Advice }): ReactNode {
  const text = advice.findings.find(({ rule }) => rule === 'no-kernel-ran')?.evidence.at(-1)?.text;
  return text && <p className="soft">{text}</p>;
}

export function TraceOverview({ session }: { session: TraceSession }): ReactNode {
  const { trace } = session;
  const advice = useAdvice();
  const output = useShared((state) => (state.output?.pieces.length ? state.output : null));
  const hasFailed = session.status !== 'stopped' && trace.exit !== null && trace.exit.code !== 0;
  const answer = traceAnswer(trace);
  return (
    <>
      <SessionCaption session={session}>
        {trace.capture?.state === 'captured' && <ReplayButton label={`Replay frame ${trace.capture.frame}…`} />}
        <TraceAgainButton primary />
      </SessionCaption>
      {trace.calls.length > 0 && (
        <div className="trace-picture">
          <FrameSplit session={session} />
          {trace.frames.loop !== 'none' && <FrameStrip session={session} />}
        </div>
      )}
      <div className="lead">
        <Answer>{withShortNames(answer, session)}</Answer>
        {hasFailed && <p className="caveat alarm">The program {exitText(trace.exit)}.</p>}
        <AgainLine />
        <Caveats session={session} advice={advice} />
      </div>
      <TraceAlerts trace={trace} leaks={!advice?.findings.some(({ rule }) => rule === 'leak')} />
      <AdvisingNotice />
      <UnsaidWarnings session={session} advice={advice} />
      {advice &&
        (trace.calls.length > 0 ? (
          <Findings advice={advice} session={session} answer={answer} />
        ) : (
          !hasFailed && <NextToTry advice={advice} />
        ))}
      {output &&
        (trace.calls.length === 0 ? (
          <ProgramOutput output={output} />
        ) : (
          <Fold title="What the program printed">
            <ProgramOutput output={output} />
          </Fold>
        ))}
      <Conditions session={session} />
    </>
  );
}
