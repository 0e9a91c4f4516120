// What /proc says of a process and of those below it.
import { readdirSync, readFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';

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

/** @param {number} pid @returns {string[]} Empty if the process has ended. */
function threadsOf(pid) {
  try {
    return readdirSync(`/proc/${pid}/task`);
  } catch {
    return [];
  }
}

/** @param {number} root @returns {number} The CPU time of it and all below it, in nanoseconds. */
function treeCpuNs(root) {
  const times = treeOf(root).flatMap((pid) => threadsOf(pid).map((id) => textOf(pid, `task/${id}/schedstat`)));
  return times.reduce((sum, text) => sum + (parseInt(text) || 0), 0);
}

/** @param {number} root @param {number} ms @returns {Promise<number>} The share of one core that it and all below it use over the next so many milliseconds. */
export async function coreShare(root, ms) {
  const beforeNs = treeCpuNs(root);
  await sleep(ms);
  return (treeCpuNs(root) - beforeNs) / (ms * 1e6);
}
