// Warns of a trace whose program had to wait for cores that other programs held.
import type { Warning } from '~/core/diagnostics/warnings';
import type { Trace, TraceData } from '~/core/session/trace';
import { firstWhere } from '../numbers';
import { isDisturbed } from '../loop/disturbed';
import { SHORTEST_SLICE_NS } from '../records/late-wakes';
import { busyNsOf } from './late';

/** An idle machine holds a thread up now and then too. */
const FEWEST_WAITS = 3;
const LEAST_SHARE = 0.1;
/** A thread that mostly waits for its device has little time to lose, so how often it loses some counts too. */
const LEAST_SHARE_OF_FRAMES = 0.25;

/** Each frame's wait for a core, without what the program's own threads or its CPU driver's may have caused. */
function waitsForOthers({ frames, gaps, calls }: TraceData): Float64Array {
  const waitsNs = frames.descheduled.slice();
  gaps.crowdedByOwn.forEach((isOwn, row) => {
    if (!isOwn) return;
    const endNs = calls.startNs[gaps.call[row]!]!;
    const frame = firstWhere(waitsNs.length, (at) => frames.endNs[at]! >= endNs);
    if (frames.startNs[frame]! < endNs) waitsNs[frame]! -= gaps.descheduledNs[row]!;
  });
  return waitsNs;
}

export function busyMachine({ frames: { hostNs, disturbed } }: Trace, data: TraceData): Warning[] {
  const { frames, gaps } = data;
  const isLong = (ns: number): boolean => ns >= SHORTEST_SLICE_NS;
  const waits = gaps.descheduledNs.filter(isLong).length + gaps.descheduledInCallNs.filter(isLong).length;
  if (!hostNs || waits < FEWEST_WAITS) return [];
  let [busyNs, waitedNs, heldFrames] = [0, 0, 0];
  waitsForOthers(data).forEach((ns, frame) => {
    if (isDisturbed({ disturbed }, frame)) return;
    busyNs += busyNsOf(frames, frame);
    if (!isLong(ns)) return;
    waitedNs += ns;
    if (ns > frames.host[frame]! - frames.sleeping[frame]! - ns) heldFrames++;
  });
  const share = waitedNs / busyNs;
  const isOften = heldFrames >= Math.max(FEWEST_WAITS, LEAST_SHARE_OF_FRAMES * frames.host.length);
  return share >= LEAST_SHARE || isOften ? [{ code: 'busy-machine', share }] : [];
}
