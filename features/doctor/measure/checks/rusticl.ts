import type { Explanation, WindowCheck } from '~/core/doctor';
import { driverSettingName } from '~/core/driver-settings';
import { counted } from '~/core/text';
import type { MachineEvidence } from '../evidence';
import { isRusticl, mesaDriverFor } from '../mesa';

const ID = 'rusticl';

function enabling(value: string): Explanation['offer'] {
  return { label: `Enable ${value.includes(',') ? 'them' : value}`, setting: 'rusticl', value };
}

function explainRevealed(drivers: string, inWindow: boolean): Explanation {
  if (!inWindow) {
    return {
      message: `Rusticl shows the GPU only with RUSTICL_ENABLE=${drivers}. clgauge sets that for itself, but your own programs will not see the GPU.`,
      fix: `Add "export RUSTICL_ENABLE=${drivers}" to your shell's profile.`,
    };
  }
  return {
    message:
      'Rusticl hides the GPU until its drivers are enabled. clgauge does that for itself, but your own programs will not see the GPU.',
    fix: 'Enable them for the programs that you trace, too.',
    offer: enabling(drivers),
  };
}

function describeBare(set: string | undefined, inWindow: boolean): string {
  const name = driverSettingName(inWindow, 'rusticl');
  if (!set) return `Rusticl lists no device until ${name} names a driver.`;
  return `Rusticl lists no device with ${inWindow ? `${set} in ${name}` : `${name}=${set}`}.`;
}

export function checkRusticl({ survey, nodes, severity, inWindow }: MachineEvidence): WindowCheck[] {
  const driver = mesaDriverFor(nodes);
  const tried = survey.environment.RUSTICL_ENABLE;
  if (tried !== undefined) {
    // The engine names every driver at once; the user needs only this GPU's.
    const revealing = driver !== null && tried.split(',').includes(driver) ? driver : tried;
    return [{ id: ID, status: 'warning', ...explainRevealed(revealing, inWindow) }];
  }
  const platform = survey.platforms.find(isRusticl);
  if (!platform) return [];
  const set = process.env.RUSTICL_ENABLE;
  if (platform.devices > 0) {
    const reach = inWindow && set ? `, to clgauge and the programs that it starts, since ${set} is enabled` : '';
    return [{ id: ID, status: 'ok', message: `Rusticl offers ${counted(platform.devices, 'device')}${reach}.` }];
  }

  const found = describeBare(set, inWindow);
  const enable = (name: string): string => (inWindow ? `Enable ${name}` : `Set RUSTICL_ENABLE=${name}`);
  if (driver !== null) {
    return [
      {
        id: ID,
        status: severity,
        message: `${found} Mesa's driver for this GPU is ${driver}.`,
        fix: `${enable(driver)}. If the GPU stays hidden although you may open its render node, this Mesa is too old for it or was built without it: install a newer mesa-opencl-icd.`,
        ...(set !== driver && { offer: enabling(driver) }),
      },
    ];
  }
  const message = `${found} ${inWindow ? 'There is' : 'This machine has'} no GPU that Mesa drives.`;
  const remedy = {
    fix: `${enable('llvmpipe')} to run Rusticl on the CPU.`,
    ...(set !== 'llvmpipe' && { offer: enabling('llvmpipe') }),
  };
  if (survey.devices.length === 0) return [{ id: ID, status: 'problem', message, ...remedy }];
  return [
    set
      ? { id: ID, status: 'warning', message, ...remedy }
      : { id: ID, status: 'ok', message: `${message} ${remedy.fix}` },
  ];
}
