import { rootFix } from '~/core/diagnostics/root-fix';
import { statSync } from 'node:fs';
import { userInfo } from 'node:os';
import type { Explanation } from '~/core/doctor';
import { orNull } from '~/core/errors';
import type { GpuNode } from './gpu';
import { boardPath } from './root';
import { readStart, mayOpen } from './host-files';

function findGroup(id: number): { name: string; members: string[] } {
  const lines =
    readStart('/etc/group', 1 << 20)
      .value?.toString('utf8')
      .split('\n') ?? [];
  const fields = lines.map((line) => line.split(':')).find((entry) => entry[2] === String(id));
  return { name: fields?.[0] ?? String(id), members: fields?.[3]?.split(',') ?? [] };
}

export function userName(): string {
  return orNull(() => userInfo().username) ?? '$USER'; // A container's user may have no entry.
}

function openToGroup(path: string): string {
  const group = path.startsWith('/dev/dri/') ? 'render' : 'video';
  const subsystem = path.startsWith('/dev/dma_heap/') ? 'SUBSYSTEM=="dma_heap", ' : '';
  const rule = `${subsystem}KERNEL=="${path.split('/').at(-1)}", MODE="0660", GROUP="${group}"`;
  return `Give it to the ${group} group and join that group: put ${rule} in /etc/udev/rules.d/50-gpu.rules, and reboot.`;
}

/** Why this user cannot open a GPU's node; null if they can. The node is not opened: that could power the GPU up. */
export function findDenial({ path, present }: Pick<GpuNode, 'path' | 'present'>, inWindow = false): Explanation | null {
  if (!present) {
    const trigger = 'sudo udevadm trigger';
    return {
      message: `The kernel has a GPU, but ${path} does not exist, as in a container that was not given it.`,
      ...rootFix(
        inWindow,
        {
          terminal: `Pass it in, as with "docker run --device ${path}". Outside a container, run "${trigger}".`,
          window: 'Give the container that device. Outside a container, have it made again:',
        },
        trigger,
      ),
    };
  }
  const { mode, gid } = statSync(boardPath(path));
  const group = findGroup(gid);
  const rights = `mode is ${(mode & 0o777).toString(8).padStart(4, '0')} and its group is ${group.name}`;
  if (mayOpen(boardPath(path))) {
    // Root gets past any mode, but a node that grants nothing to anybody is still broken.
    if ((mode & 0o666) !== 0) return null;
    return { message: `Permission to open ${path} is denied to all but root: its ${rights}.`, fix: openToGroup(path) };
  }

  const message = `Cannot open ${path}: permission denied. Its ${rights}.`;
  if (gid === 0 || (mode & 0o060) !== 0o060) return { message, fix: openToGroup(path) };
  if (group.members.includes(userName())) {
    return { message, fix: `You joined the ${group.name} group after this login began. Log out and in again.` };
  }
  const command = `sudo usermod -aG ${group.name} ${userName()}`;
  const [join, then] = [`Add yourself to the ${group.name} group`, 'then log out and in again'];
  const texts = { terminal: `${join} with "${command}", ${then}.`, window: `${join}, ${then}.` };
  return { message, ...rootFix(inWindow, texts, command) };
}
