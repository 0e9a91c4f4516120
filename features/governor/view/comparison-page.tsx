import type { ReactNode } from 'react';
import { comparisonObstacle } from '~/core/ipc';
import type { Session } from '~/core/session/schema';
import { isAboutClocks, SessionWarnings } from '~/features/board/view/session-warnings';
import { withLongerSlots } from '~/features/run/analysis/longer';
import { LongerButton } from '~/features/run/view/longer-button';
import { FailedCells } from '~/features/run/view/experiment-page';
import { Answer } from '~/renderer/parts/answer';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { isComparison, leadingComparison } from '../analysis';
import { comparisonBlocks } from '../report';
import { CompareButton } from './compare-button';

function NoComparison({ session }: { session: Session | null }): ReactNode {
  const measuring = useIsMeasuring();
  const obstacle = useShared(comparisonObstacle);
  let answer = 'Compare the governors to see whether they cost this device any time.';
  if (session && isComparison(session)) {
    answer = measuring ? 'The comparison has no results yet.' : 'Nothing was measured under both kinds of governor.';
  }
  return (
    <>
      <Answer>{answer}</Answer>
      <p className="soft">
        A comparison runs the present settings twice over, in alternating rounds: under the governors as they are, and
        with the CPU, GPU and memory clocks pinned. It needs root, and puts everything back.
      </p>
      {!measuring && (
        <div className="row">
          <CompareButton primary />
          <span className="soft">{obstacle}</span>
        </div>
      )}
    </>
  );
}

export function ComparisonPage(): ReactNode {
  const session = useShared((state) => state.session);
  const reader = useReader();
  const blocks = session && !session.trace ? comparisonBlocks(session, reader) : [];
  if (!session || session.trace || blocks.length === 0) return <NoComparison session={session} />;
  const warnings = (
    <>
      <FailedCells session={session} />
      <SessionWarnings session={session} shows={isAboutClocks} />
    </>
  );
  const longer = <LongerButton experiments={[leadingComparison(session)?.experiment ?? []].flat()} />;
  return <Blocks blocks={withLongerSlots(blocks, session)} slots={{ warnings, longer }} />;
}
