import { measuredOf } from '~/core/session/kinds';
import { useEffect, type KeyboardEvent, type ReactNode } from 'react';
import { canStop } from '~/core/ipc';
import { workbenchAnswer } from '../analysis/answer';
import { detailBlocks } from '../report/details';
import { alarmBlocks } from '../report/faults';
import { rankingBlocks } from '../report/ranking';
import { togetherBlocks } from '../report/whole-frame';
import { Verdict } from './verdict';
import { bridge } from '~/renderer/bridge';
import type { Session } from '~/core/session/schema';
import { useChoice } from '~/renderer/choices';
import { Answer } from '~/renderer/parts/answer';
import { Blocks, useReader } from '~/renderer/parts/blocks';
import { Notice } from '~/renderer/parts/notice';
import { useCanRun } from '~/renderer/settings/store';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';
import { isAboutClocks, SessionWarnings } from '~/features/board/view/session-warnings';
import { kernelOf, measureFrame, obstacleIn, sweep } from './actions';
import { useBuilds } from './build';
import { useCapturedKernel } from './captured';
import { loadDraft, useDrafts } from './draft';
import { DraftNotices } from './draft-notices';
import { SourcePanel } from './editor/source-panel';
import { LaunchPanel } from './launch-panel';
import { errorIn, isSame } from './options';
import { HeatMap } from './heat-map';

const INVITATION = 'Paste or open a kernel and sweep it, to find the local size that suits it on this device.';
const CAPTURED_INVITATION =
  'Sweep this kernel on its captured data. Edit it first to try your change in the whole frame.';

export function SweepButtons(): ReactNode {
  const kernels = useBuilds((builds) => builds.kernels);
  const isCaptured = useCapturedKernel() !== null;
  const error = useDrafts(({ draft }) => (isCaptured ? errorIn(draft) : obstacleIn(draft, kernels)));
  const disabled = !useCanRun() || error !== undefined;
  return (
    <>
      {!isCaptured && (
        <button
          disabled={disabled}
          title={error ?? 'Runs the frame experiment with this kernel'}
          onClick={() => void measureFrame()}
        >
          Measure a frame
        </button>
      )}
      <button className="primary" disabled={disabled} title={error ?? 'Ctrl+Enter'} onClick={() => void sweep()}>
        Sweep
      </button>
      <button disabled={!useShared(canStop)} onClick={() => void bridge.call('stop', null)}>
        Stop
      </button>
    </>
  );
}

function StaleNotice(): ReactNode {
  const captured = useCapturedKernel();
  const inSession = useShared(({ session }) => measuredOf(session)?.settings.kernel);
  // A captured kernel's session has its options in other words than the draft had.
  const swept = captured?.swept ?? inSession;
  const kernels = useBuilds((builds) => builds.kernels);
  const matches = useDrafts(({ draft }) => !swept || isSame(kernelOf(swept, kernels), kernelOf(draft, kernels)));
  const measuring = useIsMeasuring();
  if (!swept || matches) return null;
  const restore = (
    <button
      className="small"
      disabled={measuring}
      onClick={() => loadDraft(swept, [], captured?.swept && { isTraced: true, captured })}
    >
      Show what was swept
    </button>
  );
  return (
    <Notice tone="warning" title="These results no longer match the editor" action={restore}>
      The source or its settings have changed.
    </Notice>
  );
}

function onKeyDown(event: KeyboardEvent): void {
  if (event.ctrlKey && event.key === 'Enter' && !event.repeat) void sweep();
}

/** A sweep of a trace may have several kernels. This gives it as one of the kernel that the user has picked. */
function usePickedKernel(): { session: Session | null; picker: ReactNode } {
  const session = useShared((state) => state.session);
  const all =
    session?.kind === 'sweep' && session.workbench ? [session.workbench, ...(session.otherWorkbenches ?? [])] : [];
  const [picked, pick] = useChoice('swept-kernel', [...all.keys()], 0);
  if (session?.kind !== 'sweep' || all.length < 2) return { session, picker: null };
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
  return { session: { ...session, workbench: all[picked]! }, picker };
}

export function WorkbenchPage(): ReactNode {
  const { session, picker } = usePickedKernel();
  const sweeping = useIsMeasuring() && session?.status === 'running' && session.kind === 'sweep';
  const reader = useReader();
  const invitation = useCapturedKernel() ? CAPTURED_INVITATION : INVITATION;
  const workbench = session?.workbench;
  const hasTimes = workbench && !workbench.noVerdict;
  const details = workbench && <Blocks blocks={detailBlocks(workbench)} />;
  // What became of an edit is what the user has waited for.
  const isEdited = workbench?.captured?.builds.some(({ name }) => name === 'edited');
  const answer =
    (session?.kind === 'sweep' ? workbenchAnswer(session) : null) ?? (sweeping ? 'Building the kernel…' : invitation);
  // The results come in above the editor.
  useEffect(() => void (sweeping && document.querySelector('main')?.scrollTo(0, 0)), [sweeping]);
  return (
    <>
      <Answer>{answer}</Answer>
      {picker}
      {workbench && <StaleNotice />}
      {workbench && <Blocks blocks={alarmBlocks(workbench)} />}
      {workbench && <SessionWarnings session={session} shows={isAboutClocks} />}
      <DraftNotices />
      {isEdited && details}
      {hasTimes && (
        <div className="sweep-results">
          <HeatMap workbench={workbench} />
          <Verdict session={session} workbench={workbench} />
        </div>
      )}
      {!isEdited && details}
      <div className="bench" onKeyDown={onKeyDown}>
        <SourcePanel />
        <LaunchPanel />
      </div>
      {hasTimes && !sweeping && <Blocks blocks={rankingBlocks(session, workbench, reader)} />}
    </>
  );
}
