import type { ReactNode } from 'react';
import type { Session } from '../../../core/session/schema';
import { traceAnswer } from '../../../core/trace/analysis/answer';
import type { Trace } from '../../../core/trace/trace';
import { choose } from '../../choices';
import { Answer } from '../../parts/answer';
import { Facts } from '../../parts/facts';
import { Panel } from '../../parts/panel';
import { Breakdown } from '../trace/breakdown';
import { TraceButton } from '../trace/launch/trace-button';
import { traceFacts } from '../trace/trace-facts';
import { TraceNotices } from '../trace/trace-notices';
import { deviceFacts } from './device-facts';
import { AdvisingNotice, UnsaidWarnings } from './findings/notices';
import { Findings } from './findings/findings';
import { useAdvice } from './findings/use-advice';
import { runFacts } from './run-facts';

export function TraceOverview({ session, trace }: { session: Session; trace: Trace }): ReactNode {
  const advice = useAdvice();
  const answer = traceAnswer(trace);
  return (
    <>
      <Answer>{answer}</Answer>
      <UnsaidWarnings session={session} advice={advice} />
      <TraceNotices trace={trace} leaks={!advice?.findings.some(({ rule }) => rule === 'leak')} />
      <AdvisingNotice />
      {advice && <Findings advice={advice} answer={answer} />}
      {trace.calls.length > 0 && <Breakdown trace={trace} budgetNs={session.settings.budgetNs} />}
      <div className="row">
        <button className="primary" onClick={() => choose({ view: 'trace' })}>
          Show the trace
        </button>
        <TraceButton />
      </div>
      <div className="side-by-side always">
        <Panel title="This trace">
          <Facts facts={traceFacts(trace)} />
        </Panel>
        {session.device && (
          <Panel title="Its device">
            <Facts facts={deviceFacts(session.device)} />
          </Panel>
        )}
        <Panel title="Conditions">
          <Facts facts={runFacts(session)} />
        </Panel>
      </div>
    </>
  );
}
