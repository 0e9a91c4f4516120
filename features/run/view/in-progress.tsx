import './in-progress.css';
import type { ReactNode } from 'react';
import { shownIn, type Block, type ChartBlock } from '~/core/report/blocks';
import type { Chart } from '~/core/report/chart';
import { formatRough } from '~/core/units/rough';
import { RunClocks } from '~/features/board/view/run-clocks';
import { REPORTS } from '~/features/reports';
import { Answer } from '~/renderer/parts/answer';
import { Blocks } from '~/renderer/parts/blocks';
import { useShared } from '~/renderer/shared-state';
import { FailedCells } from './experiment-page';
import { ProvisionalKey } from './provisional-key';
import { blocksSoFar, useProvisional } from './running';
import { useSide } from './side-picker';

/** A user would take a window that keeps still for longer than this to have hung. */
const LONG_STILL_NS = 5e9;

function compact({ title, charts }: ChartBlock, experiment: string): ChartBlock {
  const lowered = charts.map((chart): Chart => (chart.type === 'lines' ? { ...chart, height: 'medium' } : chart));
  return { kind: 'chart', title: `${experiment}: ${title}`, charts: lowered };
}

/** The first experiment's chart stays, beside that of the latest which has one. Only these two are drawn in a pause. */
function Charts(): ReactNode {
  const { session } = useSide();
  const provisional = useProvisional();
  if (!session) return null;
  const reached = new Set([...session.results, ...provisional].map(({ experiment }) => experiment));
  const chartsOf = (name: string): ChartBlock[] => {
    const report = REPORTS.find(({ experiment }) => experiment?.name === name)?.experiment;
    if (!report) return [];
    const blocks = shownIn('window', blocksSoFar(report, session, provisional, { output: 'window', choices: {} }));
    return blocks.flatMap((block) => (block.kind === 'chart' ? compact(block, report.title) : []));
  };
  const [first = '', ...later] = reached;
  const [lead, second] = chartsOf(first);
  const latest = later.reduceRight<ChartBlock | undefined>((found, name) => found ?? chartsOf(name)[0], undefined);
  const blocks: Block[] = [lead, latest ?? second].flatMap((block) => block ?? []);
  return (
    <div className="filling">
      <Blocks blocks={blocks} plainCharts />
    </div>
  );
}

/** What the overview shows until a run has ended. */
export function RunInProgress(): ReactNode {
  const { session } = useSide();
  const progress = useShared((state) => state.progress);
  const stillNs = progress?.outlook?.stillNs ?? 0;
  const still = stillNs > LONG_STILL_NS ? ` The window keeps still for ${formatRough(stillNs)}, to stay out of it.` : '';
  return (
    <>
      <div className="row">
      <Answer>{progress?.outlook ? `Measuring ${progress.label}.${still}` : 'Measuring…'}</Answer>
      <span className="spacer" />
      {!still && <ProvisionalKey />}
      </div>
      <RunClocks />
      <Charts />
      {session && <FailedCells session={session} />}
    </>
  );
}
