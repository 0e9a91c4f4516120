import type { ReactNode } from 'react';
import type { Headline } from '~/core/report/feature';
import type { MeasuredSession } from '~/core/session/schema';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { Answer } from '~/renderer/parts/answer';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { useShared } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { isUnbannered } from '~/renderer/shell/banners';
import { outputTexts, timeText } from '../analysis/wording';
import { report } from '../report';
import { ReplayButton } from './buttons';

function headline(session: MeasuredSession): Headline | undefined {
  const [result] = session.results;
  if (session.kind !== 'run' || !session.replay || !result) return undefined;
  const answer = `${timeText(session.replay)} ${outputTexts(session.replay)[0]}`;
  return { result, caption: 'The replayed frame', colour: 'compute', answer };
}

function Body(): ReactNode {
  const [session, reader] = [useShared((state) => state.session), useReader()];
  if (session?.kind !== 'run') return null;
  const [first, ...rest] = report.experiment!.blocks(session, reader);
  return (
    <>
      <Answer>{first?.kind === 'text' ? first.lines.join(' ') : ''}</Answer>
      <Blocks blocks={rest} />
      <SessionWarnings session={session} shows={isUnbannered} />
      <div className="row">
        <ReplayButton label="Replay again…" />
      </div>
    </>
  );
}

const isReplay: View['fits'] = ({ session }) => session?.kind === 'run' && Boolean(session.replay);

export const views: View[] = [{ id: 'replay', title: 'Replay', fits: isReplay, leads: isReplay, Body, headline }];
