// Where a frame's time goes, for a trace in which no fix has a measured saving. That is never an all-clear.
import { busyParts } from '~/features/trace/analysis/host/busy';
import { kernelTitle } from '~/features/trace/analysis/kernel-sizes';
import { ordinaryKernels } from '~/features/trace/analysis/ordinary-kernels';
import { PARTS, type Part } from '~/core/session/trace/summary';
import type { Trace } from '~/core/session/trace';
import type { LargePart } from './finding';
import { tracerNs } from './program-frame';

/** A part or a kernel is named from this share of the frame up. Of five parts, one always has twice as much. */
const NAMED_SHARE = 0.1;
const MOST_NAMED = 3;

/** Whether a trace without device times has only a guess at how large a part is. */
export function isGuessed({ notes, frames }: Trace, part: Part): boolean {
  return notes.some(({ kind }) => kind === 'no-device-times') && frames.estimates.some((each) => each.part === part);
}

/** Whether some of the compute part is in no kernel's time, because one wait covers several that were not timed. */
export function hasSharedWaits({ notes }: Trace): boolean {
  return notes.some(({ kind }) => kind === 'shared-waits');
}

/** The kernels that a part was spent on, by their shares of it. */
function kernelsIn(trace: Trace, part: Part, partNs: number, leastNs: number): LargePart['kernels'] {
  const kernels = ordinaryKernels(trace);
  if (part !== 'compute' || hasSharedWaits(trace)) return [];
  const waitedNs = kernels.reduce((sum, { waitedPerFrameNs }) => sum + waitedPerFrameNs, 0);
  return kernels
    .map((row) => ({
      kernel: kernelTitle(trace.kernels, row),
      ns: Math.round((partNs * row.waitedPerFrameNs) / waitedNs),
    }))
    .sort((a, b) => b.ns - a.ns)
    .filter(({ ns }, rank) => ns > 0 && (rank === 0 || ns >= leastNs))
    .slice(0, MOST_NAMED);
}

/** The lines that a part was spent at, by their shares of it. */
function linesIn({ lines, frames }: Trace, part: Part, partNs: number, leastNs: number): LargePart['lines'] {
  return lines
    .flatMap(({ site, partsNs }) =>
      site ? { site, ns: Math.round((partNs * partsNs[part]) / frames.partsNs[part]) } : [],
    )
    .sort((a, b) => b.ns - a.ns)
    .filter(({ ns }, rank) => ns > 0 && (rank === 0 || ns >= leastNs))
    .slice(0, MOST_NAMED);
}

/** The largest part comes first. */
export function largestParts(trace: Trace): LargePart[] {
  const partsNs = busyParts(trace.frames);
  partsNs.host -= tracerNs(trace);
  const totalNs = PARTS.reduce((sum, part) => sum + partsNs[part], 0);
  const leastNs = NAMED_SHARE * totalNs;
  return PARTS.filter((part) => partsNs[part] > 0 && partsNs[part] >= leastNs)
    .sort((a, b) => partsNs[b] - partsNs[a])
    .slice(0, MOST_NAMED)
    .map((part) => ({
      part,
      ns: Math.round(partsNs[part]),
      share: partsNs[part] / totalNs,
      estimated: trace.frames.estimates.some((each) => each.part === part),
      kernels: kernelsIn(trace, part, partsNs[part], leastNs),
    }))
    .map((each) => ({
      ...each,
      lines: each.kernels.length > 0 ? [] : linesIn(trace, each.part, partsNs[each.part], leastNs),
    }));
}
