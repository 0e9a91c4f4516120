import { Option } from 'commander';
import { FRAME_LOOPS } from '~/core/session/trace/launch';

export function frameLoopOption(): Option {
  return new Option('--frame-loop <loop>', 'which loop makes the frames, where a note offers two').choices(FRAME_LOOPS);
}
