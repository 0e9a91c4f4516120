import { rootFix } from '~/core/diagnostics/root-fix';
import type { WindowCheck, Explanation } from '~/core/doctor';
import { driverlessGpu, type DeviceTreeGpu } from '~/engine/machine/device-tree-gpus';
import { exists } from '~/engine/machine/files';
import type { MachineEvidence } from '../evidence';
import { CSF_FIRMWARE, hasPanthorFirmware } from '../firmware';

interface Family {
  compatible: RegExp;
  name: string;
  /** The mainline kernel's module for it. */
  module: string;
  /** What that and the vendors' modules register as in /sys/bus/platform/drivers. */
  drivers: string[];
}

/** The first row that fits the GPU counts. */
const FAMILIES: Family[] = [
  {
    compatible: /^arm,mali-(valhall-csf|gen5)/,
    name: 'Mali GPU',
    module: 'panthor',
    drivers: ['panthor', 'tyr', 'mali'],
  },
  { compatible: /^arm,mali-?(4\d\d|utgard)/, name: 'Mali-400 or 450', module: 'lima', drivers: [] },
  { compatible: /mali/, name: 'Mali GPU', module: 'panfrost', drivers: ['panfrost', 'mali'] },
  { compatible: /^qcom,/, name: 'Qualcomm Adreno GPU', module: 'msm', drivers: ['adreno', 'kgsl-3d'] },
  { compatible: /^vivante,/, name: 'Vivante GPU', module: 'etnaviv', drivers: ['etnaviv-gpu', 'galcore'] },
  { compatible: /-v3d$/, name: 'VideoCore GPU', module: 'v3d', drivers: ['v3d'] },
  { compatible: /^img,/, name: 'PowerVR GPU', module: 'powervr', drivers: ['powervr', 'pvrsrvkm'] },
];

/** panthor asks the GPU itself, which cannot be done from here. */
const PANTHOR_ARCHITECTURES = new Map([['rockchip,rk3588-mali', 'arch10.8']]);

type KernelLog = ReturnType<typeof rootFix>;

function explainPanthor({ compatibles: [chip = ''] }: DeviceTreeGpu, log: KernelLog): Explanation {
  const architecture = PANTHOR_ARCHITECTURES.get(chip) ?? null;
  const firmware = `arm/mali/${architecture ?? 'arch*'}/${CSF_FIRMWARE}`;
  const initramfs = 'If panthor is built in, or loads from the initramfs, that needs the file too.';
  if (hasPanthorFirmware(architecture)) {
    return {
      message: `panthor did not take it, although its firmware, ${firmware}, is there.`,
      ...log,
      fix: `${initramfs} ${log.fix}`,
    };
  }
  return {
    message: `panthor cannot start without its firmware, ${firmware}, which /lib/firmware lacks.`,
    fix: `Install that file from linux-firmware, and reboot. ${initramfs}`,
  };
}

function explain(gpu: DeviceTreeGpu, family: Family | undefined, inWindow: boolean): Explanation {
  const words = [gpu.id, ...(family?.drivers ?? [])].map((word) => `-e ${word}`).join(' ');
  const dmesg = `sudo dmesg | grep -i ${words}`;
  const log = rootFix(
    inWindow,
    { terminal: `"${dmesg}" shows the kernel's reason.`, window: "The kernel's log has its reason:" },
    dmesg,
  );
  if (family?.module === 'lima') {
    return { message: 'It has no OpenCL with any driver.', fix: 'Only the CPU can be measured on this board.' };
  }
  if (gpu.state === 'disabled') {
    return {
      message: 'The device tree disables it.',
      fix: "Enable it with your board's overlay for the GPU, or boot a device tree that has it on.",
    };
  }
  if (gpu.state === 'waiting') {
    const list = 'sudo cat /sys/kernel/debug/devices_deferred';
    return {
      message: 'It waits for a device that has no driver either, such as its regulator or its clock.',
      ...rootFix(
        inWindow,
        {
          terminal: `"${list}" names that device. Load its driver.`,
          window: 'Load the driver of the device that this names:',
        },
        list,
      ),
    };
  }
  const loaded = family?.drivers.find((name) => exists(`/sys/bus/platform/drivers/${name}`));
  if (family && !loaded) {
    const load = `sudo modprobe ${family.module}`;
    const rest =
      "and look for a blacklist in /etc/modprobe.d. If there is no such module, boot a kernel that has it, or the board maker's.";
    return {
      message: 'No driver for it is loaded.',
      ...rootFix(inWindow, { terminal: `Try "${load}", ${rest}`, window: `Load ${family.module}, ${rest}` }, load),
    };
  }
  if (loaded === 'panthor') return explainPanthor(gpu, log);
  return { message: loaded ? `The driver ${loaded} is loaded, but did not take it.` : '', ...log };
}

/** Such a GPU has neither a node in /dev nor a clock, so nothing else would show it. */
export function checkGpuDriver({ deviceTreeGpus, severity, inWindow }: MachineEvidence): WindowCheck[] {
  const gpu = driverlessGpu(deviceTreeGpus);
  if (!gpu) return [];
  const family = FAMILIES.find(({ compatible }) => gpu.compatibles.some((name) => compatible.test(name)));
  const { message, ...remedy } = explain(gpu, family, inWindow);
  const found = `The device tree has a ${family?.name ?? 'GPU'} (${gpu.id}), but no kernel driver is bound to it.`;
  const status = family?.module === 'lima' ? 'warning' : severity;
  return [{ id: 'gpu-driver', status, message: `${found} ${message}`.trim(), ...remedy }];
}
