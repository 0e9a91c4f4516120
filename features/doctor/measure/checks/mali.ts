import { rootFix } from '~/core/diagnostics/root-fix';
import type { WindowCheck, Explanation } from '~/core/doctor';
import type { GpuNode } from '~/engine/machine/gpu';
import { findDenial } from '~/engine/machine/access';
import type { MachineEvidence } from '../evidence';
import { CSF_FIRMWARE, hasKbaseFirmware } from '../firmware';
import { hasSpareKbase, readKbase } from '../kbase';
import type { Libmali } from '../libmali';
import { findLibraryFault } from '~/engine/machine/libraries';
import { isSameGpu, needsFirmware, readMaliOutput, type LibmaliName, type MaliOutput } from '../mali-text';
import { registration } from './mali-registration';

const OPEN_DRIVERS = ['panfrost', 'panthor', 'tyr', 'lima'];

function gpuName(gpu: string | null): string {
  return gpu === null ? 'Mali GPU' : `Mali-${gpu.toUpperCase().replace('X', 'x')}`;
}

function installMatching({ gpu, release }: LibmaliName): string {
  const driver = release === null ? "this kernel's driver" : `the kernel's driver ${release}`;
  return `Install the board maker's libmali for the ${gpuName(gpu)} and ${driver}.`;
}

function leaveOpenDriver(driver: string, { deviceTreeGpus, inWindow }: MachineEvidence): Omit<Explanation, 'message'> {
  if (driver === 'lima') {
    return { fix: 'A Mali-400 or 450 has no OpenCL with either driver. Remove libmali; only the CPU can be measured.' };
  }
  const commands = ['sudo apt-get install ocl-icd-libopencl1 mesa-opencl-icd'];
  const rusticl = `remove libmali and use Rusticl (${inWindow ? 'installed as below' : `"${commands[0]}"`})`;
  const tool = (name: string): string => (inWindow ? name : `"sudo ${name}"`);
  if (!hasSpareKbase(deviceTreeGpus)) {
    return {
      commands,
      fix: `Either ${rusticl}, or get kbase: from the board maker's kernel or, if you run that already, its overlay for Arm's driver.`,
    };
  }
  // To unbind one driver and load the other can hang the board: only the overlay describes the GPU's power for kbase.
  const fix =
    'This kernel has kbase too, and an overlay of the device tree chooses between the two. ' +
    `On Radxa OS, enable the Mali overlay (rk3588-mali-enable on an RK3588) in ${tool('rsetup')}. ` +
    `On Armbian, turn the overlay panthor-gpu off in ${tool('armbian-config')}. Then reboot. Or ${rusticl}.`;
  return { fix, commands };
}

function explainNoKbase({ path }: Libmali, evidence: MachineEvidence): Explanation {
  const needs = `libmali${path ? ` (${path})` : ''} works only with Arm's kernel driver, kbase`;
  const open = evidence.nodes.find(({ driver }) => OPEN_DRIVERS.includes(driver));
  if (!open) {
    const [load, or] = [
      'sudo modprobe mali_kbase',
      "or boot the board maker's kernel. In a container, pass /dev/mali0 in.",
    ];
    return {
      message: `${needs}, and there is no /dev/mali0: that driver is not loaded.`,
      ...rootFix(evidence.inWindow, { terminal: `Try "${load}", ${or}`, window: `Load it, ${or}` }, load),
    };
  }
  return {
    message: `${needs}, but this kernel drives the GPU with ${open.driver}, so the two do not match.`,
    ...leaveOpenDriver(open.driver, evidence),
  };
}

/** A mismatch that libmali itself reports, or that its name proves. */
function findMismatch(libmali: Libmali, kernel: LibmaliName, output: MaliOutput): string | null {
  if (output.interfaces) {
    const { user, kernel: theirs } = output.interfaces;
    return `libmali does not match the kernel's driver: it speaks interface ${user}, and the kernel ${theirs}.`;
  }
  if (libmali.gpu && kernel.gpu && !isSameGpu(libmali.gpu, kernel.gpu)) {
    return `libmali does not match the GPU: ${libmali.path} is for the ${gpuName(libmali.gpu)}, and the kernel found a ${gpuName(kernel.gpu)}.`;
  }
  return output.wrongGpu && `libmali does not match the ${gpuName(kernel.gpu)}. It says: "${output.wrongGpu}"`;
}

