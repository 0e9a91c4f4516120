import type { ReactNode } from 'react';
import { deviceTypeLabel } from '~/core/device';
import type { SharedState } from '~/core/ipc';
import { BoardBadge } from '../remote/board-badge';
import { openConnectForm } from '../remote/connect-dialog';
import { pickDevice, usePickedDevice } from '../settings/store';
import { useIsMeasuring, useShared } from '../shared-state';

const CONNECT = 'connect';

function whyNoDevice({ machine, remote }: SharedState): string {
  if (remote && remote.status !== 'connected') return 'No device';
  return machine ? 'No OpenCL device' : 'Looking for devices…';
}

export function DeviceOptions(): ReactNode {
  return useShared(({ machine }) => machine)?.survey?.devices.map((device) => (
    <option key={device.index} value={device.index}>
      {`${deviceTypeLabel(device)}: ${device.name} (${device.platform})`}
    </option>
  ));
}

export function DevicePicker(): ReactNode {
  const machine = useShared((state) => state.machine);
  const absence = useShared(whyNoDevice);
  const picked = usePickedDevice();
  const measuring = useIsMeasuring();
  return (
    <>
      <BoardBadge />
      <select
        className="device-picker"
        aria-label="Device"
        value={picked?.index ?? ''}
        disabled={!machine || measuring}
        onChange={({ target }) => (target.value === CONNECT ? openConnectForm() : pickDevice(Number(target.value)))}
      >
        {!picked && <option value="">{absence}</option>}
        <DeviceOptions />
        <option value={CONNECT}>Connect to a board…</option>
      </select>
    </>
  );
}
