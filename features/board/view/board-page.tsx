import type { ReactNode } from 'react';
import { isGovernable } from '~/core/governor';
import { formatDate } from '~/core/units/date';
import { isComparison } from '~/features/governor/analysis';
import { LiveGovernor, RestoreButton } from '~/features/governor/view/governor-controls';
import { useIsRunning } from '~/features/run/view/running';
import { Answer } from '~/renderer/parts/answer';
import { Blocks } from '~/renderer/parts/blocks';
import { useMachineName, useShared } from '~/renderer/shared-state';
import { useQuery } from '~/renderer/use-query';
import { stepsSinceBoot, type StepTimes } from '../analysis/steps';
import { pageBlocks } from '../report';
import { liveAnswer, recordedAnswer } from '../report/answer';
import { domainsTitle, type ShownBoard } from '../report/tables';
import { StepCharts, TrackCharts } from './charts';
import { RunClocks } from './run-clocks';
import { ExperimentButtons } from './experiment-buttons';
import { isAboutClocks, SessionWarnings } from './session-warnings';
import { TuningSwitches } from './tuning-switches';

const BUCKETS = 200;

function BoardBlocks({ steps, ...shown }: Required<ShownBoard> & { steps: StepTimes[] }): ReactNode {
  const { board, live } = shown;
  const charts = (
    <>
      <TrackCharts {...shown} />
      <StepCharts {...shown} steps={steps} />
    </>
  );
  return (
    <Blocks
      blocks={pageBlocks(shown)}
      slots={{ charts, tuning: <TuningSwitches tuning={board.tuning} /> }}
      controls={{ [domainsTitle(shown)]: live && board.domains.some(isGovernable) && <RestoreButton /> }}
      renderCell={(content, { row, column }) => {
        const domain = live && column === 'governor' && board.domains.find(({ id }) => id === row.id);
        return domain ? <LiveGovernor domain={domain} plain={content} /> : content;
      }}
    />
  );
}

/**
 * This machine, and the only page that can change a governor. It follows the board and not the quicker readings of
 * the top bar, since redrawing at their pace would take the idle window past 2% of a core.
 */
export function LivePage(): ReactNode {
  const board = useShared(({ liveBoard }) => liveBoard);
  const scanning = useShared(({ machine }) => machine === null);
  const isAway = useShared(({ remote }) => remote !== null && remote.status !== 'connected');
  const name = useMachineName();
  const isRunning = useIsRunning();
  const series = useQuery('clocks', { of: 'live', buckets: BUCKETS }, board) ?? [];
  if (!board) {
    const lacking = isAway ? 'while it is not connected' : 'without the engine';
    return <Answer>{scanning ? 'Reading the clocks…' : `${name}’s clocks cannot be read ${lacking}.`}</Answer>;
  }
  return (
    <>
      <div className="row board-lead">
        <Answer>{liveAnswer(board, name)}</Answer>
        <ExperimentButtons />
      </div>
      {isRunning && <RunClocks />}
      <BoardBlocks board={board} live series={series} steps={stepsSinceBoot(board.domains.filter(isGovernable))} />
    </>
  );
}

/** The board that measured the session, which need not be this one. */
export function RecordedPage(): ReactNode {
  const session = useShared((state) => state.session);
  const series = useQuery('clocks', { of: 'session', buckets: BUCKETS }, session);
  const steps = useQuery('steps', null, session);
  if (!session || !series || !steps) return null;
  const { board, host, startedAt } = session;
  const sides = isComparison(session) && 'both sides of the comparison';
  const source = [board.model, host.name, formatDate(startedAt, 'local'), sides];
  return (
    <>
      <Answer>{recordedAnswer(board, series)}</Answer>
      <p className="soft">{source.filter(Boolean).join(' · ')}</p>
      <SessionWarnings session={session} shows={isAboutClocks} />
      <RunClocks />
      <BoardBlocks board={board} live={false} series={series} steps={steps} />
    </>
  );
}
