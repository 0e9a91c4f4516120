import { PARTS, type FrameTable } from '~/core/session/trace/summary';
import { busyNsOf } from '../host/late';
import type { FrameBars } from './model';

/**
 * Thins the frames to at most `limit` bars, which leave pacing out. Each keeps its slowest frame, so that one stutter in a
 * million is still seen.
 */
export function frameBars(frames: FrameTable, limit: number): FrameBars {
  const { startNs, pacing } = frames;
  const framesPerBar = Math.max(1, Math.ceil(startNs.length / limit));
  const bars: FrameBars['bars'] = [];
  for (let first = 0; first < startNs.length; first += framesPerBar) {
    let [frame, totalNs] = [first, -Infinity];
    for (let row = first; row < Math.min(first + framesPerBar, startNs.length); row++) {
      const ns = busyNsOf(frames, row);
      if (ns > totalNs) [frame, totalNs] = [row, ns];
    }
    bars.push({
      frame,
      totalNs,
      partsNs: PARTS.map((part) => frames[part][frame]! - (part === 'host' ? pacing[frame]! : 0)),
    });
  }
  return { framesPerBar, bars };
}
