import type { Survey } from '~/core/device';
import type { WindowCheck } from '~/core/doctor';
import { printable } from '~/core/text';
import { checkClocks } from './checks/clocks';
import { checkCpuOnly } from './checks/cpu-only';
import { checkDevices } from './checks/devices';
import { checkGpuAccess } from './checks/gpu-access';
import { checkGpuDriver } from './checks/gpu-driver';
import { checkIcdFiles } from './checks/icd-files';
import { checkLibrary } from './checks/library';
import { checkLineTool } from './checks/line-tool';
import { checkMali } from './checks/mali';
import { checkMaliRegistration } from './checks/mali-registration';
import { checkRusticl } from './checks/rusticl';
import { gatherEvidence, type MachineEvidence } from './evidence';

/** The checks run from the library down to the clocks, so that the first problem shown is the first to fix. */
const CHECKS: readonly ((evidence: MachineEvidence) => WindowCheck[])[] = [
  checkLibrary,
  checkIcdFiles,
  checkGpuDriver,
  checkGpuAccess,
  checkMali,
  checkMaliRegistration,
  checkRusticl,
  checkDevices,
  checkCpuOnly,
  checkClocks,
  checkLineTool,
];

/** Explains what a survey found, from files alone: no driver is loaded into this process. */
export function diagnose(survey: Survey, inWindow = false): WindowCheck[] {
  const evidence = gatherEvidence(survey, inWindow);
  // Messages quote file names and drivers' output.
  return CHECKS.flatMap((check) => check(evidence)).map(({ message, fix, commands, offer, ...rest }) => ({
    ...rest,
    message: printable(message),
    ...(fix !== undefined && { fix: printable(fix) }),
    ...(inWindow && commands && { commands: commands.map((command) => printable(command)) }),
    ...(inWindow && offer && { offer }),
  }));
}
