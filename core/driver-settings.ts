// What the command line takes from variables, the window takes from settings. The engine turns them into those variables.

export const DRIVER_SETTINGS = {
  library: { variable: 'CLGAUGE_OPENCL_LIBRARY', label: 'OpenCL library' },
  vendors: { variable: 'OCL_ICD_VENDORS', label: 'Drivers to load' },
  moreDrivers: { variable: 'OCL_ICD_FILENAMES', label: 'More drivers' },
  rusticl: { variable: 'RUSTICL_ENABLE', label: 'Rusticl’s drivers' },
  hangSeconds: { variable: 'CLGAUGE_HANG_SECONDS', label: 'Longest wait' },
};

export type DriverSetting = keyof typeof DRIVER_SETTINGS;

/** A setting that is absent stays as clgauge was started with it, and an empty one is unset. */
export type DriverSettings = Partial<Record<DriverSetting, string>>;

export function driverSettingName(inWindow: boolean, setting: DriverSetting): string {
  const { variable, label } = DRIVER_SETTINGS[setting];
  return inWindow ? `“${label}”` : variable;
}

/** A survey's failure has this sentence if the library that failed was the user's choice. */
export const NAMED_BY_VARIABLE = 'CLGAUGE_OPENCL_LIBRARY names it.';
