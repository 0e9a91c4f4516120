import type { ReactNode } from 'react';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { useShared } from '~/renderer/shared-state';
import { traceBlocks } from '../report';
import { MEMORY_TITLE } from '../report/charts';
import { FrameTimes } from './frame-times';
import { linkedCells } from './links';
import { ProgramOutput } from './program-output';
import { showOnTimeline } from './timeline/store';

export function Tables(): ReactNode {
  const session = useShared((state) => state.session);
  const output = useShared((state) => state.output);
  const reader = useReader();
  if (!session?.trace) return null;
  const { trace } = session;
  const [peakNs, marginNs] = [trace.memory.peakAtNs, trace.endNs / 1000];
  const showPeak = (): void => void showOnTimeline({ fromNs: peakNs - marginNs, toNs: peakNs + marginNs });
  return (
    <Blocks
      plainCharts
      blocks={traceBlocks(session, reader)}
      slots={{ frameTimes: <FrameTimes session={session} />, output: output && <ProgramOutput output={output} /> }}
      controls={{ [MEMORY_TITLE]: <button onClick={showPeak}>Show the peak</button> }}
      renderCell={linkedCells(trace)}
    />
  );
}
