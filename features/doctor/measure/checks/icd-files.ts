import { DRIVER_SETTINGS, driverSettingName } from '~/core/driver-settings';
import { INSTALL_POCL } from '../pocl';
import { fixByCommand, rootFix } from '~/core/diagnostics/root-fix';
import { basename } from 'node:path';
import type { LibraryLoad } from '~/core/device';
import type { WindowCheck, Explanation } from '~/core/doctor';
import { counted, listed, shellWord } from '~/core/text';
import type { MachineEvidence } from '../evidence';
import type { Icd } from '~/engine/machine/icd-list';
import { explainLoad } from '~/engine/machine/libraries';

const ID = 'icd-file';

const LOAD_ALL = { label: 'Load the installed drivers', setting: 'vendors', value: '' } as const;

function repair({ origin, library, flaw }: Icd, inWindow: boolean): Omit<Explanation, 'message'> {
  if (flaw?.includes('permission denied'))
    return fixByCommand(inWindow, 'Let everyone read it', `sudo chmod 644 ${shellWord(origin)}`);
  if (library === null)
    return { fix: "Make it a file of one line, the path of the driver's library, or stop using it." };
  return fixByCommand(inWindow, 'Write it again', `echo ${shellWord(library)} | sudo tee ${shellWord(origin)}`);
}

/** Says what names a driver, and how to stop it from doing so. */
function sourceOf({ origin, isFile }: Icd, inWindow: boolean): { name: string; drop: string } {
  if (isFile) return { name: origin, drop: 'delete the file' };
  if (!inWindow) return { name: origin, drop: 'take it out of the variable' };
  return {
    name: driverSettingName(true, origin === DRIVER_SETTINGS.vendors.variable ? 'vendors' : 'moreDrivers'),
    drop: 'take it out of that setting',
  };
}

function findFaults(icd: Icd, loads: LibraryLoad[], inWindow: boolean): Explanation[] {
  const { origin, library, flaw } = icd;
  const load = loads.find((each) => each.origin === origin && each.library === library);
  const fault = library === null ? null : explainLoad(library, load?.error, inWindow);
  const { name, drop } = sourceOf(icd, inWindow);
  return [
    ...(flaw ? [{ message: `${name} ${flaw}, so its driver is not loaded.`, ...repair(icd, inWindow) }] : []),
    ...(fault
      ? [
          {
            message: `${name} names ${library}, which ${fault.cause}.`,
            fix: `${fault.fix} If you no longer use that driver, ${drop}.`,
            commands: fault.commands,
          },
        ]
      : []),
  ];
}

/** The loader passes over a bad file without a word. */
export function checkIcdFiles({ survey, vendors, libmali, severity, inWindow }: MachineEvidence): WindowCheck[] {
  if (libmali?.route === 'direct') {
    return [{ id: ID, status: 'ok', message: 'libmali is loaded without an ICD loader, so .icd files play no part.' }];
  }
  const checks: WindowCheck[] = vendors.icds
    .flatMap((icd) => findFaults(icd, survey.loads, inWindow))
    .map((fault) => ({ id: ID, status: severity, ...fault }));
  if (vendors.fault !== null) {
    const choose = inWindow
      ? 'Name a folder of .icd files there, or none.'
      : 'Point the variable at a folder of .icd files, or unset it.';
    const remedy = process.env.OCL_ICD_VENDORS
      ? { fix: choose, offer: LOAD_ALL }
      : { fix: 'Make it a folder that everyone may read.' };
    checks.unshift({
      id: ID,
      status: severity,
      message: `${vendors.fault} The loader finds no driver there.`,
      ...remedy,
    });
  }
  if (checks.length > 0) return checks;

  if (vendors.icds.length > 0) {
    const names = listed(vendors.icds.map(({ origin, isFile, library }) => basename(isFile ? origin : `${library}`)));
    const message = `${counted(vendors.icds.length, 'driver is', 'drivers are')} registered and in place: ${names}.`;
    return [{ id: ID, status: 'ok', message }];
  }
  // A vendor's own libOpenCL needs no .icd file.
  if (survey.platforms.length > 0) return [];
  // The checks of libmali tell how to register it.
  if (libmali?.path) return [];
  const install =
    "Install your GPU's driver: the board maker's libmali, or mesa-opencl-icd on a mainline kernel. To measure the CPU instead";
  return [
    {
      id: 'driver',
      status: 'problem',
      message: `No OpenCL driver is registered: there is no .icd file in ${vendors.place}.`,
      ...rootFix(inWindow, { terminal: `${install}, run "${INSTALL_POCL}".`, window: `${install}:` }, INSTALL_POCL),
      ...(process.env.OCL_ICD_VENDORS && { offer: LOAD_ALL }),
    },
  ];
}
