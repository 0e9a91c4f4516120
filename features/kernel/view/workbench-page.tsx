import { useMemo, type KeyboardEvent, type ReactNode } from 'react';
import type { Session } from '~/core/session/schema';
import { SessionWarnings } from '~/features/board/view/session-warnings';
import { SessionCaption } from '~/features/overview/view/caption';
import { Conditions } from '~/features/overview/view/conditions';
import { useChoice } from '~/renderer/choices';
import { Answer } from '~/renderer/parts/answer';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { Notice } from '~/renderer/parts/notice';
import { useCanRun } from '~/renderer/settings/store';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { isUnbannered } from '~/renderer/shell/banners';
import { briefAnswer, withTracedSize } from '../report/decision';
import { unlikeTraceText } from '../report/whole-frame';
import { trialBlocks } from '../report/details';
import { alarmBlocks, faultNotices } from '../report/faults';
import { rankingBlocks } from '../report/ranking';
import { togetherBlocks } from '../report/whole-frame';
import { kernelOf, measureFrame, obstacleIn, sweep } from './actions';
import { replaceDraft, useBuilds } from './build';
import { sweptKernel, useDrafts, useIsCaptured } from './draft';
import { SourcePanel } from './editor/source-panel';
import { HeatMap } from './heat-map';
import { LaunchPanel } from './launch-panel';
import { isSame } from './options';
import { DataNotice, useIsTraceOpen } from './origin';
import { Verdict } from './verdict';

/** Says why the draft cannot be swept, if there is a reason that the user can mend. */
function useObstacle(): string | undefined {
  const kernels = useBuilds((builds) => builds.kernels);
  const draft = useDrafts((drafts) => drafts.draft);
  const isOpen = useIsTraceOpen(draft);
  return draft.traced?.captured && !isOpen ? 'Its trace is not open.' : obstacleIn(draft, kernels);
}

function SweepButtons(): ReactNode {
  const isCaptured = useIsCaptured();
  const error = useObstacle();
  const disabled = !useCanRun() || error !== undefined;
  return (
    <>
      {!isCaptured && (
        <button
          disabled={disabled}
          title={error ?? 'Times a whole frame with this kernel: upload, launch and download'}
          onClick={() => void measureFrame()}
        >
          Measure a frame
        </button>
      )}
      <button className="primary" disabled={disabled} title={error ?? 'Ctrl+Enter'} onClick={() => void sweep()}>
        Sweep
      </button>
    </>
  );
}

function StaleNotice(): ReactNode {
  const swept = useShared(sweptKernel);
  const kernels = useBuilds((builds) => builds.kernels);
  const matches = useDrafts(({ draft }) => !swept || isSame(kernelOf(swept, kernels), kernelOf(draft, kernels)));
  const measuring = useIsMeasuring();
  if (!swept || matches) return null;
  const restore = (
    <button className="small" disabled={measuring} onClick={() => replaceDraft(swept)}>
      Show what was swept
    </button>
  );
  return (
    <Notice tone="warning" action={restore}>
      The results no longer match the editor.
    </Notice>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey && event.key === 'Enter' && !event.repeat) void sweep();
}

/** A sweep of a trace may have several kernels. This gives it as one of the kernel that the user has picked. */
function usePickedKernel(): { session: Session | null; picker: ReactNode; isFirst: boolean } {
  const session = useShared((state) => state.session);
  const all =
    session?.kind === 'sweep' && session.workbench ? [session.workbench, ...(session.otherWorkbenches ?? [])] : [];
  const [picked, pick] = useChoice('swept-kernel', [...all.keys()], 0);
  const first = useMemo(
    () => session?.workbench && withTracedSize(session.workbench, session.settings.kernel),
    [session],
  );
  if (session?.kind !== 'sweep' || !first) return { session, picker: null, isFirst: true };
  if (all.length === 1) return { session: { ...session, workbench: first }, picker: null, isFirst: true };
  const picker = (
    <div className="row">
      <select aria-label="Swept kernel" value={picked} onChange={({ target }) => pick(Number(target.value))}>
        {all.map(({ label, kernel }, at) => (
          <option key={at} value={at}>
            {label ?? kernel}
          </option>
        ))}
      </select>
      <Blocks blocks={togetherBlocks(session)} />
    </div>
  );
  return { session: { ...session, workbench: all[picked]! }, picker, isFirst: picked === 0 };
}

function useInvitation(): string {
  return useDrafts(({ draft: { traced, name = 'this kernel' } }) => {
    if (!traced) return 'Paste or open a kernel, and sweep it to find its best local size on this device.';
    return traced.captured
      ? `Sweep ${name} on its captured data, as it is or with your edit.`
      : `Sweep ${name} to find its best local size.`;
  });
}

export function WorkbenchPage(): ReactNode {
  const { session, picker, isFirst } = usePickedKernel();
  const sweeping = useIsMeasuring() && session?.status === 'running' && session.kind === 'sweep';
  const reader = useReader();
  const invitation = useInvitation();
  const workbench = session?.workbench;
  const unlike = session?.kind === 'sweep' && session.status !== 'running' && unlikeTraceText(session);
  const hasTimes = workbench && !workbench.noVerdict;
  const answer =
    (session?.kind === 'sweep' ? briefAnswer(session) : null) ?? (sweeping ? 'Building the kernel…' : invitation);
  return (
    <>
      <div className={workbench ? 'bench with-results' : 'bench'} onKeyDown={onKeyDown}>
        <Answer>{answer}</Answer>
        {unlike && (
          <p className="caveat" role="note">
            {unlike}
          </p>
        )}
        {picker}
        <DataNotice />
        <div className="bench-columns">
          <SourcePanel notice={workbench && <StaleNotice />}>
            <SweepButtons />
          </SourcePanel>
          <div className="bench-side">
            {workbench && (
              <div className="bench-result">
                <Blocks blocks={alarmBlocks(workbench)} />
                {hasTimes && (
                  <Verdict session={session} workbench={workbench} swept={isFirst ? session.settings.kernel : null} />
                )}
                <Blocks blocks={faultNotices(workbench)} />
              </div>
            )}
            <LaunchPanel />
          </div>
        </div>
      </div>
      {workbench && <SessionWarnings session={session} shows={isUnbannered} />}
      {hasTimes && (
        <div className="sweep-results">
          <HeatMap workbench={workbench} />
          {!sweeping && <Blocks blocks={rankingBlocks(session, workbench, reader)} />}
        </div>
      )}
      {workbench && <Blocks blocks={trialBlocks(workbench)} />}
      {session?.kind === 'sweep' && !sweeping && (
        <>
          <SessionCaption session={session} />
          <Conditions session={session} />
        </>
      )}
    </>
  );
}
