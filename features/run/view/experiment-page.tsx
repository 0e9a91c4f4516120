import type { ExperimentReport } from '~/core/report/feature';
import type { Reader } from '~/core/report/reader';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import type { View } from '~/renderer/view';
import { memo, useEffect, type ReactNode } from 'react';
import { resultsOf } from '~/core/results/select';
import { skipNotes } from '~/core/results/skipped';
import { measuredOf } from '~/core/session/kinds';
import { MARKS, type Mark, type MeasuredSession, type Result } from '~/core/session/schema';
import { counted } from '~/core/text';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { Answer } from '~/renderer/parts/answer';
import { Notice } from '~/renderer/parts/notice';
import { Panel } from '~/renderer/parts/panel';
import { Marks } from '~/renderer/parts/marks';
import { withLongerSlots } from '../analysis/longer';
import { LongerButton, RunAnswer } from './longer-button';
import { SidePicker, useSide } from './side-picker';
import { SkippedCells } from './skipped-cells';
import { ProvisionalKey } from './provisional-key';
import { blocksSoFar, revisionOf, useProvisional } from './running';
import { RunClocks } from '~/features/board/view/run-clocks';
import { keepForNextRun } from '~/renderer/choices';

/** Gives what goes in the slots of an experiment's report, by name. */
type Slots = (session: MeasuredSession, reader: Reader) => Record<string, ReactNode>;

interface Props {
  report: ExperimentReport;
  slots?: Slots;
  /** A page that is on offer without results, as that of `dvfs` is, has this to start its experiment. */
  start?: ReactNode;
}

type Shown = Props & { session: MeasuredSession; provisional: Result[] };

/** Keeps a pause short by leaving the charts alone while the run is at another experiment. */
const Figures = memo(
  function Figures({ report, slots, session, provisional }: Shown): ReactNode {
    const reader = useReader();
    const blocks = blocksSoFar(report, session, provisional, reader);
    const isRunning = session.status === 'running';
    const [first] = blocks;
    const answer = first?.kind === 'text' && first.isAnswer ? first.lines.join(' ') : null;
    const lack = isRunning ? 'Measuring…' : `Too little was measured for an answer.`;
    return (
      <>
        <RunAnswer text={answer ?? lack} session={session} experiment={report.name} />
        {isRunning && <ProvisionalKey />}
        <FailedCells session={session} experiment={report.name} />
        <Blocks blocks={withLongerSlots(answer ? blocks.slice(1) : blocks, session)} slots={{ ...slots?.(session, reader), longer: <LongerButton experiments={[report.name]} /> }} plainCharts={isRunning} />
      </>
    );
  },
  (before, after) => revisionOf(before) === revisionOf(after),
);

/** An experiment's report, with what was not measured and the key to its terms. */
export function ExperimentPage({ report, slots, start }: Props): ReactNode {
  const experiment = report.name;
  const { side, session } = useSide();
  const provisional = useProvisional().filter((result) => result.experiment === experiment);
  const skipped = session?.skipped.filter((skip) => skip.experiment === experiment) ?? [];
  const measured = session !== null && resultsOf(session, { experiment }).length > 0;
  return (
    <>
      {session?.settings.experiments.includes(experiment) && <SidePicker />}
      {session && (measured || provisional.length > 0) ? (
        <Figures key={side} report={report} slots={slots} session={session} provisional={provisional} />
      ) : (
        <NoResults experiment={experiment} skipped={skipped.length > 0} start={start} />
      )}
      <SkippedCells skipped={skipped} />
      {measured && <Terms session={session} experiment={experiment} />}
    </>
  );
}

/** The view is listed while its experiment may still come, and afterwards only if the run reached it. */
export function experimentView(report: ExperimentReport, slots?: Slots): View {
  const { name, title, headline } = report;
  const id = title.toLowerCase();
  const fits: View['fits'] = (state) => {
    const session = measuredOf(state.session);
    if (!session?.settings.experiments.includes(name)) return false;
    const isOwn = ({ experiment }: { experiment: string }): boolean => experiment === name;
    return session.status === 'running' || session.results.some(isOwn) || session.skipped.some(isOwn);
  };
  function Body(): ReactNode {
    useEffect(() => keepForNextRun({ view: id }), []);
    return <ExperimentPage report={report} slots={slots} />;
  }
  return { id, title, fits, headline, Body };
}

/** This notice sits under a view's answer, since a failure may be why a strategy is missing from it. */
export function FailedCells({ session, experiment }: { session: MeasuredSession; experiment?: string }): ReactNode {
  const failed = session.skipped.filter(
    (skip) => skip.kind === 'failed' && (experiment ?? skip.experiment) === skip.experiment,
  );
  const [first, ...others] = skipNotes(failed);
  if (!first) return null;
  return (
    <Notice tone="problem" title={`${counted(failed.length, 'measurement')} failed`}>
      {first.cells}: {first.reason} {others.length > 0 && 'All are listed below, under “Not measured”.'}
    </Notice>
  );
}

function NoResults({
  experiment,
  skipped,
  start,
}: {
  experiment: string;
  skipped: boolean;
  start: ReactNode;
}): ReactNode {
  const isPlanned = useShared(
    ({ session }) => session?.status === 'running' && measuredOf(session)?.settings.experiments.includes(experiment),
  );
  const isNow = useShared(({ progress }) => progress?.activity === experiment);
  const summary = useShared(({ machine }) => machine?.catalog.find(({ name }) => name === experiment)?.summary);
  const measuring = useIsMeasuring();
  let answer = skipped ? 'None of this could be measured.' : 'This has not been measured.';
  if (isPlanned && !skipped) answer = isNow ? 'Measuring…' : 'The run has not reached this yet.';
  return (
    <>
      <Answer>{answer}</Answer>
      {summary && <p className="soft">{summary}.</p>}
      {isPlanned && <RunClocks />}
      {!measuring && !skipped && start}
    </>
  );
}

function Terms({ session, experiment }: { session: MeasuredSession; experiment: string }): ReactNode {
  const results = resultsOf(session, { experiment });
  const variants = session.experiments.find(({ name }) => name === experiment)?.variants ?? [];
  const marks = (Object.keys(MARKS) as Mark[]).filter((mark) => results.some((result) => result.marks.includes(mark)));
  return (
    <Panel title="Key" folded>
      <dl className="facts">
        {variants
          .filter(({ name }) => results.some(({ variant }) => variant === name))
          .map(({ name, summary }) => (
            <div key={name}>
              <dt>{name}</dt>
              <dd>{summary}</dd>
            </div>
          ))}
        {marks.map((mark) => (
          <div key={mark}>
            <dt>
              <Marks marks={[mark]} />
            </dt>
            <dd className="sentence">{MARKS[mark]}.</dd>
          </div>
        ))}
      </dl>
    </Panel>
  );
}
