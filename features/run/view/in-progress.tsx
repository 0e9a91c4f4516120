import './in-progress.css';
import { memo, type ReactNode } from 'react';
import { shownIn } from '~/core/report/blocks';
import type { Chart } from '~/core/report/chart';
import type { ExperimentReport } from '~/core/report/feature';
import type { Reader } from '~/core/report/reader';
import type { MeasuredSession, Result } from '~/core/session/schema';
import { formatRough } from '~/core/units/rough';
import { RunClocks } from '~/features/board/view/run-clocks';
import { REPORTS } from '~/features/reports';
import { Answer } from '~/renderer/parts/answer';
import { Blocks } from '~/renderer/parts/blocks';
import { useShared } from '~/renderer/shared-state';
import { FailedCells } from './experiment-page';
import { ProvisionalKey } from './provisional-key';
import { blocksSoFar, revisionOf, useProvisional } from './running';
import { useSide } from './side-picker';

/** A user would take a window that keeps still for longer than this to have hung. */
const LONG_STILL_NS = 5e9;

const READER: Reader = { output: 'window', choices: {} };

/** Two rows of tall charts fit in a window of this height. */
const TALL_WINDOW_PX = 900;
const chartHeight = (): 'medium' | 'tall' => (innerHeight >= TALL_WINDOW_PX ? 'tall' : 'medium');

interface Props {
  report: ExperimentReport;
  session: MeasuredSession;
  provisional: Result[];
}

/** An experiment's first chart, which is drawn anew only when it has new figures. */
const FirstChart = memo(
  function FirstChart({ report, session, provisional }: Props): ReactNode {
    const blocks = shownIn('window', blocksSoFar(report, session, provisional, READER));
    const first = blocks.find((block) => block.kind === 'chart');
    if (!first) return null;
    const charts = first.charts.map((each): Chart =>
      each.type === 'lines' ? { ...each, xGuides: [], height: chartHeight() } : each,
    );
    return <Blocks blocks={[{ kind: 'chart', title: `${report.title}: ${first.title}`, charts }]} plainCharts />;
  },
  (before, after) => revisionOf(before) === revisionOf(after),
);

/** The latest experiment comes first, so that what is filling is in sight on a small screen. */
function Charts(): ReactNode {
  const { side, session } = useSide();
  const provisional = useProvisional();
  if (!session) return null;
  const reached = new Set([...session.results, ...provisional].map(({ experiment }) => experiment));
  return [...reached].reverse().map((name) => {
    const report = REPORTS.find(({ experiment }) => experiment?.name === name)?.experiment;
    const own = provisional.filter(({ experiment }) => experiment === name);
    return report && <FirstChart key={`${name} ${side}`} report={report} session={session} provisional={own} />;
  });
}

/** What the overview shows until a run has ended. */
export function RunInProgress(): ReactNode {
  const { session } = useSide();
  const progress = useShared((state) => state.progress);
  // Only `dvfs` has no chart that fills.
  const hasCharts = session?.settings.experiments.some((name) => name !== 'dvfs');
  const isBeside = hasCharts && Boolean(session?.board.domains.length);
  const stillNs = progress?.outlook?.stillNs ?? 0;
  const still =
    stillNs > LONG_STILL_NS ? ` The window keeps still for ${formatRough(stillNs)}, to stay out of it.` : '';
  return (
    <>
      <div className="row">
        <Answer>{progress?.outlook ? `Measuring ${progress.label}.${still}` : 'Measuring…'}</Answer>
        <span className="spacer" />
        {hasCharts && !still && <ProvisionalKey />}
      </div>
      {session && <FailedCells session={session} />}
      <div className={isBeside ? 'filling beside-clocks' : 'filling'}>
        <div className="filling-clocks">
          <RunClocks height={chartHeight()} />
        </div>
        <Charts />
      </div>
    </>
  );
}
