import type { ReactNode } from 'react';
import type { MeasuredSession } from '~/core/session/schema';
import { showBoardPage } from '~/features/board/view/pages';
import { dvfsAnswer } from '~/features/dvfs/analysis';
import { comparisonAnswer, energyAnswer } from '~/features/governor/analysis';
import { Notice } from '~/renderer/parts/notice';

/** What a run found of the clocks, and the ways to those pages of the Board view. */
export function ClockAnswers({ session }: { session: MeasuredSession }): ReactNode {
  const dvfs = dvfsAnswer(session);
  return (
    <>
      {dvfs && (
        <Notice tone="note" action={<button onClick={() => showBoardPage('dvfs')}>Show the launches</button>}>
          {dvfs}
        </Notice>
      )}
      {comparisonAnswer(session) && (
        <Notice tone="note" action={<button onClick={() => showBoardPage('comparison')}>Show the differences</button>}>
          {energyAnswer(session) ?? 'Everything was measured under the present governors and under performance.'}
        </Notice>
      )}
    </>
  );
}
