import './run-buttons.css';
import type { ReactNode } from 'react';
import { canChangeMachine, canStop } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import { bridge } from '../bridge';
import { runCommand } from '../commands';
import { presetOf } from '../settings/presets';
import { openSettings, startRun, useCanRun, usePickedDevice, useSettings } from '../settings/store';
import { useIsMeasuring, useShared } from '../shared-state';

const GOVERNOR_KINDS = { performance: 'pinned', compare: 'comparing' };

/** Says what Run would do, unless that is a plain full run, because remembered settings may be from long ago. */
export function useRunKind(): string {
  const catalog = useShared(({ machine }) => machine?.catalog);
  const form = useSettings((settings) => settings.form);
  if (!catalog) return '';
  const name = presetOf(form, catalog)?.name;
  if (name) return name === 'Full' ? '' : `Run: ${name}`;
  const { quick, governor } = form;
  return `Run: ${quick ? 'Quick' : 'Full'}, custom${governor ? `, ${GOVERNOR_KINDS[governor]}` : ''}`;
}

/** Stop takes the place of Settings, and not of Run, where a double click would stop what it had started. */
export function RunButtons(): ReactNode {
  const hasDevice = usePickedDevice() !== undefined;
  const mayStop = useShared(canStop);
  const last = useIsMeasuring()
    ? { children: 'Stop', title: COMMANDS.stop.keys, disabled: !mayStop, onClick: () => void bridge.call('stop', null) }
    : {
        children: 'Settings',
        title: `Run settings (${COMMANDS.settings.keys})`,
        disabled: !hasDevice,
        onClick: openSettings,
      };
  return (
    <>
      <button
        className="primary"
        disabled={!useShared(canChangeMachine)}
        title={`Trace a program (${COMMANDS.trace.keys})`}
        onClick={() => runCommand({ name: 'trace' })}
      >
        Trace…
      </button>
      <button disabled={!useCanRun()} title={`Measure this device (${COMMANDS.run.keys})`} onClick={startRun}>
        Run
      </button>
      <button className="settings-or-stop" {...last} />
    </>
  );
}
