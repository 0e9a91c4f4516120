import type { ReactNode } from 'react';
import { sizeChart } from '~/core/report/results';
import { resultsOf } from '~/core/results/select';
import type { MeasuredSession } from '~/core/session/schema';
import { RunClocks } from '~/features/board/view/run-clocks';
import { frameSizes } from '~/features/frame/analysis';
import { frameChart } from '~/features/frame/report';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { StrategyBars } from './strategy-bars';

const BY_SIZE = [
  { experiment: 'alloc', metric: 'total', colour: 'allocate', title: 'Allocation cost by size' },
  { experiment: 'transfer', metric: 'to-device', colour: 'transfer', title: 'Time to the device, by size' },
];

/** Allocation cost by size, transfer against compute, and the clocks. A run without allocation has its transfers by size. */
export function RunPicture({ session }: { session: MeasuredSession }): ReactNode {
  const reader = useReader();
  const bySize = BY_SIZE.find(({ experiment, metric }) => resultsOf(session, { experiment, metric }).length > 0);
  const [frames] = frameChart(session, frameSizes(session).at(-1) ?? 0);
  const notes = ['Both axes are logarithmic.'];
  return (
    <div className="run-picture">
      {bySize && <Blocks blocks={sizeChart(session, reader, { ...bySize, label: bySize.title, notes })} />}
      <div>
        {frames?.kind === 'chart' && frames.charts[0]?.type === 'bars' && (
          <StrategyBars block={frames} chart={frames.charts[0]} />
        )}
        <RunClocks />
      </div>
    </div>
  );
}
