import type { ReactNode } from 'react';
import { withoutRerun } from '~/core/results/verdict-text';
import type { MeasuredSession } from '~/core/session/schema';
import { Caveats, UnsaidWarnings } from '~/features/advice/view/caveats';
import { Findings } from '~/features/advice/view/findings';
import { useAdvice } from '~/features/advice/view/use-advice';
import { dvfsAnswer } from '~/features/dvfs/analysis';
import { frameAnswer } from '~/features/frame/analysis';
import { comparisonAnswer, leadingComparison } from '~/features/governor/analysis';
import { shortfallOf } from '~/features/run/analysis/shortfall';
import { FailedCells } from '~/features/run/view/experiment-page';
import { RunAnswer } from '~/features/run/view/longer-button';
import { SidePicker } from '~/features/run/view/side-picker';
import { SkippedCells } from '~/features/run/view/skipped-cells';
import { Fold } from '~/renderer/parts/fold';
import { useIsMeasuring } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { SessionCaption } from './caption';
import { ClockAnswers } from './clock-answers';
import { Conditions } from './conditions';
import { HeadlineCard } from './headline-card';
import { RunPicture } from './run-picture';

export function RunOverview({ session, views }: { session: MeasuredSession; views: readonly View[] }): ReactNode {
  const advice = useAdvice();
  const nothing = useIsMeasuring() ? 'Measuring…' : 'This session has no results.';
  const cards = views.flatMap((view) => {
    const headline = view.headline?.(session);
    return headline ? [{ view, headline }] : [];
  });
  const answers = [
    { text: comparisonAnswer(session), experiment: leadingComparison(session)?.experiment },
    { text: frameAnswer(session), experiment: 'frame' },
    ...cards.map(({ headline }) => ({ text: headline.answer, experiment: headline.result.experiment })),
    { text: dvfsAnswer(session), experiment: 'dvfs' },
  ];
  const lead = answers.find(({ text }) => text);
  const text = lead?.text ?? nothing;
  const answer = withoutRerun(text, session);
  const shortfall = shortfallOf(session);
  return (
    <>
      <SessionCaption session={session}>
        <SidePicker />
      </SessionCaption>
      <div className="lead">
        <RunAnswer text={text} session={session} experiment={lead?.experiment} />
        {shortfall && (
          <p className="caveat" role="note">
            {shortfall}
          </p>
        )}
        <Caveats session={session} advice={advice} />
      </div>
      <FailedCells session={session} />
      <RunPicture session={session} />
      <UnsaidWarnings session={session} advice={advice} />
      {advice && <Findings advice={advice} session={session} answer={answer} />}
      {lead && (
        <Fold title="Each experiment in short">
          {cards.length > 0 && (
            <div className="headlines" role="group" aria-label="Headline costs">
              {cards.map((card) => (
                <HeadlineCard key={card.view.id} {...card} />
              ))}
            </div>
          )}
          <ClockAnswers session={session} />
        </Fold>
      )}
      <Conditions session={session} />
      <SkippedCells skipped={session.skipped} />
    </>
  );
}
