import { useId, type ReactNode } from 'react';
import { canReplay, governorObstacle } from '~/core/ipc';
import { GovernorOption } from '~/renderer/settings/governor-option';
import { pickDevice, usePickedDevice, useSettings } from '~/renderer/settings/store';
import { useShared } from '~/renderer/shared-state';
import { DeviceOptions } from '~/renderer/shell/device-picker';
import { Dialog, DialogForm } from '~/renderer/shell/dialog';
import { replay } from './actions';

export function ReplayDialog(): ReactNode {
  return (
    <Dialog name="replay" title="Replay the captured frame" className="narrow replay">
      <Form />
    </Dialog>
  );
}

function Form(): ReactNode {
  const id = useId();
  const device = usePickedDevice();
  const board = useShared(({ remote }) => remote?.address);
  const setsGovernors = useSettings(({ form }) => form.governor !== null);
  const isObstructed = useShared(governorObstacle) !== null && setsGovernors;
  return (
    <DialogForm action="Replay" disabled={!useShared(canReplay) || isObstructed} onSubmit={replay}>
      <div className="field">
        <label htmlFor={id}>Replay on</label>
        <select id={id} value={device?.index} onChange={({ target }) => pickDevice(Number(target.value))}>
          <DeviceOptions />
        </select>
        <p className="hint">Runs the frame’s kernels{board && ` on ${board}`}, checks their output and times them.</p>
      </div>
      <GovernorOption />
    </DialogForm>
  );
}
