// Finds work-groups that leave a device's lanes idle.
import type { Device } from '~/core/device';
import type { Trace, TraceData } from '~/core/session/trace';
import { callFacts, objectFacts } from '~/core/session/trace/facts';
import { meaningOf } from '~/features/trace/analysis/meanings';
import { unitsOf } from '~/features/trace/analysis/program-sources';
import { isTiny, productOf, type KernelRow } from './load';

export interface GroupFault {
  /** The work-items of a group: the program's, or the best that the driver can choose. */
  groupItems: number;
  /** The device runs so many work-items side by side. It is null if the driver did not say. */
  lanes: number | null;
  /** Its code depends on the size of its groups. It is null if the trace cannot tell. */
  usesGroups: boolean | null;
}

/** A fault leaves at least this share of the lanes idle. */
const IDLE_SHARE = 0.2;
/** A CPU's driver may prefer 128 work-items, but its lanes are those of a vector, which commonly holds eight floats. */
const CPU_LANES = 8;
/** No GPU runs fewer work-items side by side, and nearly all allow groups of the second size. */
const [FEWEST_LANES, USUAL_MOST_ITEMS] = [4, 256];
/** A launch that cannot give each compute unit a group of this size has reason to use smaller ones. */
const AMPLE_GROUP_ITEMS = 64;
/** No device allows larger groups. */
const MOST_ITEMS = 8192;

const GROUP_WORDS =
  /\b(get_(group_id|num_groups|local_\w+|enqueued_local_size|sub_group_\w+)|(async_)?(work|sub)_group_\w+|barrier|(__)?local)\b/;
/** With these options a driver may make the last group smaller, and then needs no divisor. */
const UNEVEN_GROUPS = /-cl-std=CL[23]|-cl-arm-non-uniform-work-group-size/;

export function idleShare(groupItems: number, lanes: number): number {
  return 1 - groupItems / (Math.ceil(groupItems / lanes) * lanes);
}

/** Of the groups whose sides divide the global size, gives the work-items of the one that fills the lanes best. */
export function bestGroupItems(global: readonly number[], lanes: number, most: number): number {
  let sizes = new Set([1]);
  for (const side of global) {
    const divisors = Array.from({ length: Math.min(side, most) }, (_, at) => at + 1).filter((by) => side % by === 0);
    sizes = new Set([...sizes].flatMap((size) => divisors.map((by) => size * by).filter((items) => items <= most)));
  }
  return [...sizes].reduce((best, size) => (idleShare(size, lanes) < idleShare(best, lanes) ? size : best), 1);
}

/** Whether a kernel, or any function or macro beside it, uses local memory or asks about its group. */
export function mentionsGroups(source: string, name: string): boolean {
  const code = source.replace(/\/\/.*|\/\*[^]*?(\*\/|$)/g, ' ');
  const [shared = '', ...kernels] = code.split(/\b(?:__)?kernel\b/);
  const isOwn = (text: string): boolean => text.split('{', 1)[0]!.split(/\W+/).includes(name);
  if (!kernels.some(isOwn)) return GROUP_WORDS.test(code);
  return [shared, ...kernels.map((text) => (isOwn(text) ? text : afterBody(text)))].some((text) =>
    GROUP_WORDS.test(text),
  );
}

/** Gives what follows the first block in braces, or all if that never closes. */
function afterBody(text: string): string {
  let depth = 0;
  for (const { 0: brace, index } of text.matchAll(/[{}]/g)) {
    depth += brace === '{' ? 1 : -1;
    if (depth === 0) return text.slice(index + 1);
  }
  return text;
}

function mayHaveUnevenGroups(data: TraceData, { apis }: Trace, program: number, device?: Device): boolean {
  if (device?.type !== 'gpu') return false;
  const programs = new Set(unitsOf(data, program).map((unit) => unit.program));
  const builds = apis.map((api) => meaningOf(api).takesBuildOptions);
  const options = [...programs].map((row) => objectFacts(data, row).options);
  data.calls.object.forEach((object, call) => {
    if (builds[data.calls.api[call]!] && programs.has(object)) options.push(callFacts(data, call).options);
  });
  return options.some((text) => UNEVEN_GROUPS.test(text ?? ''));
}

function usesGroups(data: TraceData, { localBytes, program, name, hasSource }: KernelRow): boolean | null {
  if (localBytes) return true;
  const sources = unitsOf(data, program).map(({ source }) => source);
  return hasSource ? mentionsGroups(sources.join('\n'), name) : null;
}

/** Gives null for a kernel whose groups are sound, are fixed by its source, or are too few or too short to matter. */
export function groupFault(data: TraceData, trace: Trace, row: KernelRow): GroupFault | null {
  const { global, local, preferredMultiple, mostGroupItems, requiredLocal } = row;
  const device = trace.devices[objectFacts(data, data.details.queue[data.calls.detail[row.call]!]!).device ?? 0];
  const isAmple = productOf(global) >= AMPLE_GROUP_ITEMS * Math.max(device?.computeUnits ?? 0, 1);
  if (requiredLocal || !isAmple || isTiny(row)) return null;
  const lanes = preferredMultiple && Math.min(preferredMultiple, device?.type === 'cpu' ? CPU_LANES : Infinity);
  const most = Math.min(mostGroupItems ?? USUAL_MOST_ITEMS, MOST_ITEMS);
  const groupItems = local ? productOf(local) : bestGroupItems(global, lanes ?? FEWEST_LANES, most);
  if (!(idleShare(groupItems, Math.min(lanes ?? FEWEST_LANES, most)) >= IDLE_SHARE)) return null;
  if (!local && mayHaveUnevenGroups(data, trace, row.program, device)) return null;
  return { groupItems, lanes, usesGroups: usesGroups(data, row) };
}

/** A side that is a multiple of this divides into groups that suit any device. */
const ROUND_SIDE = 64;

/** Rounds up the first side, along which neighbours share memory, or the longest if that one is short. */
export function roundedUp(global: readonly number[], preferredMultiple: number): number[] {
  const side = global[0]! >= ROUND_SIDE ? 0 : global.indexOf(Math.max(...global));
  const step = Math.ceil(ROUND_SIDE / preferredMultiple) * preferredMultiple;
  return global.map((size, at) => (at === side ? Math.ceil(size / step) * step : size));
}
