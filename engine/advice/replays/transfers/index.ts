import type { Replay } from '../../replay';
import { cycleReplay } from './cycle';
import { pipelineReplay } from './pipeline';

export const TRANSFER_REPLAYS: readonly Replay<unknown>[] = [cycleReplay, pipelineReplay];
