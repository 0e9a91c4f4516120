// What /proc says of a process and of those below it.
import { readdirSync, readFileSync } from 'node:fs';

/** @param {number} pid @param {string} file @returns {string} Empty if the process has ended. */
function textOf(pid, file) {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}

/** @param {number} pid @param {string} file @param {string} field @returns {number} 0 if the process has ended. */
export function fieldOf(pid, file, field) {
  return Number(new RegExp(`^${field}:\\s*(\\d+)`, 'm').exec(textOf(pid, file))?.[1] ?? 0);
}

/** @param {number} root @returns {number[]} It and all the processes below it. */
export function treeOf(root) {
  const all = readdirSync('/proc').flatMap((name) => Number(name) || []);
  const parents = new Map(all.map((pid) => [pid, fieldOf(pid, 'status', 'PPid')]));
  const tree = [root];
  for (const parent of tree) tree.push(...all.filter((pid) => parents.get(pid) === parent));
  return tree;
}

/** @param {number} pid @returns {string} Empty if the process has ended. */
export function nameOf(pid) {
  return textOf(pid, 'comm').trim();
}

/** A process and all below it, parents first. @param {number} root @returns {{ pid: number, args: string }[]} */
export function familyOf(root) {
  return treeOf(root).map((pid) => ({ pid, args: textOf(pid, 'cmdline').replaceAll('\0', ' ') }));
}

/** @param {number} root @returns {number} The CPU time of it and all below it, in nanoseconds. */
export function treeCpuNs(root) {
  const threads = treeOf(root).flatMap((pid) => readdirSync(`/proc/${pid}/task`).map((id) => ({ pid, id })));
  return threads.reduce((sum, { pid, id }) => sum + (parseInt(textOf(pid, `task/${id}/schedstat`)) || 0), 0);
}
