import type { Replay } from '../../replay';
import { cycleReplay } from './cycle';
import { delayReplay } from './delay';
import { pipelineReplay } from './pipeline';

export const TRANSFER_REPLAYS: readonly Replay<unknown>[] = [cycleReplay, delayReplay, pipelineReplay];
