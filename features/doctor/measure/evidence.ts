import type { Survey } from '~/core/device';
import type { Check } from '~/core/doctor';
import { findDeviceTreeGpus, type DeviceTreeGpu } from '~/engine/machine/device-tree-gpus';
import { findGpuNodes, type GpuNode } from '~/engine/machine/gpu';
import { listIcds, type IcdList } from '~/engine/machine/icd-list';
import { findLibmali, type Libmali } from './libmali';

/** What several checks need, gathered once. */
export interface MachineEvidence {
  survey: Survey;
  /** Whether the checks are worded for the window. */
  inWindow: boolean;
  vendors: IcdList;
  nodes: GpuNode[];
  deviceTreeGpus: DeviceTreeGpu[];
  libmali: Libmali | null;
  /** Whether any driver's library is there, working or not. */
  hasDriver: boolean;
  /** Whether OpenCL offers a GPU. */
  gpuWorks: boolean;
  /** The status of a fault in one driver: it only stops the user while no other GPU is on offer. */
  severity: Check['status'];
}

export function gatherEvidence(survey: Survey, inWindow: boolean): MachineEvidence {
  const vendors = listIcds(process.env, inWindow);
  const libmali = findLibmali(survey, vendors.icds);
  const gpuWorks = survey.devices.some(({ type }) => type === 'gpu');
  return {
    survey,
    inWindow,
    vendors,
    nodes: findGpuNodes(),
    deviceTreeGpus: findDeviceTreeGpus(),
    libmali,
    hasDriver: libmali !== null || survey.loads.some(({ origin, path }) => origin !== null && path !== null),
    gpuWorks,
    severity: gpuWorks ? 'warning' : 'problem',
  };
}
