import { NAMED_BY_VARIABLE } from '~/core/driver-settings';
import { INSTALL_POCL } from '../pocl';
import { rootFix } from '~/core/diagnostics/root-fix';
import { defaultDevice, deviceTypeLabel, loadFailures } from '~/core/device';
import type { WindowCheck } from '~/core/doctor';
import { counted, listed } from '~/core/text';
import type { MachineEvidence } from '../evidence';

const QUOTED_CHARACTERS = 300;

function remedy(hasDriver: boolean, inWindow: boolean): ReturnType<typeof rootFix> {
  if (hasDriver) {
    const report = inWindow
      ? 'press “Save a bundle” and report this'
      : 'report this with "clgauge doctor --bundle FILE"';
    return { fix: `A driver is installed, so fix any problem above. If there is none, ${report}.` };
  }
  const lead = "Fix any problem above, or install your GPU's driver.";
  const texts = {
    terminal: `${lead} "${INSTALL_POCL}" gives a CPU device.`,
    window: `${lead} This gives a CPU device:`,
  };
  return rootFix(inWindow, texts, INSTALL_POCL);
}

export function checkDevices({ survey, hasDriver, inWindow }: MachineEvidence): WindowCheck[] {
  const { devices, platforms, failure, driverOutput, library } = survey;
  const first = defaultDevice(devices);
  if (first) {
    const message = `OpenCL offers ${counted(devices.length, 'device')}. The default is ${first.name} (${deviceTypeLabel(first)}).`;
    return [{ id: 'devices', status: 'ok', message }];
  }
  const printed = driverOutput.replace(/\s+/g, ' ').trim().slice(-QUOTED_CHARACTERS);
  // The checks above have told why the library or a driver did not load.
  const rest = [...loadFailures(survey.loads), ...(inWindow ? [NAMED_BY_VARIABLE] : [])].reduce(
    (text, told) => text.replace(told, ''),
    failure ?? '',
  );
  const sentences = [
    (library !== null && rest.trim()) || 'There is no OpenCL device to measure.',
    platforms.length > 0 && `Without a device: ${listed(platforms.map(({ name }) => name))}.`,
    printed !== '' && `The driver printed: "${printed}"`,
  ];
  return [
    {
      id: 'devices',
      status: 'problem',
      message: sentences.filter(Boolean).join(' '),
      ...remedy(hasDriver, inWindow),
    },
  ];
}
