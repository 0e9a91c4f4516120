// Threads that run the frame's own code, so that one fix changes them all.
import type { TracedSession } from '../../rule';
import type { Frame, Step } from '../../walk';
import { MOST_TWINS } from './params';

/** Threads are seen at different points of their frames, so their counts differ by chance. */
const MOST_APART = 1.5;

function habitsOf(steps: readonly Step[], thread: number): { kernels: string; waitsPerLaunch: number } {
  const own = steps.filter((step) => step.thread === thread);
  const labels = own.flatMap(({ launch }) => launch?.label ?? []);
  return {
    kernels: JSON.stringify([...new Set(labels)].sort()),
    waitsPerLaunch: own.filter(({ blocking }) => blocking).length / labels.length,
  };
}

/** Whether every rival is in the frame's process, launches the same kernels and waits as often. */
export function areTwins(rivals: ReadonlySet<number>, frames: readonly Frame[], { trace }: TracedSession): boolean {
  const { thread } = trace.frames;
  if (thread === null || rivals.size === 0 || rivals.size > MOST_TWINS) return false;
  const steps = frames.flatMap((frame) => frame.steps);
  const own = habitsOf(steps, thread);
  return [...rivals].every((rival) => {
    const { kernels, waitsPerLaunch } = habitsOf(steps, rival);
    const ratio = waitsPerLaunch / own.waitsPerLaunch;
    const isAlike = kernels === own.kernels && ratio < MOST_APART && ratio > 1 / MOST_APART;
    return isAlike && trace.threads[rival]?.process === trace.threads[thread]?.process;
  });
}
