// Warns of a trace whose program had to wait for cores.
import type { Warning } from '~/core/diagnostics/warnings';
import type { Trace, TraceData } from '~/core/session/trace';
import { LEAST_SHARE } from '~/core/stats/verdict';
import { busyNsOf } from './late';

/** Linux gives a thread a slice of at least this. A shorter wait is the ordinary cost of waking. */
const SHORTEST_SLICE_NS = 700_000;
/** An idle machine holds a thread up now and then too. */
const FEWEST_WAITS = 3;

/** The machine was busy if waits for other threads' slices could decide a verdict. */
export function busyMachine({ frames: { hostNs } }: Trace, { frames, gaps }: TraceData): Warning[] {
  if (!hostNs) return [];
  let [busyNs, waitedNs] = [0, 0];
  frames.descheduled.forEach((ns, frame) => {
    busyNs += busyNsOf(frames, frame);
    if (ns >= SHORTEST_SLICE_NS) waitedNs += ns;
  });
  const isLong = (ns: number): boolean => ns >= SHORTEST_SLICE_NS;
  const waits = gaps.descheduledNs.filter(isLong).length + gaps.descheduledInCallNs.filter(isLong).length;
  const share = waitedNs / busyNs;
  return waits >= FEWEST_WAITS && share >= 2 * LEAST_SHARE ? [{ code: 'busy-machine', share }] : [];
}
