import { useState, type FormEvent, type ReactNode } from 'react';
import { DRIVER_SETTINGS, type DriverSetting, type DriverSettings } from '~/core/driver-settings';
import { bridge } from '~/renderer/bridge';
import { Panel } from '~/renderer/parts/panel';
import { TextField } from '~/renderer/settings/text-field';
import { useIsMeasuring, useShared } from '~/renderer/shared-state';

const FIELDS: [DriverSetting, placeholder: string, hint: string][] = [
  ['library', 'Automatic', 'Such as libmali.so. Traced programs load their own.'],
  ['vendors', 'All that are installed', 'A folder of .icd files, or one such file.'],
  ['moreDrivers', 'None', 'Their libraries, with colons between them.'],
  ['rusticl', 'Automatic', 'Such as panfrost, or llvmpipe for the CPU.'],
  ['hangSeconds', 'Automatic', 'Seconds before a silent driver counts as hung.'],
];

/** A timer cannot be set for much more than 24 days. A day is ample. */
const MAX_WAIT_SECONDS = 86_400;

function errorOf(name: DriverSetting, text: string | undefined): string | undefined {
  if (name !== 'hangSeconds' || !text || (Number(text) > 0 && Number(text) <= MAX_WAIT_SECONDS)) return undefined;
  return `Give a number of seconds, up to ${MAX_WAIT_SECONDS}.`;
}

export function DriverSettingsPanel({ inForce }: { inForce: DriverSettings }): ReactNode {
  const [typed, setTyped] = useState<DriverSettings>({});
  const machine = useShared(({ remote }) => remote?.address ?? 'this machine');
  // Few loaders know of more drivers, so that field is only there to take back what clgauge was started with.
  const shown = FIELDS.filter(([name]) => name !== 'moreDrivers' || inForce[name]);
  const changes: DriverSettings = Object.fromEntries(
    FIELDS.map(([name]) => [name, typed[name]?.trim()] as const).filter(
      ([name, text]) => text !== undefined && text !== inForce[name],
    ),
  );
  const isValid = FIELDS.every(([name]) => errorOf(name, changes[name]) === undefined);
  const canApply = !useIsMeasuring() && isValid && Object.keys(changes).length > 0;
  const apply = (event: FormEvent): void => {
    event.preventDefault();
    if (canApply) void bridge.call('examineAgain', changes).then(() => setTyped({}));
  };
  return (
    <Panel title="Driver settings">
      <form className="driver-settings" onSubmit={apply}>
        {shown.map(([name, placeholder, hint]) => (
          <TextField
            key={name}
            label={DRIVER_SETTINGS[name].label}
            value={typed[name] ?? inForce[name] ?? ''}
            error={errorOf(name, changes[name])}
            onChange={(text) => setTyped({ ...typed, [name]: text })}
            {...{ placeholder, hint }}
          />
        ))}
        <div className="row">
          <button disabled={!canApply}>Apply</button>
          <span className="hint">They are remembered for {machine}.</span>
        </div>
      </form>
    </Panel>
  );
}
