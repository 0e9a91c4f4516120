// Workers and traced programs inherit the supervisor's variables, so a window's settings are put there.
import { DRIVER_SETTINGS, type DriverSetting, type DriverSettings } from '~/core/driver-settings';

const NAMES = Object.keys(DRIVER_SETTINGS) as DriverSetting[];

export function settingsInForce(): DriverSettings {
  return Object.fromEntries(NAMES.map((name) => [name, process.env[DRIVER_SETTINGS[name].variable] ?? '']));
}

export function applySettings(settings: DriverSettings): void {
  for (const name of NAMES) {
    const [value, { variable }] = [settings[name], DRIVER_SETTINGS[name]];
    if (value) process.env[variable] = value;
    else if (value === '') delete process.env[variable];
  }
}
