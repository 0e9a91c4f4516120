import './doctor.css';
import { useEffect, type ReactNode } from 'react';
import type { WindowCheck } from '~/core/doctor';
import { START_TAB, type SharedState } from '~/core/ipc';
import { bridge } from '~/renderer/bridge';
import { Answer } from '~/renderer/parts/answer';
import { Commands } from '~/renderer/parts/commands';
import { Panel } from '~/renderer/parts/panel';
import { useIsMeasuring, useMachineName, useShared } from '~/renderer/shared-state';
import type { View } from '~/renderer/view';
import { doctorAnswer, faultsOf, withoutRepeatedFixes } from '../analysis';
import { DriverSettingsPanel } from './driver-settings';

function isAway({ remote }: SharedState): boolean {
  return remote !== null && remote.status !== 'connected';
}

function Fault({ status, message, fix, commands, offer }: WindowCheck): ReactNode {
  const measuring = useIsMeasuring();
  return (
    <li className={status}>
      <strong>{status === 'problem' ? 'Problem' : 'Warning'}</strong>
      <div>
        <p>{message}</p>
        {fix && <p className="soft">{fix}</p>}
        {commands?.map((text) => (
          <Commands key={text} text={text} />
        ))}
        {offer && (
          <button
            disabled={measuring}
            onClick={({ currentTarget }) => {
              // The button goes with its fault.
              currentTarget.closest('main')?.focus({ preventScroll: true });
              void bridge.call('examineAgain', { [offer.setting]: offer.value });
            }}
          >
            {offer.label}
          </button>
        )}
      </div>
    </li>
  );
}

function Checks({ checks }: { checks: WindowCheck[] }): ReactNode {
  const [faults, passed] = [withoutRepeatedFixes(faultsOf(checks)), checks.filter(({ status }) => status === 'ok')];
  return (
    <Panel title="Checks">
      <ul className="checks">
        {faults.map((check, index) => (
          <Fault key={index} {...check} />
        ))}
        {passed.map(({ message }, index) => (
          <li key={`ok ${index}`} className="ok">
            <strong>OK</strong>
            <p>{message}</p>
          </li>
        ))}
      </ul>
    </Panel>
  );
}

function Body(): ReactNode {
  const examination = useShared((state) => state.examination);
  const name = useMachineName();
  const [away, measuring] = [useShared(isAway), useIsMeasuring()];
  // A device may take only one process, so the search for devices goes first.
  const isScanning = useShared(({ machine }) => machine === null);
  const isDue = !examination && !away && !measuring && !isScanning;
  useEffect(() => void (isDue && bridge.call('examine', null)), [isDue]);
  if (away) return <Answer>{`${name} can be checked once it is connected.`}</Answer>;
  if (!examination) {
    return (
      <div className="doctor">
        <Answer>{measuring ? 'The checks wait for the measurement to end.' : 'Checking…'}</Answer>
        <Panel title="What is checked">
          <p className="soft">The OpenCL library, each driver, the way to the GPU, and the clocks.</p>
        </Panel>
      </div>
    );
  }
  const { checks, settings } = examination;
  return (
    <div className="doctor">
      <div className="row">
        <Answer>{doctorAnswer(checks, name)}</Answer>
        <span className="spacer" />
        <button disabled={measuring} onClick={() => void bridge.call('examineAgain', {})}>
          Check again
        </button>
        <button
          disabled={measuring || !settings}
          title="What a bug report needs, with nothing private"
          onClick={() => void bridge.call('saveBundle', null)}
        >
          Save a bundle
        </button>
      </div>
      <Checks checks={checks} />
      {settings && <DriverSettingsPanel inForce={settings} />}
    </div>
  );
}

export const views: View[] = [{ id: 'doctor', title: 'Doctor', fits: ({ tab }) => tab === START_TAB, Body }];
