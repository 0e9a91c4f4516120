import type { ReactNode } from 'react';
import type { Block } from '~/core/report/blocks';
import { sizeChart } from '~/core/report/results';
import { resultsOf } from '~/core/results/select';
import type { MeasuredSession } from '~/core/session/schema';
import { RunClocks } from '~/features/board/view/run-clocks';
import { frameSizes } from '~/features/frame/analysis';
import { frameChart } from '~/features/frame/report';
import { Blocks } from '~/renderer/parts/blocks';
import { StrategyBars } from './strategy-bars';

const BY_SIZE = [
  { experiment: 'alloc', metric: 'total', colour: 'allocate', subject: 'Allocation cost' },
  { experiment: 'transfer', metric: 'to-device', colour: 'transfer', subject: 'Transfer time' },
];

function costBySize(session: MeasuredSession): Block[] {
  for (const { experiment, metric, colour, subject } of BY_SIZE) {
    if (resultsOf(session, { experiment, metric }).length === 0) continue;
    const title = `${subject} by size`;
    const options = { experiment, metric, colour, title, label: title, notes: ['Both axes are logarithmic.'] };
    return sizeChart(session, { output: 'window' }, options);
  }
  return [];
}

/** Allocation cost by size, transfer against compute, and the clocks. A run without allocation has its transfers by size. */
export function RunPicture({ session }: { session: MeasuredSession }): ReactNode {
  const [frames] = frameChart(session, frameSizes(session).at(-1) ?? 0);
  // With nothing to set beside the chart, the experiments' stretches go under it.
  const isStacked = !frames && session.board.domains.length === 0;
  return (
    <div className={isStacked ? 'run-picture stacked' : 'run-picture'}>
      <Blocks blocks={costBySize(session)} />
      <div>
        {frames?.kind === 'chart' && frames.charts[0]?.type === 'bars' && (
          <StrategyBars block={frames} chart={frames.charts[0]} />
        )}
        <RunClocks height={frames ? 'short' : 'medium'} />
      </div>
    </div>
  );
}
