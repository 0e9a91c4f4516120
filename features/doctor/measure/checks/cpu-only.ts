import { fixByCommand } from '~/core/diagnostics/root-fix';
import { loadFailures } from '~/core/device';
import type { WindowCheck } from '~/core/doctor';
import { findBoardGpu } from '~/engine/machine/gpu';
import type { MachineEvidence } from '../evidence';
import { isRusticl, mesaDriverFor } from '../mesa';

export function checkCpuOnly({ survey, nodes, libmali, inWindow }: MachineEvidence): WindowCheck[] {
  const gpu = findBoardGpu();
  if (gpu === null || survey.devices.length === 0 || survey.devices.some(({ type }) => type !== 'cpu')) return [];
  const lacksRusticl = mesaDriverFor(nodes) !== null && !survey.platforms.some(isRusticl);
  const isInstalled = libmali !== null || survey.platforms.some(isRusticl) || loadFailures(survey.loads).length > 0;
  return [
    {
      id: 'cpu-fallback',
      status: 'warning',
      message: `${inWindow ? 'There is' : 'This machine has'} a GPU (${gpu}), but OpenCL offers only the CPU. A run would say nothing about the GPU.`,
      ...(lacksRusticl
        ? fixByCommand(inWindow, 'Install Rusticl, which drives this GPU', 'sudo apt-get install mesa-opencl-icd')
        : { fix: `Fix any problem above${isInstalled ? '' : ", or install the GPU's OpenCL driver"}.` }),
    },
  ];
}
