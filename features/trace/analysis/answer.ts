import { counted, printable } from '~/core/text';
import { formatNs, formatShare } from '~/core/units/format';
import { PARTS, type Part } from '~/core/session/trace/summary';
import type { Trace } from '~/core/session/trace';
import { busyParts } from './host/busy';
import { hostActivity, rateText } from './host/wording';
import { ordinaryKernels } from './ordinary-kernels';
import { LONGEST_ROUND_TRIP_NS, TINY } from './split/untimed-commands';

const SPENT_ON: Record<Exclude<Part, 'host'>, string> = {
  allocate: 'allocation',
  transfer: 'transfers',
  launch: 'launch overhead',
  compute: 'compute',
};

/** A second part is named from this share up. */
const WORTH_NAMING = 0.15;

/** The kernel that most of the compute part was spent waiting for, as the end of a phrase. */
function chiefKernel(trace: Trace): string {
  if (trace.notes.some(({ kind }) => kind === 'shared-waits')) return '';
  const kernels = ordinaryKernels(trace);
  const totalNs = kernels.reduce((sum, { waitedPerFrameNs }) => sum + waitedPerFrameNs, 0);
  const chief = kernels.find(({ waitedPerFrameNs }) => waitedPerFrameNs > totalNs / 2);
  if (!chief) return '';
  return `${chief.waitedPerFrameNs > 0.95 * totalNs ? '' : ', mostly'} in kernel ${printable(chief.label)}`;
}

/**
 * Without device times, a launch that takes no longer than a driver's round trip may be all overhead or all kernel.
 * One of few work-items stays in doubt until that trip would be too small a share of it to name.
 */
function hasBlurredLaunches({ kernels, frames: { partsNs } }: Trace): boolean {
  if (kernels.some(({ timedLaunches }) => timedLaunches > 0)) return false;
  const launches = kernels.reduce((sum, { launchesPerFrame }) => sum + launchesPerFrame, 0);
  const areTiny = kernels.every(({ global }) => global.length > 0 && global.reduce((a, b) => a * b) <= TINY);
  return partsNs.launch + partsNs.compute < (launches * LONGEST_ROUND_TRIP_NS) / (areTiny ? WORTH_NAMING : 1);
}

/** Where the time goes, in one sentence. */
export function traceAnswer(trace: Trace): string {
  const { count, medianNs, loop, estimates } = trace.frames;
  if (trace.calls.length === 0) {
    if (trace.window && trace.complete) return 'The program made no OpenCL call in that time.';
    return trace.exit ? 'The program made no OpenCL call that could be seen.' : 'No OpenCL call has been made yet.';
  }
  const isBlurred = hasBlurredLaunches(trace);
  const { launch, compute } = trace.frames.partsNs;
  const partsNs = { ...busyParts(trace.frames), ...(isBlurred && { launch: launch + compute, compute: 0 }) };
  const spentOn = {
    ...SPENT_ON,
    host: hostActivity(trace.frames),
    ...(isBlurred && { launch: 'launching and running short kernels' }),
  };
  const totalNs = PARTS.reduce((sum, part) => sum + partsNs[part], 0) || 1;
  const shares = [...PARTS]
    .sort((a, b) => partsNs[b] - partsNs[a])
    .filter((part, rank) => rank === 0 || (rank === 1 && partsNs[part] >= WORTH_NAMING * totalNs))
    .map((part, rank) => {
      const about = estimates.some((estimate) => estimate.part === part) ? 'about ' : '';
      const where = part === 'compute' ? chiefKernel(trace) : '';
      return `${about}${formatShare(partsNs[part] / totalNs)}${rank === 0 ? ' is' : ''} ${spentOn[part]}${where}`;
    })
    .join(', and ');
  if (trace.frames.paced) {
    const busy = `${formatNs(trace.frames.busyNs)}, the median of ${counted(count, 'frame')}`;
    return `The loop is paced at ${rateText(trace.frames)}, and a frame is busy for ${busy}: ${shares}.`;
  }
  return loop === 'none'
    ? `With no repeating frame, the ${trace.window ? 'window' : 'run'} takes ${formatNs(medianNs)}: ${shares}.`
    : `A frame takes ${formatNs(medianNs)}, the median of ${counted(count, 'frame')}: ${shares}.`;
}
