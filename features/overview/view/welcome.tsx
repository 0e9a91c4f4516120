import './welcome.css';
import type { ReactNode } from 'react';
import { worded } from '~/core/diagnostics/warnings';
import { canChangeMachine } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { Examples } from '~/features/trace/view/launch/examples';
import { openLaunchForm, useCanTrace } from '~/features/trace/view/launch/store';
import { openRecordForm } from '~/features/trace/view/record/store';
import { bridge } from '~/renderer/bridge';
import { choose } from '~/renderer/choices';
import { Answer } from '~/renderer/parts/answer';
import { Notice } from '~/renderer/parts/notice';
import { Panel } from '~/renderer/parts/panel';
import { STATUS_WORDS } from '~/renderer/remote/board-badge';
import { startRun, useCanRun, usePickedDevice } from '~/renderer/settings/store';
import { useDiagnosticReader, useIsMeasuring, useMachineName, useShared } from '~/renderer/shared-state';
import { openDialog } from '~/renderer/shell/dialog';
import { DoctorButton } from '~/renderer/shell/doctor-button';
import { RecentFiles } from './recent-files';

interface WayProps {
  title: string;
  keys?: string;
  /** The outline of its picture, in a box of 24 by 24. */
  icon: string;
  disabled?: boolean;
  onClick(): void;
  children: string;
}

function Way({ title, icon, keys, children, ...button }: WayProps): ReactNode {
  return (
    <div className="way">
      <svg viewBox="0 0 24 24" aria-hidden>
        <path d={icon} />
      </svg>
      <button aria-description={children} title={keys} {...button}>
        {title}
      </button>
      <span className="soft">{children}</span>
    </div>
  );
}

function Ways(): ReactNode {
  const [canTrace, canRun] = [useCanTrace(), useCanRun()];
  return (
    <div className="ways" role="group" aria-label="Ways to begin">
      <Way
        title="Trace a program"
        keys={COMMANDS.trace.keys}
        icon="M3 6h8m3 0h3M7 12h9m3 0h2M3 18h3m3 0h10"
        disabled={!canTrace}
        onClick={openLaunchForm}
      >
        Where its frames go, and what to change
      </Way>
      <Way
        title="Record a running program"
        keys={COMMANDS.record.keys}
        icon="M12 3a9 9 0 100 18 9 9 0 000-18m0 7a2 2 0 100 4 2 2 0 000-4"
        disabled={!canTrace}
        onClick={openRecordForm}
      >
        A few seconds of a service, which runs on
      </Way>
      <Way
        title="Measure this device"
        keys={COMMANDS.run.keys}
        icon="M4.5 19a9 9 0 1115 0M12 14l4-5"
        disabled={!canRun}
        onClick={startRun}
      >
        What buffers, transfers and launches cost
      </Way>
      <Way title="Tune a kernel" icon="M3 7h18M3 17h18M8 4v6m8 4v6" onClick={() => choose({ view: 'workbench' })}>
        Its best work sizes, and your edits timed
      </Way>
    </div>
  );
}

/** Says why nothing can be measured yet, if that is so. */
function useObstacle(): { text: string; isFault?: true } | null {
  const [machine, remote] = [useShared((state) => state.machine), useShared((state) => state.remote)];
  const [name, device] = [useMachineName(), usePickedDevice()];
  if (remote && remote.status !== 'connected') return { text: `${STATUS_WORDS[remote.status]} ${remote.address}.` };
  if (!machine) return { text: 'Looking for OpenCL devices…' };
  if (!machine.survey) return { text: 'The measuring engine could not start.', isFault: true };
  return device ? null : { text: `${name} has no OpenCL device to measure.`, isFault: true };
}

/** The first view of the Start tab. */
export function Welcome(): ReactNode {
  const survey = useShared(({ machine }) => machine?.survey);
  const canConnect = useShared((state) => state.remote === null && canChangeMachine(state));
  const [obstacle, reader] = [useObstacle(), useDiagnosticReader()];
  const opening = useIsMeasuring() ? 'Starting…' : 'See where an OpenCL program’s time goes.';
  const warnings = worded(survey?.warnings ?? [], reader).filter(({ code }) => !code.startsWith('cpu-'));
  return (
    <div className="welcome">
      <div className="row">
        <Answer>{obstacle?.text ?? opening}</Answer>
        <span className="spacer" />
        {canConnect && (
          <button title={COMMANDS.connect.keys} onClick={() => openDialog('connect')}>
            Connect to a board
          </button>
        )}
        <button title={COMMANDS.open.keys} onClick={() => void bridge.call('open', null)}>
          Open a file
        </button>
      </div>
      {obstacle?.isFault && (
        <div className="row">
          <DoctorButton primary />
          <span className="soft">It finds the cause, and says what to do.</span>
        </div>
      )}
      {warnings.map(({ message }) => (
        <Notice key={message} tone="warning">
          {message}
        </Notice>
      ))}
      <Ways />
      <div className="side-by-side always">
        <RecentFiles />
        {!obstacle && (
          <Panel title="Trace an example" note="Each is a small C program with one fault, and the same with it fixed.">
            <Examples />
          </Panel>
        )}
      </div>
      <p className="hint">You can drop a file here. {COMMANDS.shortcuts.keys} lists the keys.</p>
    </div>
  );
}
