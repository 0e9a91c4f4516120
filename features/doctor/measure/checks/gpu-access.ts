import type { WindowCheck } from '~/core/doctor';
import { findDenial } from '~/engine/machine/access';
import type { MachineEvidence } from '../evidence';

export function checkGpuAccess({ nodes, severity, inWindow }: MachineEvidence): WindowCheck[] {
  return nodes.map((node) => {
    const denial = findDenial(node, inWindow);
    return denial
      ? { id: 'gpu-access', status: severity, ...denial }
      : {
          id: 'gpu-access',
          status: 'ok',
          message: `You may open ${node.path}, the node of the ${node.driver} driver.`,
        };
  });
}
