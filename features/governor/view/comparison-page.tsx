import type { ReactNode } from 'react';
import { isAboutClocks, SessionWarnings } from '~/features/board/view/session-warnings';
import { withLongerSlots } from '~/features/run/analysis/longer';
import { LongerButton } from '~/features/run/view/longer-button';
import { FailedCells } from '~/features/run/view/experiment-page';
import { RunInProgress } from '~/features/run/view/in-progress';
import { useIsRunning } from '~/features/run/view/running';
import { Answer } from '~/renderer/parts/answer';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { leadingComparison } from '../analysis';
import { comparisonBlocks } from '../report';
import { CompareButton } from './compare-button';

function NoResults(): ReactNode {
  const [isMeasuring, isRunning] = [useIsMeasuring(), useIsRunning()];
  if (isMeasuring) return isRunning ? <RunInProgress /> : <Answer>The comparison has no results yet.</Answer>;
  return (
    <>
      <Answer>Nothing was measured under both kinds of governor.</Answer>
      <div className="row">
        <CompareButton primary />
      </div>
    </>
  );
}

export function ComparisonPage(): ReactNode {
  const session = useShared((state) => state.session);
  const reader = useReader();
  const blocks = session && !session.trace ? comparisonBlocks(session, reader) : [];
  if (!session || session.trace || blocks.length === 0) return <NoResults />;
  const warnings = (
    <>
      <FailedCells session={session} />
      <SessionWarnings session={session} shows={isAboutClocks} />
    </>
  );
  const longer = <LongerButton experiments={[leadingComparison(session)?.experiment ?? []].flat()} />;
  return <Blocks blocks={withLongerSlots(blocks, session)} slots={{ warnings, longer }} />;
}