function explainUnused(path: string, evidence: MachineEvidence): Explanation {
  const fault = findLibraryFault(path, evidence.inWindow);
  if (fault) return { message: `libmali is installed as ${path}, which ${fault.cause}.`, fix: fault.fix };
  return {
    message: `libmali is installed as ${path}, but no .icd file tells the loader of it.`,
    ...registration(path, evidence),
  };
}

/** Why libmali offers no device although kbase runs. Null where another check has the cause. */
function explainNoDevice(libmali: Libmali, node: GpuNode, evidence: MachineEvidence): Explanation | null {
  const { survey, vendors, inWindow } = evidence;
  const commands = ['sudo dmesg | grep -i mali'];
  const log = inWindow ? 'The log' : `"${commands[0]}"`;
  const kernel = readKbase();
  const output = readMaliOutput(survey.driverOutput);
  const mismatch = findMismatch(libmali, kernel, output);
  if (mismatch) return { message: mismatch, fix: installMatching(kernel) };
  if (libmali.route === 'none' && libmali.path) return explainUnused(libmali.path, evidence);

  const badIcd = vendors.icds.some(({ library, flaw }) => flaw !== null && /mali/i.test(library ?? ''));
  const neverLoaded = !output.spoke && (badIcd || (libmali.path !== null && findLibraryFault(libmali.path) !== null));
  if (neverLoaded || findDenial(node)) return null;

  if (kernel.gpu && needsFirmware(kernel.gpu) && !hasKbaseFirmware()) {
    return {
      message: `libmali offers no device, and /lib/firmware has no ${CSF_FIRMWARE}. A ${gpuName(kernel.gpu)} cannot start without that firmware, unless the kernel has it built in.`,
      fix: `Put the ${CSF_FIRMWARE} of your kernel's release in /lib/firmware and reboot. ${log} shows whether it loads.`,
      commands,
    };
  }
  // Differing releases often work together, so they are blamed last.
  if (libmali.release && kernel.release && libmali.release !== kernel.release) {
    return {
      message: `libmali offers no device, probably because its release, ${libmali.release}, does not match the kernel's driver, ${kernel.release}.`,
      fix: installMatching(kernel),
    };
  }
  return {
    message: output.failed
      ? 'libmali could not start on /dev/mali0, although you may open it. It may not match the kernel.'
      : 'libmali offers no device and gives no reason. Some builds of it leave OpenCL out.',
    fix: `${log} shows the kernel's side. ${installMatching(kernel)}`,
    commands,
  };
}

function explain(evidence: MachineEvidence): Explanation | null {
  const { libmali, nodes } = evidence;
  const node = nodes.find(({ driver }) => driver === 'kbase');
  if (libmali && node) return explainNoDevice(libmali, node, evidence);
  // One that lies unused beside a working GPU does no harm.
  if (libmali) return libmali.route === 'none' && evidence.gpuWorks ? null : explainNoKbase(libmali, evidence);
  if (!node) return null;
  const kernel = readKbase();
  return {
    message: `The kernel drives a ${gpuName(kernel.gpu)} with kbase, but libmali, its only OpenCL driver, was not found.`,
    fix: installMatching(kernel),
  };
}

export function checkMali(evidence: MachineEvidence): WindowCheck[] {
  const device = evidence.survey.devices.find(({ platform, name }) => /^ARM\b/.test(platform) && /mali/i.test(name));
  if (device)
    return [{ id: 'libmali', status: 'ok', message: `libmali works with this kernel: it offers ${device.name}.` }];
  const explanation = explain(evidence);
  return explanation ? [{ id: 'libmali', status: evidence.severity, ...explanation }] : [];
}
