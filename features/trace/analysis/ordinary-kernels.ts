// A kernel's figures are means over all frames, while a frame's parts are of the middle half.
import type { TraceSummary } from '~/core/session/trace/summary';

type KernelRow = TraceSummary['kernels'][number];

/** The middle half leaves out this share of the frames at its slow end. */
const SLOWEST_SHARE = 0.25;

/** The kernels that an ordinary frame's compute is shared among. Those of a few frames only, as in a stutter, are not. */
export function ordinaryKernels({ kernels }: Pick<TraceSummary, 'kernels'>): KernelRow[] {
  const isRare = ({ launchesPerFrame }: KernelRow): boolean => launchesPerFrame < SLOWEST_SHARE;
  const rareLaunches = kernels.filter(isRare).reduce((sum, { launchesPerFrame }) => sum + launchesPerFrame, 0);
  return rareLaunches < SLOWEST_SHARE ? kernels.filter((row) => !isRare(row)) : kernels;
}
