import { counted } from '~/core/text';
import type { LaneGroup } from './model';

/** Makes one track of quiet threads that follow each other. PyOpenCL starts a thread for every callback. */
export function withQuietJoined(groups: readonly LaneGroup[], mainThread: number): LaneGroup[] {
  const joins = (group?: LaneGroup): boolean => Boolean(group?.isQuiet) && group?.thread !== mainThread;
  const joined: LaneGroup[] = [];
  let threads = 0;
  for (const group of groups) {
    const last = joined.at(-1);
    threads = joins(last) && joins(group) ? threads + 1 : 1;
    if (!last || threads === 1) joined.push(group);
    else
      joined[joined.length - 1] = {
        ...last,
        name: counted(threads, 'quiet thread'),
        detail: '',
        lanes: last.lanes + group.lanes,
      };
  }
  return joined;
}
