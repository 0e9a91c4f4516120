import type { ReactNode } from 'react';
import { dvfsAnswer } from '~/features/dvfs/analysis';
import { frameAnswer, frameSizes } from '~/features/frame/analysis';
import { comparisonAnswer } from '~/features/governor/analysis';
import { workbenchAnswer } from '~/features/kernel/analysis/answer';
import type { MeasuredSession } from '~/core/session/schema';
import { Answer } from '~/renderer/parts/answer';
import { FailedCells } from '~/features/run/view/experiment-page';
import { useSide } from '~/features/run/view/side-picker';
import { SkippedCells } from '~/features/run/view/skipped-cells';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { frameChart } from '~/features/frame/report';
import { Blocks } from '~/renderer/parts/blocks';
import type { View } from '~/renderer/view';
import { SessionCaption } from './caption';
import { ComparisonFinding, DvfsFinding } from './clock-findings';
import { conditionBlocks, factsPanel } from '../report';
import { Findings } from '~/features/advice/view/findings';
import { UnsaidWarnings } from '~/features/advice/view/notices';
import { useAdvice } from '~/features/advice/view/use-advice';
import { HeadlineCard } from './headline-card';
import { TraceOverview } from './trace-overview';
import { Welcome } from './welcome';

function Summary({ session, views }: { session: MeasuredSession; views: readonly View[] }): ReactNode {
  const measuring = useIsMeasuring();
  const cards = views.flatMap((view) => {
    const headline = view.headline?.(session);
    return headline ? [{ view, headline }] : [];
  });
  const nothing = measuring ? 'Measuring the first cases…' : 'This session has no results.';
  const answer =
    comparisonAnswer(session) ??
    frameAnswer(session) ??
    cards.at(-1)?.headline.answer ??
    dvfsAnswer(session) ??
    (session.kind === 'sweep' ? workbenchAnswer(session) : null) ??
    nothing;
  const advice = useAdvice();
  const findings = advice?.findings ?? [];
  // A finding that leads to a view has said what that view's answer would.
  const others = cards.filter(
    ({ view, headline }) =>
      headline.answer !== answer &&
      !findings.some(({ next }) => next?.to === 'view' && next.id === view.id && !next.page),
  );
  return (
    <>
      <Answer>{answer}</Answer>
      <FailedCells session={session} />
      <UnsaidWarnings session={session} advice={advice} />
      {advice && <Findings advice={advice} answer={answer} />}
      <ComparisonFinding session={session} />
      <DvfsFinding
        session={session}
        said={[answer, ...findings.flatMap(({ evidence }) => evidence.map(({ text }) => text))]}
      />
      {cards.length > 0 && (
        <div className="headlines" role="group" aria-label="Headline costs">
          {cards.map((card) => (
            <HeadlineCard key={card.view.id} {...card} />
          ))}
        </div>
      )}
      <Blocks blocks={frameChart(session, frameSizes(session).at(-1) ?? 0)} />
      {others.length > 0 && (
        <Blocks
          blocks={[
            factsPanel(
              'In short',
              Object.fromEntries(others.map(({ view, headline }) => [view.title, headline.answer])),
            ),
          ]}
        />
      )}
      <div className="side-by-side always">
        <Blocks blocks={conditionBlocks(session)} />
      </div>
      <SkippedCells skipped={session.skipped} />
    </>
  );
}

function Body({ views }: { views: readonly View[] }): ReactNode {
  const trace = useShared(({ session }) => (session?.kind === 'trace' ? session : null));
  const session = useSide().session ?? trace;
  if (!session) return <Welcome />;
  return (
    <>
      <SessionCaption session={session} />
      {session.trace ? <TraceOverview session={session} /> : <Summary session={session} views={views} />}
    </>
  );
}

export const views: View[] = [{ id: 'overview', title: 'Overview', fits: () => true, Body }];
