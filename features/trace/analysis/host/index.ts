// Divides each frame's host time into working, sleeping and descheduled, and finds its pacing.
import type { FrameTable } from '~/core/session/trace/summary';
import type { Calls } from '../calls';
import type { Loop } from '../loop/loop';
import type { HostColumns } from './host-columns';
import { findPacing } from './pacing';

/** The host's time is not divided if gaps with no reading take this share of it, and matter to the frame. */
const MOST_UNREAD_OF_HOST = 0.25;
const MOST_UNREAD_OF_FRAME = 0.05;

export interface HostTime {
  /** Each frame's share of `working` that other threads did. */
  helped: Float64Array;
  periodNs: number | null;
}

function isKnown({ startNs, endNs, host }: FrameTable, unreadNs: number): boolean {
  const hostNs = host.reduce((sum, ns) => sum + ns, 0);
  const totalNs = (endNs.at(-1) ?? 0) - (startNs[0] ?? 0);
  return unreadNs <= Math.max(MOST_UNREAD_OF_HOST * hostNs, MOST_UNREAD_OF_FRAME * totalNs);
}

/** Settles the host's columns of `frames`, which it leaves at 0 if it gives null. */
export function divideHostTime(calls: Calls, loop: Loop, frames: FrameTable, columns: HostColumns): HostTime | null {
  const { host, sleeping, descheduled } = frames;
  const { helped } = columns;
  if (!calls.header.scheduling || !isKnown(frames, columns.unreadNs)) {
    sleeping.fill(0);
    descheduled.fill(0);
    return null;
  }
  if (calls.tables.gaps.call.length === 0) return { helped, periodNs: null };
  for (let frame = 0; frame < host.length; frame++) {
    let leftNs = host[frame]!;
    for (const column of [descheduled, sleeping, helped])
      leftNs -= column[frame] = Math.min(leftNs, Math.round(column[frame]!));
  }
  if (loop.how === 'none') return { helped, periodNs: null };
  return { helped, periodNs: findPacing(frames, columns, loop) };
}
