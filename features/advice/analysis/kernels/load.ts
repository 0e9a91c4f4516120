// What the rules on kernels share: how much of the frame a kernel takes, and whether it can fill the device.
import { busyParts } from '~/features/trace/analysis/host/busy';
import { ordinaryKernels } from '~/features/trace/analysis/ordinary-kernels';
import type { Device } from '~/core/device';
import type { Trace } from '~/core/session/trace';
import { PARTS, type Part } from '~/core/session/trace/summary';
import { counted } from '~/core/text';
import { hasSharedWaits } from '../largest-parts';
import { sumOf } from '../steps';

export type KernelRow = Trace['kernels'][number];

/** Drivers take about this long to launch a kernel, so a shorter one's time says little about its code. */
export const TINY_NS = 25_000;
/** Without device times a wait holds a round trip to the device too, which takes up to half of this on a board. */
const UNTIMED_TINY_NS = 1e6;
/** A work-item that has this much memory to itself, which is two of the widest vectors of floats, must loop over it. */
const WALKED_BYTES = 128;
/** A GPU's compute unit runs at least so many work-items side by side. */
const GPU_LANES = 16;

/** A part of the median frame. The parts themselves are means, which may add up to more. */
export function partNs({ frames }: Trace, part: Part): number {
  const partsNs = busyParts(frames);
  return partsNs[part] * Math.min(1, frames.busyNs / sumOf(PARTS, (each) => partsNs[each])) || 0;
}

/** How long an ordinary frame waits for a kernel. The row's own figure is a mean, which a few slow frames can raise. */
export function waitedNs(trace: Trace, row: KernelRow): number {
  const kernels = ordinaryKernels(trace);
  if (!kernels.includes(row)) return 0;
  const allNs = sumOf(kernels, ({ waitedPerFrameNs }) => waitedPerFrameNs);
  const scale = partNs(trace, 'compute') / allNs;
  const isAllNamed = !hasSharedWaits(trace) && trace.omitted.kernels === 0;
  return row.waitedPerFrameNs * (isAllNamed ? scale : Math.min(scale, 1)) || 0;
}

/** The time of one launch, by the device or else by the waits for it. */
function launchNs({ meanNs, waitedPerFrameNs, launchesPerFrame }: KernelRow): number {
  return meanNs ?? (waitedPerFrameNs / launchesPerFrame || 0);
}

export function isTiny(row: KernelRow): boolean {
  return launchNs(row) < (row.meanNs === null ? UNTIMED_TINY_NS : TINY_NS);
}

export function productOf(sizes: readonly number[]): number {
  return sizes.reduce((product, size) => product * size, 1);
}

export function walksMemory({ bytes, items }: { bytes: number; items: number }): boolean {
  return bytes > WALKED_BYTES * items;
}

/** Describes work sizes that leave at least half of the device idle. Others give null. */
export function tooFew({ items, groups }: { items: number; groups: number | null }, device?: Device): string | null {
  const { computeUnits = 0, type } = device ?? {};
  const units = `for ${counted(computeUnits, 'compute unit')}`;
  if (2 * items <= computeUnits * (type === 'gpu' ? GPU_LANES : 1)) return `${counted(items, 'work-item')} ${units}`;
  return groups !== null && 2 * groups <= computeUnits ? `${counted(groups, 'work-group')} ${units}` : null;
}

/** The workbench needs a kernel's source, or a captured frame, which runs a binary too. */
export function canTune({ capture }: Trace, { hasSource }: KernelRow): boolean {
  return hasSource || capture?.state === 'captured';
}
