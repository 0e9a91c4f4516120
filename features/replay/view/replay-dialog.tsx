import { useId, useState, type ReactNode } from 'react';
import { canReplay, governorObstacle } from '~/core/ipc';
import { GovernorOption } from '~/renderer/settings/governor-option';
import { deviceOption, usePickedDevice, useSettings } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { DeviceOptions } from '~/renderer/shell/device-picker';
import { Dialog, DialogForm } from '~/renderer/shell/dialog';
import { replay } from './actions';

export function ReplayDialog(): ReactNode {
  return (
    <Dialog name="replay" title="Replay the captured frame" className="narrow replay" isOfTab>
      <Form />
    </Dialog>
  );
}

function Form(): ReactNode {
  const id = useId();
  const picked = usePickedDevice();
  const recorded = useShared(({ machine, session }) =>
    machine?.survey?.devices.find(
      ({ name, platform }) => name === session?.device?.name && platform === session.device.platform,
    ),
  );
  // Unless the user has picked a device, the session's own is offered.
  const [device, setDevice] = useState((deviceOption() === undefined ? (recorded ?? picked) : picked)?.index ?? 0);
  const board = useShared(({ remote }) => remote?.address);
  const setsGovernors = useSettings(({ form }) => form.governor !== null);
  const isObstructed = useShared(governorObstacle) !== null && setsGovernors;
  return (
    <DialogForm action="Replay" disabled={!useShared(canReplay) || isObstructed} onSubmit={() => replay(device)}>
      <div className="field">
        <label htmlFor={id}>Replay on</label>
        <select id={id} value={device} onChange={({ target }) => setDevice(Number(target.value))}>
          <DeviceOptions />
        </select>
        <p className="hint">Runs the frame’s kernels{board && ` on ${board}`}, checks their output and times them.</p>
      </div>
      <GovernorOption />
    </DialogForm>
  );
}
