import type { ReactNode } from 'react';
import { canSave, canStop } from '~/core/ipc';
import { COMMANDS } from '~/core/menus';
import type { ExperimentInfo } from '~/core/session/schema';
import { bridge } from '../bridge';
import { isCustom, type Form } from '../settings/form';
import { openSettings, startRun, useCanRun, usePickedDevice, useSettings } from '../settings/store';
import { isTracing, useShared } from '../shared-state';
import { DevicePicker } from './device-picker';
import { Extras } from './extras';
import { LiveClocks } from './live-clocks';

const GOVERNOR_KINDS = { performance: 'pinned', compare: 'comparing' };

/** Says what Run would do, unless that is a plain full run, because remembered settings may be from long ago. */
function runKind(form: Form, catalog: readonly ExperimentInfo[]): string {
  const { quick, governor } = form;
  const notes = [governor && GOVERNOR_KINDS[governor], isCustom(form, catalog) && 'custom'].filter(Boolean);
  if (notes.length > 0) return [quick ? 'Quick' : 'Full', ...notes].join(', ');
  return quick ? 'Quick run' : '';
}

export function TopBar(): ReactNode {
  const phase = useShared((state) => state.phase);
  const catalog = useShared(({ machine }) => machine?.catalog);
  const kind = useSettings(({ form }) => catalog && runKind(form, catalog));
  const busy = useShared((state) => state.busy);
  const canRun = useCanRun();
  const hasDevice = usePickedDevice() !== undefined;
  const idle = phase === 'idle';
  return (
    <header className="top-bar">
      <DevicePicker />
      <button disabled={!idle || !hasDevice} title={`Run settings (${COMMANDS.settings.keys})`} onClick={openSettings}>
        Settings
      </button>
      <button className="primary" disabled={!canRun} title={COMMANDS.run.keys} onClick={startRun}>
        Run
      </button>
      <button disabled={!useShared(canStop)} title={COMMANDS.stop.keys} onClick={() => void bridge.call('stop', null)}>
        Stop
      </button>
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

function RunProgress(): ReactNode {
  const progress = useShared((state) => state.progress);
  const stopping = useShared(({ phase }) => phase === 'stopping');
  const tracing = useShared(({ phase }) => phase === 'tracing');
  const recording = useShared(({ phase }) => phase === 'recording');
  const advising = useShared(({ phase }) => phase === 'advising');
  const live = useShared(isTracing);
  const percent = Math.floor((progress?.fraction ?? 0) * 100);
  const label = stopping ? 'Stopping…' : advising ? 'Measuring advice' : (progress?.label ?? 'Starting…');
  if (advising && !progress) return <span className="progress hint">{label}</span>;
  if (recording && !progress) return <span className="progress hint">{live ? 'Recording…' : label}</span>;
  // Nobody knows how long a program will run.
  if (tracing || (live && !recording))
    return <span className="progress hint">{live && !stopping ? 'Tracing…' : label}</span>;
  return (
    <div className="progress">
      <div className="progress-text">
        <span>{label}</span>
        <span>{percent}%</span>
      </div>
      <progress aria-label="Run progress" aria-valuetext={`${percent}%, ${label}`} max={100} value={percent} />
    </div>
  );
}
