import type { ExperimentReport } from '~/core/report/feature';
import type { Reader } from '~/core/report/reader';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import type { View } from '~/renderer/view';
import { memo, type ReactNode } from 'react';
import { resultsOf } from '~/core/results/select';
import { skipNotes } from '~/core/results/skipped';
import { measuredOf } from '~/core/session/kinds';
import { MARKS, type Mark, type MeasuredSession } from '~/core/session/schema';
import { counted } from '~/core/text';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { Answer } from '~/renderer/parts/answer';
import { Notice } from '~/renderer/parts/notice';
import { Panel } from '~/renderer/parts/panel';
import { Marks } from '~/renderer/parts/marks';
import { SidePicker, useSide } from './side-picker';
import { SkippedCells } from './skipped-cells';
import { StartButtons } from '~/renderer/parts/start-buttons';

/** Gives what goes in the slots of an experiment's report, by name. */
type Slots = (session: MeasuredSession, reader: Reader) => Record<string, ReactNode>;

interface Props {
  report: ExperimentReport;
  slots?: Slots;
  /** This is offered while there are no results. */
  start?: ReactNode;
}

/** Within a run, cells are only ever added; so equal counts mean that the experiment has nothing new. */
function revisionOf({ report, session }: Props & { session: MeasuredSession }): unknown {
  if (session.status !== 'running') return session;
  const counts = [session.results, session.skipped].map(
    (cells) => cells.filter((cell) => cell.experiment === report.name).length,
  );
  return JSON.stringify([session.startedAt, counts, session.timestamps]);
}

/** Keeps a pause short by leaving the charts alone while the run is at another experiment. */
const Settled = memo(
  function Settled({ report, slots, session }: Props & { session: MeasuredSession }): ReactNode {
    const reader = useReader();
    const blocks = report.blocks(session, reader);
    const [first] = blocks;
    const answer = first?.kind === 'text' && first.isAnswer ? first.lines.join(' ') : null;
    return (
      <>
        <Answer>{answer ?? `Too little of ${report.name} was measured for an answer.`}</Answer>
        <FailedCells session={session} experiment={report.name} />
        <Blocks blocks={answer ? blocks.slice(1) : blocks} slots={slots?.(session, reader)} />
      </>
    );
  },
  (before, after) => revisionOf(before) === revisionOf(after),
);

/** An experiment's report, with its empty states, the cells not measured, and the key to its terms. */
export function ExperimentPage({ report, slots, start = <StartButtons /> }: Props): ReactNode {
  const experiment = report.name;
  const { side, session } = useSide();
  const skipped = session?.skipped.filter((skip) => skip.experiment === experiment) ?? [];
  const measured = session !== null && resultsOf(session, { experiment }).length > 0;
  return (
    <>
      {session?.settings.experiments.includes(experiment) && <SidePicker />}
      {measured ? (
        <Settled key={side} report={report} slots={slots} session={session} />
      ) : (
        <NoResults experiment={experiment} skipped={skipped.length > 0} start={start} />
      )}
      <SkippedCells skipped={skipped} />
      {measured && <Terms session={session} experiment={experiment} />}
    </>
  );
}

export function experimentView(report: ExperimentReport, slots?: Slots): View {
  const { title, headline } = report;
  const fits: View['fits'] = ({ session }) => measuredOf(session)?.settings.experiments.includes(report.name) ?? false;
  return {
    id: title.toLowerCase(),
    title,
    fits,
    headline,
    Body: () => <ExperimentPage report={report} slots={slots} />,
  };
}

/** This notice sits under a view's answer, since a failure may be why a strategy is missing from it. */
export function FailedCells({ session, experiment }: { session: MeasuredSession; experiment?: string }): ReactNode {
  const failed = session.skipped.filter(
    (skip) => skip.kind === 'failed' && (experiment ?? skip.experiment) === skip.experiment,
  );
  const [first, ...others] = skipNotes(failed);
  if (!first) return null;
  return (
    <Notice tone="problem" title={`${counted(failed.length, 'case')} failed`}>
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
  const session = useShared((state) => state.session);
  const summary = useShared(({ machine }) => machine?.catalog.find(({ name }) => name === experiment)?.summary);
  const measuring = useIsMeasuring();
  let answer = 'Nothing has been measured yet.';
  if (session) {
    if (session.trace || !session.settings.experiments.includes(experiment))
      answer = `This session leaves out ${experiment}.`;
    else if (measuring) answer = `The run has no ${experiment} results yet.`;
    else if (skipped) answer = `No case of ${experiment} could be measured.`;
    else answer = `The run ended before it reached ${experiment}.`;
  }
  return (
    <>
      <Answer>{answer}</Answer>
      {summary && <p className="soft">{summary}.</p>}
      {!measuring && !skipped && start}
    </>
  );
}

function Terms({ session, experiment }: { session: MeasuredSession; experiment: string }): ReactNode {
  const results = resultsOf(session, { experiment });
  const variants = session.experiments.find(({ name }) => name === experiment)?.variants ?? [];
  const marks = (Object.keys(MARKS) as Mark[]).filter((mark) => results.some((result) => result.marks.includes(mark)));
  return (
    <Panel title="Key">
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
