import type { ReactNode } from 'react';
import type { Headline } from '~/core/report/feature';
import type { MeasuredSession, RunSession } from '~/core/session/schema';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { Answer } from '~/renderer/parts/answer';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { isUnbannered } from '~/renderer/shell/banners';
import { outputTexts, timeText } from '../analysis/wording';
import { report } from '../report';
import { BackToTraceButton, ReplayButton } from './buttons';

export function replayHeadline(session: MeasuredSession): Headline | undefined {
  const [result] = session.results;
  if (session.kind !== 'run' || !session.replay || !result) return undefined;
  const answer = `${timeText(session.replay)} ${outputTexts(session.replay)[0]}`;
  return { result, caption: 'The replayed frame', colour: 'compute', answer };
}

export function ReplayPage({ session }: { session: RunSession }): ReactNode {
  const [first, ...rest] = report.experiment!.blocks(session, useReader());
  return (
    <>
      <Answer>{first?.kind === 'text' ? first.lines.join(' ') : ''}</Answer>
      <Blocks blocks={rest} />
      <SessionWarnings session={session} shows={isUnbannered} />
      <div className="row">
        <BackToTraceButton />
        <ReplayButton label="Replay again…" />
      </div>
    </>
  );
}
