import { driverSettingName } from '~/core/driver-settings';
import { fixByCommand } from '~/core/diagnostics/root-fix';
import { join } from 'node:path';
import type { Explanation, WindowCheck } from '~/core/doctor';
import { shellWord } from '~/core/text';
import type { MachineEvidence } from '../evidence';
import { STANDARD_VENDORS } from '~/engine/machine/icd-list';
import { findLoader } from '~/engine/machine/libraries';

/** How to tell the loader of libmali. An image without a driver package has no folder for it. `first` is run before. */
export function registration(
  path: string,
  { vendors: { place }, inWindow }: MachineEvidence,
  lead = 'Register it',
  first = '',
): Omit<Explanation, 'message'> {
  const isFolder = !/\.(icd|so)(\.|$)/.test(place);
  const folder = isFolder ? place : STANDARD_VENDORS;
  const write = `echo ${shellWord(path)} | sudo tee ${shellWord(join(folder, 'mali.icd'))}`;
  const register = `sudo mkdir -p ${shellWord(folder)} && ${write}`;
  if (isFolder) return fixByCommand(inWindow, lead, first + register);
  return inWindow
    ? fixByCommand(true, `${lead}, and empty ${driverSettingName(true, 'vendors')}`, first + register)
    : fixByCommand(false, lead, `${first}unset OCL_ICD_VENDORS; ${register}`);
}

const NO_GPU = 'Programs that use libOpenCL get no platform (error -1001), or only the CPU.';

/** clgauge loads libmali itself where the loader offers no GPU. The user's programs do not. */
export function checkMaliRegistration(evidence: MachineEvidence): WindowCheck[] {
  const { survey, libmali } = evidence;
  if (libmali?.route !== 'bypass' || !libmali.path || survey.devices.length === 0) return [];
  const check = (status: WindowCheck['status'], why: string, remedy: Omit<Explanation, 'message'>): WindowCheck[] => [
    { id: 'libmali-icd', status, message: `clgauge loads ${libmali.path} itself, but ${why}`, ...remedy },
  ];
  if (!findLoader()) {
    const fix = registration(
      libmali.path,
      evidence,
      'Install the ICD loader, and register it',
      'sudo apt-get install ocl-icd-libopencl1 && ',
    );
    return check('warning', 'there is no libOpenCL. Only programs that link libmali can use the GPU.', fix);
  }
  if (!libmali.isRegistered)
    return check('problem', `no .icd file names it. ${NO_GPU}`, registration(libmali.path, evidence));
  // The loader was not asked, so nothing speaks against it.
  if (process.env.CLGAUGE_OPENCL_LIBRARY) return [];
  const fix =
    'Fix any problem above. If this libmali lacks cl_khr_icd, no loader can use it: link programs with -lmali.';
  return check('problem', `the loader does not offer it. ${NO_GPU}`, { fix });
}
