import './trace.css';
import type { ReactNode } from 'react';
import { commandLine, exitText, shortCommandLine } from '../analysis/wording';
import type { Trace } from '~/core/session/trace';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { isTracing, useShared } from '~/renderer/shared-state';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { isUnbannered } from '~/renderer/shell/banners';
import { AdvisingNotice, FindingsButton, UnmeasuredNotice } from '~/features/advice/view/notices';
import { ReplayButton } from '~/features/replay/view/buttons';
import type { View } from '~/renderer/view';
import { traceBlocks } from '../report';
import { MEMORY_TITLE } from '../report/charts';
import { FrameSplit } from './frame-split';
import { FrameTimes } from './frame-times';
import { TraceButton } from './launch/trace-button';
import { linkedCells, TraceAlerts } from './links';
import { ProgramOutput } from './program-output';
import { RecordAgainButton, RecordButton } from './record/record-button';
import { useRecordedAs } from './record/store';
import { showOnTimeline } from './timeline/store';
import { TimelinePanel } from './timeline/timeline-panel';

function Program({ trace }: { trace: Trace }): ReactNode {
  const live = useShared(isTracing);
  const printed = useShared(({ output }) => Boolean(output?.pieces.length));
  const isRepeatable = useRecordedAs() !== null;
  const { exit, settings, window } = trace;
  const outcome = exit || !window ? exitText(exit) : 'ran on';
  return (
    <div className="program">
      <code title={commandLine(settings.command)}>{shortCommandLine(settings.command)}</code>
      <span className={exit && exit.code !== 0 ? 'alarm' : 'soft'}>{live ? 'is running' : outcome}</span>
      {printed && (
        <button className="link" onClick={() => document.querySelector<HTMLElement>('.program-output')?.focus()}>
          Its output
        </button>
      )}
      <span className="spacer" />
      <FindingsButton />
      {trace.capture?.state === 'captured' && <ReplayButton label={`Replay frame ${trace.capture.frame}…`} />}
      <RecordAgainButton />
      {!isRepeatable && <TraceButton />}
      <RecordButton />
    </div>
  );
}

function Body(): ReactNode {
  const session = useShared((state) => state.session);
  const output = useShared((state) => state.output);
  const reader = useReader();
  if (!session?.trace) return null;
  const { trace } = session;
  const [peakNs, marginNs] = [trace.memory.peakAtNs, trace.endNs / 1000];
  const showPeak = (): void => void showOnTimeline({ fromNs: peakNs - marginNs, toNs: peakNs + marginNs });
  const slots = {
    status: (
      <>
        <Program trace={trace} />
        <SessionWarnings session={session} shows={isUnbannered} />
        <TraceAlerts trace={trace} />
        <AdvisingNotice />
        <UnmeasuredNotice />
      </>
    ),
    split: <FrameSplit session={session} />,
    timeline: <TimelinePanel trace={trace} />,
    frameTimes: <FrameTimes session={session} />,
    output: output && <ProgramOutput output={output} />,
  };
  return (
    <Blocks
      plainCharts
      blocks={traceBlocks(session, reader)}
      slots={slots}
      controls={{ [MEMORY_TITLE]: <button onClick={showPeak}>Show the peak</button> }}
      renderCell={linkedCells(trace)}
    />
  );
}

export const views: View[] = [
  { id: 'trace', title: 'Trace', fits: ({ session }) => session?.kind === 'trace', leads: isTracing, Body },
];
