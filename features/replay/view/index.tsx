import type { ReactNode } from 'react';
import { chart, list, type Block } from '~/core/report/blocks';
import { timeBar } from '~/core/report/results';
import type { Replay } from '~/core/session/replay';
import type { RunSession } from '~/core/session/schema';
import { formatNs } from '~/core/units/format';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { SessionCaption } from '~/features/overview/view/caption';
import { Conditions } from '~/features/overview/view/conditions';
import { lineText } from '~/features/trace/analysis/sites/wording';
import { TraceAgainButton } from '~/features/trace/view/launch/trace-again-button';
import { bridge } from '~/renderer/bridge';
import { Answer } from '~/renderer/parts/answer';
import { Blocks } from '~/renderer/parts/blocks';
import { Notice } from '~/renderer/parts/notice';
import { useShared } from '~/renderer/shared-state';
import { isUnbannered } from '~/renderer/shell/banners';
import type { View } from '~/renderer/view';
import { caveatsOf, outputTexts, timeText } from '../analysis/wording';
import { ReplayButton } from './buttons';
import { TraceSiteLink } from './trace-site-link';

const TONES = { identical: 'ok', varies: 'note', different: 'warning' } as const;

function timeBlocks({ results }: RunSession, { tracedFrameNs, isPaced }: Replay): Block[] {
  const replayed = results.map((result) => {
    const label = result.conditions.governor === 'performance' && results.length > 1 ? 'replayed, pinned' : 'replayed';
    return timeBar(label, result, [{ name: 'time', value: result.medianNs, colour: 'compute' }]);
  });
  const parts = [{ name: 'time', value: tracedFrameNs, colour: 'rule-strong' }];
  const traced = { label: isPaced ? 'traced, less pacing' : 'traced', parts, text: formatNs(tracedFrameNs) };
  return chart('Frame time', { type: 'bars', label: 'Frame time', unit: 'ns', bars: [...replayed, traced] });
}

function Output({ replay }: { replay: Replay }): ReactNode {
  const site = replay.first?.kernelSite ?? replay.first?.site;
  const link = site && site.line !== null && <TraceSiteLink site={site}>{lineText(site)}</TraceSiteLink>;
  return (
    <Notice tone={TONES[replay.output ?? 'varies']} action={link}>
      {outputTexts(replay).join(' ')}
    </Notice>
  );
}

function NextSteps(): ReactNode {
  if (useShared(({ traceBehind }) => traceBehind === null)) {
    return (
      <div className="row">
        <button onClick={() => void bridge.call('open', null)}>Open the trace…</button>
        <span className="soft">The captured frame is in its trace, which is not open.</span>
      </div>
    );
  }
  return (
    <div className="row">
      <ReplayButton label="Replay again…" />
      <TraceAgainButton />
    </div>
  );
}

function Body(): ReactNode {
  const session = useShared((state) => state.session);
  if (session?.kind !== 'run' || !session.replay) return null;
  const { replay } = session;
  return (
    <>
      <SessionCaption session={session} />
      <Answer>{timeText(replay)}</Answer>
      <Output replay={replay} />
      <Blocks blocks={[...timeBlocks(session, replay), ...list(caveatsOf(replay))]} />
      <SessionWarnings session={session} shows={isUnbannered} />
      <NextSteps />
      <Conditions session={session} />
    </>
  );
}

const isReplay: View['fits'] = ({ session }) => session?.kind === 'run' && Boolean(session.replay);

export const views: View[] = [{ id: 'replay', title: 'Replay', fits: isReplay, leads: isReplay, Body }];
