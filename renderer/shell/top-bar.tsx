import type { ReactNode } from 'react';
import { canSave } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { bridge } from '../bridge';
import { usePickedDevice } from '../settings/store';
import { useShared } from '../shared-state';
import { DevicePicker } from './device-picker';
import { Extras } from './extras';
import { LiveClocks } from './live-clocks';
import { RunButtons, useRunKind } from './run-buttons';
import { RunProgress } from './run-progress';

export function TopBar(): ReactNode {
  const phase = useShared((state) => state.phase);
  const kind = useRunKind();
  const busy = useShared((state) => state.busy);
  const hasDevice = usePickedDevice() !== undefined;
  const idle = phase === 'idle';
  return (
    <header className="top-bar">
      <DevicePicker />
      <RunButtons />
      {idle ? (
        <span className={busy ? 'progress busy' : 'progress hint'} aria-live="polite">
          {busy ?? (hasDevice && kind)}
        </span>
      ) : (
        <RunProgress />
      )}
      <LiveClocks />
      <Extras place="topBar" />
      <button title={COMMANDS.open.keys} onClick={() => void bridge.call('open', null)}>
        Open
      </button>
      <button disabled={!useShared(canSave)} title={COMMANDS.save.keys} onClick={() => void bridge.call('save', null)}>
        Save
      </button>
    </header>
  );
}
