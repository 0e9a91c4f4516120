import { PARTS, type FrameTable } from '~/core/session/trace/summary';
import { busyNsOf } from '../host/late';
import { isDisturbed, type Disturbed } from '../loop/disturbed';
import type { FrameBars } from './model';

/**
 * Thins the frames to at most `limit` bars, which leave pacing out. Each keeps its slowest frame, so that one stutter in a
 * million is still seen. A frame that a capture has disturbed has no height.
 */
export function frameBars(frames: FrameTable, limit: number, loop: Disturbed = {}): FrameBars {
  const { startNs, pacing } = frames;
  const framesPerBar = Math.max(1, Math.ceil(startNs.length / limit));
  const bars: FrameBars['bars'] = [];
  for (let first = 0; first < startNs.length; first += framesPerBar) {
    let [frame, totalNs] = [first, -Infinity];
    for (let row = first; row < Math.min(first + framesPerBar, startNs.length); row++) {
      const ns = isDisturbed(loop, row) ? 0 : busyNsOf(frames, row);
      if (ns > totalNs) [frame, totalNs] = [row, ns];
    }
    bars.push({
      frame,
      totalNs,
      partsNs: PARTS.map((part) => (totalNs === 0 ? 0 : frames[part][frame]! - (part === 'host' ? pacing[frame]! : 0))),
    });
  }
  return { framesPerBar, bars };
}
